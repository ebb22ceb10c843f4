/* Inverse kinematics for any three joints: a leg, a paw or an arm. */
#ifndef MM_TWO_BONE_IK_H
#define MM_TWO_BONE_IK_H

#include "mm/pose/pose.h"

/* Bends a limb so that its `end` bone has the `target` transform, in the character's frame. `placed` is where
 * the bone `ancestor` is, or for -1 the frame itself. No bone changes length. Near full reach the end falls
 * short by degrees, so that the middle joint never snaps straight. That joint keeps the way that it points,
 * turned by `swivel` radians about the line from the upper joint to the end. */
void mm_two_bone_ik(const mm_rig *rig, const mm_limb *limb, mm_transform *pose, int32_t ancestor,
                    const mm_transform *placed, const mm_transform *target, float swivel);

/* How far a limb's end can go and still be placed exactly, given how far the animation has it. */
float mm_easy_reach(float length, float animated_reach);

#endif
