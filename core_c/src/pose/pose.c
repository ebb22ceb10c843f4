#include "mm/pose/pose.h"

#include "mm/base/simd.h"

void mm_pose_crossfade(mm_transform *pose, const mm_transform *other, int32_t bone_count, float weight) {
    for (int32_t bone = 0; bone < bone_count; bone++) {
        wide a = wide_load(&pose[bone]), b = wide_load(&other[bone]);
        b.rotation *= copysignf(1, f4_dot4(a.rotation, b.rotation));
        wide_store(&pose[bone], (wide){f4_unit4(a.rotation + (b.rotation - a.rotation) * weight),
                                       a.translation + (b.translation - a.translation) * weight});
    }
}

void mm_pose_adjust(const mm_rig *rig, mm_transform *pose, int32_t bone, mm_quat turn, mm_vec3 shift) {
    f4 parent = wide_bone(rig->parents, pose, rig->parents[bone]).rotation, into_parent = f4_inverse(parent);
    wide own = wide_load(&pose[bone]);
    own.rotation =
        f4_multiply(f4_multiply(into_parent, f4_from_quat(turn)), f4_multiply(parent, own.rotation));
    own.translation += f4_rotate(into_parent, f4_from_vec3(shift));
    wide_store(&pose[bone], own);
}

/* Where the pelvis points what is this direction at rest. */
static mm_vec3 pelvis_axis(const mm_rig *rig, const mm_transform *pose, mm_vec3 direction) {
    mm_quat rest = mm_pose_bone(rig, rig->rest, rig->pelvis).rotation;
    return quat_rotate(quat_multiply(mm_pose_bone(rig, pose, rig->pelvis).rotation, quat_inverse(rest)),
                       direction);
}

bool mm_pose_lies(const mm_rig *rig, const mm_transform *pose) {
    return pelvis_axis(rig, pose, VEC3_UP).y < 0.6f;
}

enum { AXES = 3, MOST_LANDMARKS = AXES + MM_MAX_LIMBS };

/* As seen from the pelvis: its own axes, which tell a back from a front, and the end of each limb. */
static mm_vec3 landmarks(const mm_rig *rig, const mm_transform *pose, mm_vec3 *out) {
    mm_vec3 pelvis = mm_pose_bone(rig, pose, rig->pelvis).translation;
    for (int32_t i = 0; i < AXES; i++)
        out[i] = vec3_scale(pelvis_axis(rig, pose, (mm_vec3){i == 0, i == 1, i == 2}), 2 * rig->leg_length);
    for (int32_t i = 0; i < rig->limb_count; i++)
        out[AXES + i] = vec3_sub(mm_pose_bone(rig, pose, rig->limbs[i].end).translation, pelvis);
    return pelvis;
}

float mm_pose_fit(const mm_rig *rig, const mm_transform *pose, const mm_transform *other, mm_frame *fit) {
    mm_vec3 ours[MOST_LANDMARKS], theirs[MOST_LANDMARKS];
    mm_vec3 from = landmarks(rig, pose, ours), to = landmarks(rig, other, theirs);
    float sine = 0, cosine = 0, misfit = 0;
    for (int32_t i = 0; i < AXES + rig->limb_count; i++) {
        sine += vec3_cross(ours[i], theirs[i]).y;
        cosine += vec3_dot(vec3_flat(ours[i]), theirs[i]);
    }
    float yaw = angle_of(sine, cosine);
    *fit = (mm_frame){vec3_flat(vec3_sub(to, vec3_turn(from, yaw))), yaw};
    for (int32_t i = 0; i < AXES + rig->limb_count; i++)
        misfit += vec3_length(vec3_sub(vec3_turn(ours[i], yaw), theirs[i]));
    return misfit;
}
