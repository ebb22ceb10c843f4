/* Steers the members of a crowd round each other. The work grows as their number does. */
#ifndef MM_AVOIDANCE_H
#define MM_AVOIDANCE_H

#include "mm/base/geometry.h"

#define MM_MAX_OBSTACLES 64

typedef struct mm_agent {
    mm_vec3 position, velocity;
    int32_t index;
} mm_agent;

/* The caller owns all of it. */
typedef struct mm_avoidance {
    float radius; /* of each member; 0 turns avoidance off */

    /* Agents are sorted into a square grid that wraps round. */
    int32_t side;     /* a power of two, and 4 or more */
    int32_t *starts;  /* room for side * side + 1 */
    mm_agent *agents; /* room for every member */

    /* What the game moves, and members keep clear of. */
    mm_agent obstacles[MM_MAX_OBSTACLES];
    int32_t obstacle_count;
    float obstacle_radius;
} mm_avoidance;

typedef struct mm_dodge {
    mm_vec3 detour; /* to add to the wanted velocity */
    mm_vec3 shove;  /* the velocity with which it is pushed out of others */
} mm_dodge;

/* The agents are `stride` bytes apart. One whose index is negative is left out. */
void mm_avoidance_sort(mm_avoidance *avoidance, const mm_agent *agents, size_t stride, int32_t count);

mm_dodge mm_avoidance_dodge(const mm_avoidance *avoidance, const mm_agent *agent, mm_vec3 wanted);

#endif
