/* Holds a hand on a target. */
#ifndef MM_HANDS_H
#define MM_HANDS_H

#include "mm/base/geometry.h"
#include "mm/database/rig.h"

#define MM_HANDS 2 /* in the order of the rig's arms */

/* Zeroed, the hand is free. */
typedef struct mm_grip {
    bool holds, turns; /* with `turns`, the hand takes the rotation too */
    int32_t carrier;   /* 1 more than the bone in whose space the target is, or 0 for the world */
    mm_place place;
    mm_quat rotation;
} mm_grip;

typedef struct mm_hand {
    mm_grip grip; /* the last that held */
    float weight, weight_velocity;
} mm_hand;

/* In the character's frame, for a character that is at `place`. */
mm_transform mm_grip_target(const mm_grip *grip, const mm_rig *rig, const mm_transform *pose, mm_place place);

/* Whether the arm can get there, or so nearly that it may stretch toward it. */
bool mm_grip_is_in_reach(const mm_grip *grip, const mm_rig *rig, int32_t hand, const mm_transform *pose,
                         mm_place place);

/* It lets go of what is out of reach, and takes hold again when that comes back. */
void mm_hand_update(mm_hand *state, const mm_grip *grip, const mm_rig *rig, int32_t hand,
                    const mm_transform *pose, mm_place place, float dt);

/* A free hand is moved by `shift`. */
void mm_hand_pose(const mm_hand *state, const mm_rig *rig, int32_t hand, mm_place place, mm_vec3 shift,
                  mm_transform *pose);

#endif
