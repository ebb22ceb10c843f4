/* A member's walk to a goal, along a path that the host finds. It is loose, since others are in the way. */
#ifndef MM_ERRAND_H
#define MM_ERRAND_H

#include "mm/base/geometry.h"

#define MM_ERRAND_POINTS 12

typedef struct mm_errand {
    bool active;
    bool wants_path; /* meanwhile it goes on as it was */
    bool is_partial; /* the path had more points than there is room for */
    bool arrived;    /* the host clears it */
    int32_t next, count;
    float speed, held_seconds;
    mm_vec3 goal, points[MM_ERRAND_POINTS];
} mm_errand;

void mm_errand_start(mm_errand *errand, mm_vec3 goal, float speed);

/* The path starts where the member is. With no points, the goal is walked to in a straight line. */
void mm_errand_take_path(mm_errand *errand, const mm_vec3 *points, int32_t count);

/* What to want for the next dt seconds. `near` is how close to a corner will do. */
mm_vec3 mm_errand_velocity(mm_errand *errand, mm_vec3 position, mm_vec3 real_velocity, float near, float dt);

#endif
