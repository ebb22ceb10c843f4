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
