#include "mm/pose/gaze.h"

#include "mm/base/spring.h"

static const float HALFLIFE = 0.12f, MOST_YAW = 1.5f, MOST_PITCH = 0.8f, SPINE_SHARE = 0.35f;

void mm_gaze_update(mm_gaze *gaze, mm_vec3 direction, float facing, float dt) {
    bool looks = vec3_length(direction) > 1e-6f;
    if (!looks && gaze->yaw == 0 && gaze->pitch == 0)
        return;
    float yaw = looks ? clampf(wrap_angle(vec3_yaw(direction) - facing), -MOST_YAW, MOST_YAW) : 0;
    float pitch =
        looks ? clampf(angle_of(direction.y, vec3_length(vec3_flat(direction))), -MOST_PITCH, MOST_PITCH) : 0;
    spring_step easing = spring_over(HALFLIFE, dt);
    spring_toward(easing, &gaze->yaw, &gaze->yaw_velocity, yaw);
    spring_toward(easing, &gaze->pitch, &gaze->pitch_velocity, pitch);
}

void mm_gaze_pose(const mm_gaze *gaze, const mm_rig *rig, mm_transform *pose) {
    if (rig->head < 0 || (gaze->yaw == 0 && gaze->pitch == 0))
        return;
    float by_spine = rig->spine_count > 0 ? SPINE_SHARE * gaze->yaw : 0;
    for (int32_t i = 0; i < rig->spine_count; i++)
        mm_pose_adjust(rig, pose, rig->spine[i], quat_from_yaw(by_spine / (float)rig->spine_count),
                       VEC3_ZERO);
    mm_quat nod = quat_from_axis(vec3_turn((mm_vec3){-1, 0, 0}, gaze->yaw), gaze->pitch);
    mm_pose_adjust(rig, pose, rig->head, quat_multiply(nod, quat_from_yaw(gaze->yaw - by_spine)), VEC3_ZERO);
}
