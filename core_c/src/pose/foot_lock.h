#ifndef MM_FOOT_LOCK_H
#define MM_FOOT_LOCK_H

#include "mm/pose/feet.h"

typedef struct foot_lock_frame {
    mm_vec3 toe;   /* where the animation has it, on the ground plane */
    mm_frame step; /* of the character */
    float slip;    /* radians that the foot would turn on the ground if it were not held */
    mm_vec3 dodge; /* where it should swing, from `toe` */
    bool contact;
    bool others_still, others_stay; /* every other foot is held at rest; is about to be in contact */
    bool waits;                     /* to rise over the stair that is just in front of it */
    bool is_free;                   /* it follows the animation however sharply that moves */
    const mm_rig *rig;
    float speed, dt;
} foot_lock_frame;

void foot_lock_update(mm_foot_lock *lock, const foot_lock_frame *frame);

/* How high a catching-up step has lifted the foot. */
float foot_lock_lift(const mm_foot_lock *lock, float leg_length);

#endif
