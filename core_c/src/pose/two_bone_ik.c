#include "mm/pose/two_bone_ik.h"

#include "mm/base/simd.h"

static const float EASY = 0.96f, FARTHEST = 0.997f; /* of the limb's length */
static const float STRAIGHT =
    0.1f; /* a joint that stands out by less does not show clearly which way it bends */

float mm_easy_reach(float length, float animated_reach) {
    return maxf(EASY * length, animated_reach);
}

static float soften(float reach, float length, float animated_reach) {
    float easy = mm_easy_reach(length, animated_reach), spare = FARTHEST * length - easy;
    if (reach <= easy)
        return reach;
    return spare > 1e-6f * length ? easy + spare * (1 - decay_of((reach - easy) / spare)) : easy;
}

/* Gives a bone the rotation `to` in the character's frame, where it now has `from`. */
static inline void reorient(mm_transform *bone, f4 from, f4 to) {
    f4_store(&bone->rotation.x,
             f4_unit4(f4_multiply(f4_load(&bone->rotation.x), f4_multiply(f4_inverse(from), to))));
}

void mm_two_bone_ik(const mm_rig *rig, const mm_limb *limb, mm_transform *pose, int32_t ancestor,
                    const mm_transform *placed, const mm_transform *target, float swivel) {
    wide top = wide_below(rig->parents, pose, limb->upper, ancestor, wide_load(placed));
    wide middle = wide_below(rig->parents, pose, limb->middle, limb->upper, top);
    wide end = wide_below(rig->parents, pose, limb->end, limb->middle, middle), goal = wide_load(target);
    f4 upper = middle.translation - top.translation, lower = end.translation - middle.translation;
    f4 old_reach = upper + lower, new_reach = goal.translation - top.translation;
    float a = f4_length3(upper), b = f4_length3(lower);
    if (minf(a, b) < 1e-5f)
        return;
    float distance =
        maxf(soften(f4_length3(new_reach), a + b, f4_length3(old_reach)), fabsf(a - b) + 0.05f * (a + b));

    /* Bend the middle joint in its own plane until the limb is as long as it must be. A blend can push a
     * joint past straight, and it is then bent the right way instead. */
    f4 axis = f4_unit3(old_reach), out = f4_across(upper, axis);
    f4 front = f4_unit3(f4_across(f4_rotate(top.rotation, f4_from_vec3(limb->pole)), axis));
    float clearness = f4_dot3(out, front) + f4_length3(f4_across(out, front));
    out = f4_unit3(out + front * maxf(STRAIGHT * (a + b) - clearness, 0));
    float along = (a * a - b * b + distance * distance) / (2 * distance);
    f4 bent = axis * along + out * sqrtf(maxf(a * a - along * along, 0));
    f4 bend_upper = f4_between(upper, bent);
    f4 bend_lower = f4_between(f4_rotate(bend_upper, lower), axis * distance - bent);

    /* Then swing the whole limb onto the target. */
    f4 swing = f4_multiply(f4_between(old_reach, new_reach),
                           f4_from_quat(quat_from_axis(f4_to_vec3(axis), -swivel)));
    f4 upper_turn = f4_multiply(swing, bend_upper);
    f4 lower_turn = f4_multiply(swing, f4_multiply(bend_lower, bend_upper));

    reorient(&pose[limb->upper], top.rotation, f4_multiply(upper_turn, top.rotation));
    reorient(&pose[limb->middle], f4_multiply(upper_turn, middle.rotation),
             f4_multiply(lower_turn, middle.rotation));
    reorient(&pose[limb->end], f4_multiply(lower_turn, end.rotation), goal.rotation);
}
