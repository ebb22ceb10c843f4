/* Turns the head, and the spine a little, to look aside. */
#ifndef MM_GAZE_H
#define MM_GAZE_H

#include "mm/pose/pose.h"

/* Zeroed, it looks where the animation does. */
typedef struct mm_gaze {
    float yaw, yaw_velocity, pitch, pitch_velocity;
} mm_gaze;

/* Eases toward a direction in the world, as far as a neck goes from `facing`; or for zero, back. */
void mm_gaze_update(mm_gaze *gaze, mm_vec3 direction, float facing, float dt);

void mm_gaze_pose(const mm_gaze *gaze, const mm_rig *rig, mm_transform *pose);

#endif
