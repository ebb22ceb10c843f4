#include "mm/database/rig.h"

#include "mm/base/simd.h"

static const float STRAIGHT =
    0.1f; /* of a limb's length: a joint that stands out by less shows no clear way */

/* A joint points the way that it is bent at rest, which for a bird's leg is backward. */
static mm_vec3 pole_of(const mm_rig *rig, const mm_limb *limb, f4 if_straight) {
    wide upper = wide_bone(rig->parents, rig->rest, limb->upper);
    f4 middle = wide_bone(rig->parents, rig->rest, limb->middle).translation - upper.translation;
    f4 end = wide_bone(rig->parents, rig->rest, limb->end).translation - upper.translation;
    f4 out = f4_across(middle, f4_unit3(end));
    bool is_bent = f4_length3(out) > STRAIGHT * (f4_length3(middle) + f4_length3(end - middle));
    return f4_to_vec3(f4_rotate(f4_inverse(upper.rotation), is_bent ? f4_unit3(out) : if_straight));
}

void mm_rig_measure(mm_rig *rig) {
    rig->legs_bend = rig->leg_count > 0;
    rig->middle = 0;
    for (int32_t i = 0; i < rig->limb_count; i++) {
        mm_limb *limb = &rig->limbs[i];
        bool is_leg = i < rig->leg_count;
        if (is_leg)
            rig->middle += mm_pose_bone(rig, rig->rest, limb->tip).translation.z / (float)rig->leg_count;
        rig->legs_bend &= limb->upper >= 0 || !is_leg;
        if (limb->upper < 0)
            continue;
        limb->pole = pole_of(rig, limb, (f4){0, 0, is_leg ? 1 : -1, 0});
        f4 middle = wide_bone(rig->parents, rig->rest, limb->middle).translation;
        limb->length = f4_length3(wide_bone(rig->parents, rig->rest, limb->upper).translation - middle) +
                       f4_length3(wide_bone(rig->parents, rig->rest, limb->end).translation - middle);
    }
}

float mm_rig_gravity(const mm_rig *rig) {
    return rig->unit_speed * rig->unit_speed / rig->leg_length;
}

mm_transform mm_pose_bone(const mm_rig *rig, const mm_transform *pose, int32_t bone) {
    return wide_narrow(wide_bone(rig->parents, pose, bone));
}

void mm_pose_bones(const mm_rig *rig, const mm_transform *pose, mm_transform *out) {
    wide placed[MM_MAX_BONES];
    for (int32_t bone = 0; bone < rig->bone_count; bone++) {
        int32_t parent = rig->parents[bone];
        placed[bone] =
            parent < 0 ? wide_load(&pose[bone]) : wide_compose(placed[parent], wide_load(&pose[bone]));
        wide_store(&out[bone], placed[bone]);
    }
}
