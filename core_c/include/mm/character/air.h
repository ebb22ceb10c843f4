/* Follows a body through the air, so that a jump can be played to its time. */
#ifndef MM_AIR_H
#define MM_AIR_H

#include "mm/database/database.h"

/* Zeroed, it is on the ground. */
typedef struct mm_air {
    float vertical_speed, gravity;
    float height;       /* above where it left the ground */
    float time_to_land; /* very long if that is not known */
    bool took_off;      /* it has not merely left the ground for an instant, as on a stair */
    bool has_jumped;    /* a jump has been played for this rise */
} mm_air;

/* `clearance` is the height above the ground, or 0 if that is not known. */
void mm_air_update(mm_air *air, const mm_rig *rig, float vertical_speed, float clearance, float dt);

/* The play rate that brings a clip's flight to its top as the body gets there, and to its end as it lands. */
float mm_air_rate(const mm_air *air, mm_flight flight);

#endif
