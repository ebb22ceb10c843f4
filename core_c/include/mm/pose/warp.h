/* Bends an animation to a velocity that it does not have: faster or slower, with longer or shorter strides,
 * and with the legs turned toward the way of travel. Vectors are along the character's axes. */
#ifndef MM_WARP_H
#define MM_WARP_H

#include "mm/base/settings.h"
#include "mm/pose/pose.h"

typedef struct mm_warp {
    float rate, stride, orientation;
    float rate_velocity, stride_velocity, orientation_velocity;
    mm_vec3 direction, direction_velocity; /* the animation's way of travel; it shrinks as that stops */
} mm_warp;

mm_warp mm_warp_none(void);

/* What the animation does and what the body does, now and once both have settled. */
typedef struct mm_mismatch {
    mm_vec3 animated, wanted;
    float animated_speed_later, wanted_speed_later;
    float unevenness;   /* of the ground, from 0 to 1. Stairs take shorter and quicker steps. */
    float slowest_gait; /* as the database has it */
    float rate;         /* to play at whatever the speeds are; negative for none */
} mm_mismatch;

/* Eases toward the warps that make the animated velocity the wanted one. Playing faster sharpens every
 * movement, so the rate answers only to the mismatch that will last, and the stride takes the rest. */
void mm_warp_update(mm_warp *warp, const mm_settings *settings, const mm_rig *rig,
                    const mm_mismatch *mismatch, float dt);

/* A step of the animation's root, with stride and orientation applied. */
mm_vec3 mm_warp_step(const mm_warp *warp, mm_vec3 step);

/* Where stride and orientation put a foot, given where it and the pelvis are in the animation. */
mm_vec3 mm_warp_foot(const mm_warp *warp, mm_vec3 pelvis, mm_vec3 foot);

/* Turns the pelvis by the orientation, and the spine back, so that the chest still faces the front. */
void mm_warp_pose(const mm_warp *warp, const mm_rig *rig, mm_transform *pose);

#endif
