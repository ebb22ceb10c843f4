#include "mm/leg_ik.h"

#include "algebra.h"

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
    return spare > 1e-6f * length ? easy + spare * (1 - expf((easy - reach) / spare)) : easy;
}

static mm_vec3 across(mm_vec3 v, mm_vec3 axis) {
    return vec3_add_scaled(v, axis, -vec3_dot(v, axis));
}

/* `bone` in the character's frame, given an ancestor that is already there. */
static mm_transform below(const mm_rig *rig, const mm_transform *pose, int32_t bone, int32_t ancestor,
                          mm_transform placed) {
    mm_transform result = pose[bone];
    while ((bone = rig->parents[bone]) != ancestor && bone >= 0)
        result = transform_compose(pose[bone], result);
    return transform_compose(placed, result);
}

/* Gives a bone the rotation `to` in the character's frame, where it now has `from`. */
static void reorient(mm_transform *bone, mm_quat from, mm_quat to) {
    bone->rotation = quat_normalize(quat_multiply(bone->rotation, quat_multiply(quat_inverse(from), to)));
}

void mm_leg_reach(const mm_rig *rig, mm_transform *pose, mm_leg leg, mm_transform target, float swivel) {
    mm_transform thigh = mm_pose_bone(rig, pose, leg.thigh);
    mm_transform knee = below(rig, pose, leg.knee, leg.thigh, thigh);
    mm_transform foot = below(rig, pose, leg.foot, leg.knee, knee);
    mm_vec3 upper = vec3_sub(knee.translation, thigh.translation),
            lower = vec3_sub(foot.translation, knee.translation);
    mm_vec3 old_reach = vec3_add(upper, lower), new_reach = vec3_sub(target.translation, thigh.translation);
    float a = vec3_length(upper), b = vec3_length(lower);
    if (minf(a, b) < 1e-5f)
        return;
    float distance =
        maxf(soften(vec3_length(new_reach), a + b, vec3_length(old_reach)), fabsf(a - b) + 0.05f * (a + b));

    /* Bend the knee in its own plane until the leg is as long as it must be. */
    mm_vec3 axis = vec3_normalize(old_reach), out = across(upper, axis);
    mm_quat rest = mm_pose_bone(rig, rig->rest, leg.thigh).rotation;
    mm_vec3 front = quat_rotate(quat_multiply(thigh.rotation, quat_inverse(rest)), (mm_vec3){0, 0, 1});
    out = vec3_normalize(
        vec3_add_scaled(out, across(front, axis), maxf(STRAIGHT * (a + b) - vec3_length(out), 0)));
    float along = (a * a - b * b + distance * distance) / (2 * distance);
    mm_vec3 bent = vec3_add_scaled(vec3_scale(axis, along), out, sqrtf(maxf(a * a - along * along, 0)));
    mm_quat bend_thigh = quat_between(upper, bent);
    mm_quat bend_knee =
        quat_between(quat_rotate(bend_thigh, lower), vec3_sub(vec3_scale(axis, distance), bent));

    /* Then swing the whole leg onto the target. */
    mm_quat swing = quat_multiply(quat_between(old_reach, new_reach), quat_from_axis(axis, -swivel));
    mm_quat thigh_turn = quat_multiply(swing, bend_thigh);
    mm_quat knee_turn = quat_multiply(swing, quat_multiply(bend_knee, bend_thigh));

    reorient(&pose[leg.thigh], thigh.rotation, quat_multiply(thigh_turn, thigh.rotation));
    reorient(&pose[leg.knee], quat_multiply(thigh_turn, knee.rotation),
             quat_multiply(knee_turn, knee.rotation));
    reorient(&pose[leg.foot], quat_multiply(knee_turn, foot.rotation), target.rotation);
}
