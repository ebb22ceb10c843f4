/* Two-bone inverse kinematics for a leg. */
#ifndef MM_LEG_IK_H
#define MM_LEG_IK_H

#include "mm/pose.h"

/* Bends a leg so that its foot bone has the `target` transform, in the character's frame. No bone changes
 * length. Near full reach the foot falls short by degrees, so that the knee never snaps straight. The knee
 * keeps the way that it points, turned by `swivel` radians about the line from hip to ankle. */
void mm_leg_reach(const mm_rig *rig, mm_transform *pose, mm_leg leg, mm_transform target, float swivel);

/* How far from the hip a foot can go and still be placed exactly, given how far the animation has it. */
float mm_leg_easy_reach(float leg_length, float animated_reach);

#endif
