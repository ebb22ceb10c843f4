#include "mm/feet.h"

#include "foot_lock.h"
#include "mm/leg_ik.h"
#include "spring.h"

static const float FOOT_FLOOR_HALFLIFE = 0.035f, BODY_FLOOR_HALFLIFE = 0.08f, DROP_HALFLIFE = 0.04f;
static const float HEEL_HALFLIFE = 0.025f, SLACK_HALFLIFE = 0.025f;
static const float HIGHEST_HEEL = 1.25f; /* radians from the ground up to the ankle, seen from the toe */
static const float PROBE_LEAD = 0.09f;   /* seconds: a swinging foot rises before it reaches a stair */
static const float STEEPEST = 0.64f;     /* the least y of a normal that a foot will lie along: 50 degrees */
static const float LONGEST_HOLD = 0.25f; /* seconds: over a longer frame, nobody can see a foot slide */
/* In leg lengths. */
static const float HIGHEST_STEP = 0.6f, DEEPEST_DROP = 0.07f;

mm_vec3 mm_feet_probe(const mm_feet *feet, int32_t foot, int32_t probe) {
    const mm_foot *it = &feet->feet[foot];
    mm_vec3 point = probe == MM_PROBE_TOE ? it->lock.toe : vec3_flat(it->target.translation);
    return vec3_add_scaled(point, it->lock.velocity, PROBE_LEAD);
}

/* The higher of the surfaces under heel and toe, as a plane through the toe. */
static mm_ground support(const mm_ground probes[2], mm_vec3 heel_to_toe, float leg_length) {
    mm_ground best = {.normal = VEC3_UP};
    for (int32_t probe = 0; probe < 2; probe++) {
        mm_ground it = probes[probe];
        if (!it.found || !(fabsf(it.height) < HIGHEST_STEP * leg_length))
            continue;
        it.normal = it.normal.y > STEEPEST ? it.normal : VEC3_UP;
        if (probe == MM_PROBE_HEEL)
            it.height -= vec3_dot(vec3_flat(it.normal), heel_to_toe) / it.normal.y;
        if (!best.found || it.height > best.height)
            best = it;
    }
    return best;
}

/* `rise` is how far the character's frame went up while the ground stayed. */
static void follow_ground(mm_foot *foot, mm_ground ground, float rise, const mm_footing *footing) {
    spring_step spring = spring_over(FOOT_FLOOR_HALFLIFE, footing->dt);
    foot->floor -= rise;
    spring_toward(spring, &foot->floor, &foot->floor_velocity, ground.height);
    foot->slope = vec3_turn(foot->slope, -footing->step.yaw);
    spring_toward_vec3(spring, &foot->slope, &foot->slope_velocity, vec3_flat(ground.normal));
}

/* Sets the foot's target, and returns where that puts the toe. */
static mm_vec3 aim_foot(mm_foot *foot, const mm_warp *warp, mm_transform ankle, mm_vec3 toe,
                        float leg_length) {
    mm_vec3 normal = foot->slope;
    normal.y = sqrtf(maxf(1 - vec3_dot(normal, normal), 0.1f));
    mm_quat turn =
        quat_multiply(quat_between(VEC3_UP, normal), quat_from_yaw(warp->orientation + foot->lock.twist));
    mm_vec3 placed = foot->lock.toe;
    placed.y = toe.y + foot->floor + foot_lock_lift(&foot->lock, leg_length);
    foot->target = (mm_transform){quat_multiply(turn, ankle.rotation),
                                  vec3_add(placed, quat_rotate(turn, vec3_sub(ankle.translation, toe)))};
    return placed;
}

/* Rolls a foot that trails out of reach up onto its toe, as a walker does at the end of a long stride. */
static void raise_heel(mm_foot *foot, mm_vec3 toe, mm_vec3 hip, float reach, float dt) {
    mm_vec3 ankle = vec3_sub(foot->target.translation, toe), to_hip = vec3_sub(hip, foot->target.translation);
    foot->heel_axis = vec3_normalize(vec3_cross(ankle, VEC3_UP));
    mm_vec3 per_radian = vec3_cross(foot->heel_axis, ankle);
    float gain = maxf(vec3_dot(per_radian, vec3_normalize(to_hip)), 1e-4f);
    float trailing = smoothstep(-vec3_dot(vec3_normalize(vec3_flat(ankle)), to_hip) / (0.3f * reach));
    float room = maxf(HIGHEST_HEEL - atan2f(ankle.y, vec3_length(vec3_flat(ankle))), 0);
    float wanted = trailing * clampf((vec3_length(to_hip) - reach) / gain, 0, room);
    spring_toward(spring_over(HEEL_HALFLIFE, dt), &foot->heel, &foot->heel_velocity, wanted);

    mm_quat roll = quat_from_axis(foot->heel_axis, foot->heel);
    foot->target.rotation = quat_multiply(roll, foot->target.rotation);
    foot->target.translation = vec3_add(toe, quat_rotate(roll, ankle));
}

/* A foot in the air need not be exact. Left out of reach, it would hold the knee straight until that snapped.
 */
static void slacken(mm_foot *foot, mm_vec3 hip, float reach, float dt) {
    mm_vec3 to_hip = vec3_sub(hip, foot->target.translation);
    float wanted = foot->lock.locked ? 0 : maxf(vec3_length(to_hip) - reach, 0);
    spring_toward(spring_over(SLACK_HALFLIFE, dt), &foot->slack, &foot->slack_velocity, wanted);
    foot->target.translation = vec3_add_scaled(foot->target.translation, vec3_normalize(to_hip), foot->slack);
}

/* How far a hip must come down for its foot to be within `reach`. */
static float drop_to_reach(mm_vec3 hip, mm_vec3 ankle, float reach) {
    float level = minf(vec3_length(vec3_flat(vec3_sub(hip, ankle))), 0.8f * reach);
    return maxf(hip.y - ankle.y - sqrtf(reach * reach - level * level), 0);
}

static void update_lock(mm_feet *feet, int32_t side, mm_vec3 toe, const mm_rig *rig,
                        const mm_settings *settings, const mm_footing *footing) {
    mm_foot_lock *lock = &feet->feet[side].lock, *other = &feet->feet[1 - side].lock;
    if (!feet->started || footing->dt > LONGEST_HOLD) {
        *lock = (mm_foot_lock){.toe = toe};
        return;
    }
    foot_lock_frame frame = {
        .toe = toe,
        .step = footing->step,
        .slip = footing->step.yaw - footing->animated_turn + footing->warp->orientation - feet->orientation,
        .contact = settings->foot_lock && footing->contacts >> side & 1,
        .other_still = other->locked && vec3_length(other->velocity) == 0,
        .other_stays = footing->contacts_soon >> (1 - side) & 1,
        .leg_length = rig->leg_length,
        .dt = footing->dt,
    };
    foot_lock_update(lock, &frame);
}

void mm_feet_update(mm_feet *feet, const mm_rig *rig, const mm_settings *settings,
                    const mm_footing *footing) {
    if (!rig->has_legs)
        return;
    const mm_transform *pose = footing->pose;
    mm_vec3 pelvis = mm_pose_bone(rig, pose, rig->pelvis).translation, hips[2], toes[2];
    mm_ground supports[2];
    for (int32_t side = 0; side < 2; side++) {
        mm_vec3 heel_to_toe = vec3_sub(feet->feet[side].lock.toe, feet->feet[side].target.translation);
        supports[side] = support(footing->ground[side], heel_to_toe, rig->leg_length);
    }
    float highest = HIGHEST_STEP * rig->leg_length, reaches[2];
    float rise =
        supports[0].found || supports[1].found ? clampf(footing->step.position.y, -highest, highest) : 0;

    for (int32_t side = 0; side < 2; side++) {
        mm_foot *foot = &feet->feet[side];
        mm_leg leg = rig->legs[side];
        mm_transform ankle = mm_pose_bone(rig, pose, leg.foot);
        mm_vec3 hip = mm_pose_bone(rig, pose, leg.thigh).translation,
                toe = mm_pose_bone(rig, pose, leg.toe).translation;
        update_lock(feet, side, vec3_flat(mm_warp_foot(footing->warp, pelvis, toe)), rig, settings, footing);
        follow_ground(foot, supports[side], rise, footing);
        toes[side] = aim_foot(foot, footing->warp, ankle, toe, rig->leg_length);
        hips[side] = vec3_add(pelvis, vec3_turn(vec3_sub(hip, pelvis), footing->warp->orientation));
        reaches[side] = mm_leg_easy_reach(rig->leg_length, vec3_length(vec3_sub(ankle.translation, hip)));
    }

    float low = minf(feet->feet[0].floor, feet->feet[1].floor),
          high = maxf(feet->feet[0].floor, feet->feet[1].floor);
    feet->floor -= rise;
    spring_toward(spring_over(BODY_FLOOR_HALFLIFE, footing->dt), &feet->floor, &feet->floor_velocity,
                  lerpf(low, high, 0.3f));
    float drop = 0;
    for (int32_t side = 0; side < 2; side++) {
        hips[side].y += feet->floor;
        raise_heel(&feet->feet[side], toes[side], hips[side], reaches[side], footing->dt);
        drop = maxf(drop, drop_to_reach(hips[side], feet->feet[side].target.translation, reaches[side]));
    }
    drop = minf(drop, DEEPEST_DROP * rig->leg_length + maxf(feet->floor - low, 0));
    spring_toward(spring_over(DROP_HALFLIFE, footing->dt), &feet->drop, &feet->drop_velocity, drop);
    for (int32_t side = 0; side < 2; side++) {
        hips[side].y -= feet->drop;
        slacken(&feet->feet[side], hips[side], reaches[side], footing->dt);
    }
    feet->orientation = footing->warp->orientation;
    feet->started = true;
}

void mm_feet_pose(const mm_feet *feet, const mm_rig *rig, mm_transform *pose) {
    if (!rig->has_legs || !feet->started)
        return;
    mm_pose_adjust(rig, pose, rig->pelvis, QUAT_IDENTITY, (mm_vec3){0, feet->floor - feet->drop, 0});
    for (int32_t side = 0; side < 2; side++) {
        const mm_foot *foot = &feet->feet[side];
        mm_leg leg = rig->legs[side];
        mm_leg_reach(rig, pose, leg, foot->target, foot->lock.twist / 2);
        if (foot->heel != 0 && leg.toe != leg.foot)
            mm_pose_adjust(rig, pose, leg.toe, quat_from_axis(foot->heel_axis, -foot->heel), VEC3_ZERO);
    }
}
