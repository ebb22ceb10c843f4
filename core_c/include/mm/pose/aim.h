/* Turns the spine and the arms to aim, whatever the legs do. */
#ifndef MM_AIM_H
#define MM_AIM_H

#include "mm/database/rig.h"

/* Zeroed, it does not aim. */
typedef struct mm_aim {
    float yaw, yaw_velocity, pitch, pitch_velocity, weight, weight_velocity;
} mm_aim;

/* Eases toward a direction in the world, as far as a spine goes from `facing`; or for zero, back. */
void mm_aim_update(mm_aim *aim, mm_vec3 direction, float facing, float dt);

/* `level` is the rotation of the top of the spine, in the character's frame, with which the pose would aim
 * straight ahead. */
void mm_aim_pose(const mm_aim *aim, const mm_rig *rig, mm_quat level, mm_transform *pose);

#endif
