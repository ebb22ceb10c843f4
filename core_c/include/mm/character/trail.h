/* Where a character has been, for schemas that look at the past. */
#ifndef MM_TRAIL_H
#define MM_TRAIL_H

#include "mm/base/geometry.h"

#define MM_TRAIL_STEPS 32

/* A ring of steps, each as seen from where it began, so that nothing is in the world's coordinates. It
 * reaches back two seconds or more. Zeroed, it has always stood still. */
typedef struct mm_trail {
    mm_frame steps[MM_TRAIL_STEPS];
    float seconds[MM_TRAIL_STEPS];
    int32_t newest;
} mm_trail;

/* The step from one place to the next, as seen from the first. */
mm_frame mm_place_step(mm_place from, mm_place to);

void mm_trail_add(mm_trail *trail, mm_frame step, float dt);

/* Where the character was, and its velocity then, as seen from where it is. */
mm_frame mm_trail_before(const mm_trail *trail, float seconds_ago, mm_vec3 *velocity);

#endif
