/* Skeletons, and operations on whole poses. */
#ifndef MM_POSE_H
#define MM_POSE_H

#include "mm/base/geometry.h"

#define MM_MAX_BONES 1024
#define MM_MAX_SPINE 3

/* Each bone is an ancestor of the next; `toe` may be `foot`. */
typedef struct mm_leg {
    int32_t thigh, knee, foot, toe;
} mm_leg;

/* A skeleton in the character's frame: metres, facing +Z, no scales. */
typedef struct mm_rig {
    int32_t bone_count;
    const int32_t *parents; /* each bone comes after its parent; -1 for none */
    const mm_transform *rest;
    int32_t pelvis; /* the lowest bone above the hips and both legs */
    int32_t spine[MM_MAX_SPINE], spine_count;
    int32_t head; /* or -1 */
    bool has_legs;
    mm_leg legs[2];         /* left, right */
    mm_vec3 knee_fronts[2]; /* along each thigh's own axes; mm_legs_measure finds them */
    float leg_length;
} mm_rig;

/* One bone in the character's frame. Bone -1 is the frame itself. */
mm_transform mm_pose_bone(const mm_rig *rig, const mm_transform *pose, int32_t bone);

/* Every bone in the character's frame. `out` may be `pose`. */
void mm_pose_bones(const mm_rig *rig, const mm_transform *pose, mm_transform *out);

/* Moves `pose` toward `other`: not at all for a weight of 0, all the way for 1. */
void mm_pose_crossfade(mm_transform *pose, const mm_transform *other, int32_t bone_count, float weight);

/* Turns a bone about its own joint, and shifts it. Both are given in the character's frame. */
void mm_pose_adjust(const mm_rig *rig, mm_transform *pose, int32_t bone, mm_quat turn, mm_vec3 shift);

#endif
