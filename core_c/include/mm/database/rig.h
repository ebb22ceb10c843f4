/* A skeleton, its limbs, and where a pose puts its bones. */
#ifndef MM_RIG_H
#define MM_RIG_H

#include "mm/base/geometry.h"

#define MM_MAX_BONES 1024
#define MM_MAX_SPINE 3
#define MM_MAX_LEGS 8
#define MM_MAX_LIMBS 12

/* A leg or an arm. Each bone is an ancestor of the next, and `tip` may be `end`: thigh, knee, foot and toe,
 * or upper arm, elbow and hand. In a limb that IK cannot bend, `upper` and `middle` are -1. */
typedef struct mm_limb {
    int32_t upper, middle, end, tip;
    int32_t shoe;                 /* a foot that hangs from elsewhere and goes wherever `end` does, or -1 */
    mm_vec3 pole;                 /* the way that the middle joint points, along the upper bone's axes */
    float tip_height, end_height; /* of a leg: how high its toe and its ankle are when it is planted */
    float length;                 /* from `upper` to `end`, stretched out */
} mm_limb;

/* In the character's frame: metres, facing +Z, no scales. */
typedef struct mm_rig {
    int32_t bone_count;
    const int32_t *parents; /* each bone comes after its parent; -1 for none */
    const mm_transform *rest;
    int32_t pelvis; /* the lowest bone above the hips and every leg */
    int32_t spine[MM_MAX_SPINE], spine_count;
    int32_t head; /* or -1 */
    float leg_length;
    float unit_speed; /* a jog; for a creature of its own size, sqrt(9.81 x leg_length) */
    float middle;     /* how far forward its feet are at rest, on the whole */
    int32_t leg_count, limb_count;
    bool legs_bend;              /* it has legs, and IK can bend them all */
    mm_limb limbs[MM_MAX_LIMBS]; /* the legs come first */
} mm_rig;

/* Fills in `middle`, `legs_bend`, and each limb's `pole` and `length`, for a rig that has been checked. */
void mm_rig_measure(mm_rig *rig);

/* What it moves as if it were under: 9.81 for a creature of its own size. */
float mm_rig_gravity(const mm_rig *rig);

/* One bone in the character's frame. Bone -1 is the frame itself. */
mm_transform mm_pose_bone(const mm_rig *rig, const mm_transform *pose, int32_t bone);

/* Every bone in the character's frame. `out` may be `pose`. */
void mm_pose_bones(const mm_rig *rig, const mm_transform *pose, mm_transform *out);

#endif
