#include "mm/pose.h"

#include "algebra.h"

mm_transform mm_pose_bone(const mm_rig *rig, const mm_transform *pose, int32_t bone) {
    if (bone < 0)
        return (mm_transform){QUAT_IDENTITY, VEC3_ZERO};
    mm_transform result = pose[bone];
    while ((bone = rig->parents[bone]) >= 0)
        result = transform_compose(pose[bone], result);
    return result;
}

void mm_pose_bones(const mm_rig *rig, const mm_transform *pose, mm_transform *out) {
    for (int32_t bone = 0; bone < rig->bone_count; bone++) {
        int32_t parent = rig->parents[bone];
        out[bone] = parent < 0 ? pose[bone] : transform_compose(out[parent], pose[bone]);
    }
}

void mm_pose_crossfade(mm_transform *pose, const mm_transform *other, int32_t bone_count, float weight) {
    for (int32_t bone = 0; bone < bone_count; bone++)
        pose[bone] = transform_lerp(pose[bone], other[bone], weight);
}

void mm_pose_adjust(const mm_rig *rig, mm_transform *pose, int32_t bone, mm_quat turn, mm_vec3 shift) {
    mm_quat into_parent = quat_inverse(mm_pose_bone(rig, pose, rig->parents[bone]).rotation);
    mm_vec3 axis = quat_rotate(into_parent, quat_vector(turn));
    pose[bone].rotation = quat_multiply((mm_quat){axis.x, axis.y, axis.z, turn.w}, pose[bone].rotation);
    pose[bone].translation = vec3_add(pose[bone].translation, quat_rotate(into_parent, shift));
}
