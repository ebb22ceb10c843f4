#include "mm/pose/aim.h"

#include "mm/base/spring.h"
#include "mm/pose/pose.h"

static const float HALFLIFE = 0.05f, MOST_YAW = 1.75f, MOST_PITCH = 1.4f, SPINE_PITCH = 0.5f, UNSEEN = 1e-3f;

void mm_aim_update(mm_aim *aim, mm_vec3 direction, float facing, float dt) {
    bool aims = vec3_length(direction) > 1e-6f;
    if (!aims && aim->weight == 0)
        return;
    spring_step easing = spring_over(HALFLIFE, dt);
    spring_toward(easing, &aim->weight, &aim->weight_velocity, aims);
    if (aims) {
        float yaw = clampf(wrap_angle(vec3_yaw(direction) - facing), -MOST_YAW, MOST_YAW);
        float pitch = angle_of(direction.y, vec3_length(vec3_flat(direction)));
        spring_toward(easing, &aim->yaw, &aim->yaw_velocity, yaw);
        spring_toward(easing, &aim->pitch, &aim->pitch_velocity, clampf(pitch, -MOST_PITCH, MOST_PITCH));
    } else if (aim->weight < UNSEEN) {
        *aim = (mm_aim){0};
    }
}

void mm_aim_pose(const mm_aim *aim, const mm_rig *rig, mm_quat level, mm_transform *pose) {
    float by_spine = rig->spine_count > 0 ? SPINE_PITCH * aim->pitch : 0;
    mm_vec3 right = vec3_turn((mm_vec3){-1, 0, 0}, aim->yaw);
    mm_quat turn = quat_multiply(quat_from_axis(right, by_spine), quat_from_yaw(aim->yaw));
    mm_quat rest = quat_from_axis(right, aim->pitch - by_spine);
    if (rig->spine_count > 0) {
        int32_t top = rig->spine[rig->spine_count - 1];
        mm_quat chest = mm_pose_bone(rig, pose, top).rotation;
        mm_quat wanted = quat_nlerp(chest, quat_multiply(turn, level), aim->weight);
        for (int32_t i = 0; i < rig->spine_count; i++) {
            mm_quat left = quat_multiply(wanted, quat_inverse(mm_pose_bone(rig, pose, top).rotation));
            mm_pose_adjust(rig, pose, rig->spine[i],
                           quat_nlerp(QUAT_IDENTITY, left, 1 / (float)(rig->spine_count - i)), VEC3_ZERO);
        }
    } else {
        rest = quat_multiply(rest, turn);
    }
    rest = quat_nlerp(QUAT_IDENTITY, rest, aim->weight);
    for (const mm_limb *arm = rig->limbs + rig->leg_count; arm < rig->limbs + rig->limb_count; arm++)
        mm_pose_adjust(rig, pose, arm->upper >= 0 ? arm->upper : arm->end, rest, VEC3_ZERO);
    if (rig->head >= 0)
        mm_pose_adjust(rig, pose, rig->head, rest, VEC3_ZERO);
}
