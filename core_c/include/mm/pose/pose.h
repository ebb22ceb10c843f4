/* Operations on whole poses. */
#ifndef MM_POSE_H
#define MM_POSE_H

#include "mm/base/geometry.h"
#include "mm/database/rig.h"

/* Moves `pose` toward `other`: not at all for a weight of 0, all the way for 1. */
void mm_pose_crossfade(mm_transform *pose, const mm_transform *other, int32_t bone_count, float weight);

/* Turns a bone about its own joint, and shifts it. Both are given in the character's frame. */
void mm_pose_adjust(const mm_rig *rig, mm_transform *pose, int32_t bone, mm_quat turn, mm_vec3 shift);

/* Whether the pelvis is tipped far from how it is at rest. */
bool mm_pose_lies(const mm_rig *rig, const mm_transform *pose);

/* Finds the turn and the shift on the ground that bring `pose` nearest to `other`, and returns how far apart
 * they then are. */
float mm_pose_fit(const mm_rig *rig, const mm_transform *pose, const mm_transform *other, mm_frame *fit);

#endif
