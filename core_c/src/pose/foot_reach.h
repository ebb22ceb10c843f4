/* Aims a foot, and keeps its target within the leg's reach. */
#ifndef MM_FOOT_REACH_H
#define MM_FOOT_REACH_H

#include "mm/base/spring.h"
#include "posed_leg.h"

static const float HIGHEST_HEEL = 1.1f; /* radians from the ground up to the ankle, seen from the toe */
static const float SLACK_GIVE = 0.1f;   /* leg lengths over which a leg in the air stops straightening */

/* 0 for an excess under 0, and from twice `give` on, the excess less `give`. Its slope has no corner. */
static inline float eased_excess(float excess, float give) {
    return excess <= 0 ? 0 : excess < 2 * give ? excess * excess / (4 * give) : excess - give;
}

/* Sets the foot's target, and returns where that puts the toe. */
static inline mm_vec3 aim_foot(mm_foot *foot, const mm_foothold *hold, const mm_warp *warp, wide ankle,
                               f4 toe, float lift) {
    f4 turn = f4_from_quat(quat_from_yaw(warp->orientation + foot->lock.twist));
    mm_vec3 normal = hold->slope;
    if (normal.x != 0 || normal.z != 0) {
        normal.y = sqrtf(maxf(1 - vec3_dot(normal, normal), 0.1f));
        turn = f4_multiply(f4_between(f4_from_vec3(VEC3_UP), f4_from_vec3(normal)), turn);
    }
    mm_vec3 placed = foot->lock.toe;
    placed.y = toe[1] + hold->height + lift;
    wide_store(&foot->target, (wide){f4_multiply(turn, ankle.rotation),
                                     f4_from_vec3(placed) + f4_rotate(turn, ankle.translation - toe)});
    return placed;
}

/* Rolls a foot that trails out of reach up onto its toe, as a walker does at the end of a long stride. */
static inline void raise_heel(mm_foot *foot, mm_vec3 toe, mm_vec3 hip, float reach, spring_step spring) {
    mm_vec3 ankle = vec3_sub(foot->target.translation, toe), to_hip = vec3_sub(hip, foot->target.translation);
    float excess = vec3_length(to_hip) - reach, wanted = 0;
    if (excess <= 0 && foot->heel < 1e-4f) {
        foot->heel = foot->heel_velocity = 0;
        return;
    }
    foot->heel_axis = vec3_normalize(vec3_cross(ankle, VEC3_UP));
    float trailing = smoothstep(-vec3_dot(vec3_normalize(vec3_flat(ankle)), to_hip) / (0.3f * reach));
    if (excess > 0 && trailing > 0) {
        float gain = maxf(vec3_dot(vec3_cross(foot->heel_axis, ankle), vec3_normalize(to_hip)), 1e-4f);
        float room = maxf(HIGHEST_HEEL - angle_of(ankle.y, vec3_length(vec3_flat(ankle))), 0);
        wanted = trailing * minf(excess / gain, room);
    }
    spring_toward(spring, &foot->heel, &foot->heel_velocity, wanted);
    f4 roll = f4_from_quat(quat_from_axis(foot->heel_axis, foot->heel));
    wide_store(&foot->target, (wide){f4_multiply(roll, f4_load(&foot->target.rotation.x)),
                                     f4_from_vec3(toe) + f4_rotate(roll, f4_from_vec3(ankle))});
}

/* A foot in the air need not be exact. Out of reach, it would hold the knee straight until that snapped. */
static inline void slacken(mm_foot *foot, mm_vec3 hip, float animated_reach, float leg_length,
                           spring_step spring) {
    mm_vec3 to_hip = vec3_sub(hip, foot->target.translation);
    float give = SLACK_GIVE * leg_length, slackens_from = mm_easy_reach(leg_length, 0) - give;
    float slack = eased_excess(vec3_length(to_hip) - slackens_from, give) -
                  eased_excess(animated_reach - slackens_from, give);
    spring_toward(spring, &foot->looseness, &foot->looseness_velocity, !foot->lock.locked);
    if (slack > 0)
        foot->target.translation =
            vec3_add_scaled(foot->target.translation, vec3_normalize(to_hip), foot->looseness * slack);
}

/* How far a hip must come down for its foot to be within `reach`. */
static inline float drop_to_reach(mm_vec3 hip, mm_vec3 ankle, float reach) {
    float level = minf(vec3_length(vec3_flat(vec3_sub(hip, ankle))), 0.8f * reach);
    return maxf(hip.y - ankle.y - sqrtf(reach * reach - level * level), 0);
}

#endif
