/* Two-bone inverse kinematics for a leg. */
#ifndef MM_LEG_IK_H
#define MM_LEG_IK_H

#include "mm/pose/pose.h"

/* Fills in the way that each knee of a rig points. */
void mm_legs_measure(mm_rig *rig);

/* Bends a leg so that its foot bone has the `target` transform, in the character's frame, where the pelvis
 * has the transform `pelvis`. No bone changes length. Near full reach the foot falls short by degrees, so
 * that the knee never snaps straight. The knee keeps the way that it points, turned by `swivel` radians about
 * the line from hip to ankle. */
void mm_leg_reach(const mm_rig *rig, mm_transform *pose, int32_t side, const mm_transform *pelvis,
                  const mm_transform *target, float swivel);

/* How far from the hip a foot can go and still be placed exactly, given how far the animation has it. */
float mm_leg_easy_reach(float leg_length, float animated_reach);

#endif
