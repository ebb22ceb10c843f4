/* Follows another player's character, of which only positions are known, late and seldom. */
#ifndef MM_FOLLOW_H
#define MM_FOLLOW_H

#include "mm/base/geometry.h"

/* Zeroed, it follows nothing. */
typedef struct mm_follow {
    bool follows;
    mm_place target;                /* the newest position */
    mm_place guide;                 /* which goes there evenly, and so hides the gaps between positions */
    mm_vec3 velocity, acceleration; /* of the guide */
    float interval, age;            /* the usual time between positions, and the time since the last */
} mm_follow;

void mm_follow_receive(mm_follow *follow, mm_place position, mm_place body);

void mm_follow_advance(mm_follow *follow, float dt);

/* The velocity to want, for a body that would come to rest at `coasting`. */
mm_vec3 mm_follow_velocity(const mm_follow *follow, mm_place coasting);

#endif
