/* Keeps the shins of a pair of legs from passing through each other. */
#ifndef MM_SHINS_H
#define MM_SHINS_H

#include "mm/database/rig.h"

/* Zeroed, they are clear. Vectors are level, and point from the second leg to the first. */
typedef struct mm_shins {
    mm_vec3 push, push_velocity; /* by which the two ankles are moved apart */
} mm_shins;

typedef struct mm_shin {
    mm_vec3 knee, ankle;
} mm_shin;

/* `shown` is where the two would be with no push, and `animated` where their clip has them. With no
 * `animated` the push only fades, and they may meet, as an action's author may mean them to. */
void mm_shins_update(mm_shins *shins, const mm_shin shown[2], const mm_shin animated[2], const mm_rig *rig,
                     float speed, float dt);

#endif
