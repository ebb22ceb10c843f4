#include "mm/pose/two_bone_ik.h"

#include "mm/base/simd.h"

static const float EASY = 0.96f, FARTHEST = 0.99f; /* of the leg's length */
static const float STRAIGHT =
    0.1f; /* a knee that stands out by less does not show clearly which way it bends */

float mm_leg_easy_reach(float leg_length, float animated_reach) {
    return maxf(EASY * leg_length, animated_reach);
}

static float soften(float reach, float length, float animated_reach) {
    float easy = mm_leg_easy_reach(length, animated_reach), spare = FARTHEST * length - easy;
    if (reach <= easy)
        return reach;
    return spare > 1e-6f * length ? easy + spare * (1 - decay_of((reach - easy) / spare)) : easy;
}

static f4 across(f4 v, f4 axis) {
    return v - axis * f4_dot3(v, axis);
}

/* A knee points the way that it is bent at rest, which for a bird is backward; or if it is straight, forward.
 */
void mm_legs_measure(mm_rig *rig) {
    for (int32_t side = 0; side < 2 && rig->has_legs; side++) {
        wide thigh = wide_bone(rig->parents, rig->rest, rig->legs[side].thigh);
        f4 knee = wide_bone(rig->parents, rig->rest, rig->legs[side].knee).translation - thigh.translation;
        f4 foot = wide_bone(rig->parents, rig->rest, rig->legs[side].foot).translation - thigh.translation;
        f4 out = across(knee, f4_unit3(foot));
        f4 front = f4_length3(out) > STRAIGHT * rig->leg_length ? f4_unit3(out) : (f4){0, 0, 1, 0};
        rig->knee_fronts[side] = f4_to_vec3(f4_rotate(f4_inverse(thigh.rotation), front));
    }
}

/* Gives a bone the rotation `to` in the character's frame, where it now has `from`. */
static inline void reorient(mm_transform *bone, f4 from, f4 to) {
    f4_store(&bone->rotation.x,
             f4_unit4(f4_multiply(f4_load(&bone->rotation.x), f4_multiply(f4_inverse(from), to))));
}

void mm_leg_reach(const mm_rig *rig, mm_transform *pose, int32_t side, const mm_transform *pelvis,
                  const mm_transform *target, float swivel) {
    mm_leg leg = rig->legs[side];
    wide thigh = wide_below(rig->parents, pose, leg.thigh, rig->pelvis, wide_load(pelvis));
    wide knee = wide_below(rig->parents, pose, leg.knee, leg.thigh, thigh);
    wide foot = wide_below(rig->parents, pose, leg.foot, leg.knee, knee), goal = wide_load(target);
    f4 upper = knee.translation - thigh.translation, lower = foot.translation - knee.translation;
    f4 old_reach = upper + lower, new_reach = goal.translation - thigh.translation;
    float a = f4_length3(upper), b = f4_length3(lower);
    if (minf(a, b) < 1e-5f)
        return;
    float distance =
        maxf(soften(f4_length3(new_reach), a + b, f4_length3(old_reach)), fabsf(a - b) + 0.05f * (a + b));

    /* Bend the knee in its own plane until the leg is as long as it must be. A blend can push a knee past
     * straight, and it is then bent the right way instead. */
    f4 axis = f4_unit3(old_reach), out = across(upper, axis);
    f4 front = f4_unit3(across(f4_rotate(thigh.rotation, f4_from_vec3(rig->knee_fronts[side])), axis));
    float clearness = f4_dot3(out, front) + f4_length3(across(out, front));
    out = f4_unit3(out + front * maxf(STRAIGHT * (a + b) - clearness, 0));
    float along = (a * a - b * b + distance * distance) / (2 * distance);
    f4 bent = axis * along + out * sqrtf(maxf(a * a - along * along, 0));
    f4 bend_thigh = f4_between(upper, bent);
    f4 bend_knee = f4_between(f4_rotate(bend_thigh, lower), axis * distance - bent);

    /* Then swing the whole leg onto the target. */
    f4 swing = f4_multiply(f4_between(old_reach, new_reach),
                           f4_from_quat(quat_from_axis(f4_to_vec3(axis), -swivel)));
    f4 thigh_turn = f4_multiply(swing, bend_thigh);
    f4 knee_turn = f4_multiply(swing, f4_multiply(bend_knee, bend_thigh));

    reorient(&pose[leg.thigh], thigh.rotation, f4_multiply(thigh_turn, thigh.rotation));
    reorient(&pose[leg.knee], f4_multiply(thigh_turn, knee.rotation), f4_multiply(knee_turn, knee.rotation));
    reorient(&pose[leg.foot], f4_multiply(knee_turn, foot.rotation), goal.rotation);
}
