#include "mm/pose/feet.h"

#include "foot_lock.h"
#include "mm/base/simd.h"
#include "mm/base/spring.h"
#include "mm/pose/two_bone_ik.h"

static const float DROP_HALFLIFE = 0.04f, RISE_HALFLIFE_ON_STAIRS = 0.4f;
static const float REACH_HALFLIFE = 0.025f;
static const float HIGHEST_HEEL = 1.25f; /* radians from the ground up to the ankle, seen from the toe */
/* In seconds. A foot must be up before it reaches a stair. On a slope it only makes up for its spring's lag.
 */
static const float PROBE_LEAD = 0.14f, SLOPE_LEAD = 0.07f;
static const float LONGEST_HOLD = 0.25f; /* seconds: over a longer frame, nobody can see a foot slide */
/* In leg lengths. */
static const float HIGHEST_STEP = 0.6f, DEEPEST_DROP = 0.07f, SPARE_REACH_ON_STAIRS = 0.04f,
                   UNSEEN_LIFT = 2e-4f;

mm_vec3 mm_feet_probe(const mm_feet *feet, int32_t foot, int32_t probe) {
    const mm_foot *it = &feet->feet[foot];
    /* The toe looks ahead and the heel does not, so a foot goes up early and comes down late. */
    return probe == MM_PROBE_TOE ? vec3_add_scaled(it->lock.toe, it->lock.velocity, PROBE_LEAD)
                                 : vec3_flat(it->target.translation);
}

/* Sets the foot's target, and returns where that puts the toe. */
static mm_vec3 aim_foot(mm_foot *foot, const mm_foothold *hold, const mm_warp *warp, wide ankle, f4 toe,
                        float leg_length) {
    f4 turn = f4_from_quat(quat_from_yaw(warp->orientation + foot->lock.twist));
    mm_vec3 normal = hold->slope;
    if (normal.x != 0 || normal.z != 0) {
        normal.y = sqrtf(maxf(1 - vec3_dot(normal, normal), 0.1f));
        turn = f4_multiply(f4_between(f4_from_vec3(VEC3_UP), f4_from_vec3(normal)), turn);
    }
    mm_vec3 placed = foot->lock.toe;
    placed.y = toe[1] + hold->height + foot_lock_lift(&foot->lock, leg_length);
    wide_store(&foot->target, (wide){f4_multiply(turn, ankle.rotation),
                                     f4_from_vec3(placed) + f4_rotate(turn, ankle.translation - toe)});
    return placed;
}

/* Rolls a foot that trails out of reach up onto its toe, as a walker does at the end of a long stride. */
static void raise_heel(mm_foot *foot, mm_vec3 toe, mm_vec3 hip, float reach, spring_step spring) {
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

/* A foot in the air need not be exact. Left out of reach, it would hold the knee straight until that snapped.
 */
static void slacken(mm_foot *foot, mm_vec3 hip, float reach, spring_step spring) {
    mm_vec3 to_hip = vec3_sub(hip, foot->target.translation);
    float wanted = foot->lock.locked ? 0 : maxf(vec3_length(to_hip) - reach, 0);
    spring_toward(spring, &foot->slack, &foot->slack_velocity, wanted);
    foot->target.translation = vec3_add_scaled(foot->target.translation, vec3_normalize(to_hip), foot->slack);
}

/* How far a hip must come down for its foot to be within `reach`. */
static float drop_to_reach(mm_vec3 hip, mm_vec3 ankle, float reach) {
    float level = minf(vec3_length(vec3_flat(vec3_sub(hip, ankle))), 0.8f * reach);
    return maxf(hip.y - ankle.y - sqrtf(reach * reach - level * level), 0);
}

static void update_lock(mm_feet *feet, int32_t leg, mm_vec3 toe, const mm_rig *rig,
                        const mm_settings *settings, const mm_footing *footing) {
    mm_foot_lock *lock = &feet->feet[leg].lock;
    if (!feet->started || footing->dt > LONGEST_HOLD) {
        *lock = (mm_foot_lock){.toe = toe};
        return;
    }
    bool others_still = true, others_stay = true;
    for (int32_t i = 0; i < rig->leg_count; i++) {
        const mm_foot_lock *other = &feet->feet[i].lock;
        others_still &= i == leg || (other->locked && vec3_length(other->velocity) == 0);
        others_stay &= i == leg || footing->contacts_soon >> i & 1;
    }
    foot_lock_frame frame = {
        .toe = toe,
        .step = footing->step,
        .slip = footing->step.yaw - footing->animated_turn + footing->warp->orientation - feet->orientation,
        .contact = settings->foot_lock && footing->contacts >> leg & 1,
        .others_still = others_still,
        .others_stay = others_stay,
        .leg_length = rig->leg_length,
        .dt = footing->dt,
    };
    foot_lock_update(lock, &frame);
}

static void follow_terrain(mm_feet *feet, const mm_rig *rig, const mm_footing *footing) {
    float reach = HIGHEST_STEP * rig->leg_length;
    mm_ground under[MM_MAX_LEGS];
    for (int32_t leg = 0; leg < rig->leg_count; leg++) {
        const mm_foot *foot = &feet->feet[leg];
        mm_vec3 to_toe[] = {[MM_PROBE_HEEL] = vec3_sub(foot->lock.toe, foot->target.translation),
                            [MM_PROBE_TOE] = vec3_scale(foot->lock.velocity, SLOPE_LEAD - PROBE_LEAD)};
        under[leg] = mm_ground_under_foot(footing->ground[leg], to_toe, reach);
    }
    mm_frame step = footing->step;
    step.position.y = clampf(step.position.y, -reach, reach);
    mm_terrain_update(&feet->terrain, under, rig->leg_count, step, footing->dt);
}

/* The pelvis comes down at once for a foot that needs it. On stairs it then stays down for the next. */
static void lower_pelvis(mm_feet *feet, const mm_rig *rig, float needed, float dt) {
    const mm_terrain *terrain = &feet->terrain;
    float leg_length = rig->leg_length, below = 0;
    for (int32_t leg = 0; leg < rig->leg_count; leg++)
        below = maxf(below, terrain->body - terrain->feet[leg].height);
    float halflife = RISE_HALFLIFE_ON_STAIRS * mm_terrain_unevenness(terrain, leg_length);
    float kept = halflife > 0 ? feet->needed_drop * (1 - damping_over(halflife, dt)) : 0;
    feet->needed_drop = maxf(minf(needed, DEEPEST_DROP * leg_length + below), kept);
    spring_toward(spring_over(DROP_HALFLIFE, dt), &feet->drop, &feet->drop_velocity, feet->needed_drop);
}

void mm_feet_update(mm_feet *feet, const mm_rig *rig, const mm_settings *settings,
                    const mm_footing *footing) {
    if (!rig->legs_bend)
        return;
    follow_terrain(feet, rig, footing);
    wide pelvis = wide_bone(rig->parents, footing->pose, rig->pelvis);
    mm_vec3 centre = f4_to_vec3(pelvis.translation), hips[MM_MAX_LEGS];
    spring_step reaching = spring_over(REACH_HALFLIFE, footing->dt);
    /* A knee that is kept a little bent does not flick straight as its foot finds the next stair. */
    float spare =
        SPARE_REACH_ON_STAIRS * rig->leg_length * mm_terrain_unevenness(&feet->terrain, rig->leg_length);
    float reaches[MM_MAX_LEGS], drop = 0;
    for (int32_t leg = 0; leg < rig->leg_count; leg++) {
        mm_foot *foot = &feet->feet[leg];
        const mm_limb *limb = &rig->limbs[leg];
        wide thigh = wide_below(rig->parents, footing->pose, limb->upper, rig->pelvis, pelvis);
        wide ankle = wide_below(rig->parents, footing->pose, limb->end, limb->upper, thigh);
        f4 toe = wide_below(rig->parents, footing->pose, limb->tip, limb->end, ankle).translation;
        update_lock(feet, leg, vec3_flat(mm_warp_foot(footing->warp, centre, f4_to_vec3(toe))), rig, settings,
                    footing);
        mm_vec3 placed = aim_foot(foot, &feet->terrain.feet[leg], footing->warp, ankle, toe, rig->leg_length);

        hips[leg] = vec3_add(centre, vec3_turn(f4_to_vec3(thigh.translation - pelvis.translation),
                                               footing->warp->orientation));
        hips[leg].y += feet->terrain.body;
        reaches[leg] = mm_easy_reach(rig->leg_length, f4_length3(ankle.translation - thigh.translation));
        raise_heel(foot, placed, hips[leg], reaches[leg], reaching);
        drop = maxf(drop, drop_to_reach(hips[leg], foot->target.translation, reaches[leg] - spare));
    }
    lower_pelvis(feet, rig, drop, footing->dt);
    for (int32_t leg = 0; leg < rig->leg_count; leg++) {
        hips[leg].y -= feet->drop;
        slacken(&feet->feet[leg], hips[leg], reaches[leg], reaching);
    }
    feet->orientation = footing->warp->orientation;
    feet->started = true;
}

void mm_feet_pose(const mm_feet *feet, const mm_rig *rig, mm_transform *pose) {
    if (!rig->legs_bend || !feet->started)
        return;
    /* Moving the pelvis at all makes an engine work out every bone again. */
    float lift = feet->terrain.body - feet->drop;
    if (fabsf(lift) > UNSEEN_LIFT * rig->leg_length)
        mm_pose_adjust(rig, pose, rig->pelvis, QUAT_IDENTITY, (mm_vec3){0, lift, 0});
    mm_transform pelvis = mm_pose_bone(rig, pose, rig->pelvis);
    for (int32_t leg = 0; leg < rig->leg_count; leg++) {
        const mm_foot *foot = &feet->feet[leg];
        const mm_limb *limb = &rig->limbs[leg];
        mm_two_bone_ik(rig, limb, pose, rig->pelvis, &pelvis, &foot->target, foot->lock.twist / 2);
        if (foot->heel != 0 && limb->tip != limb->end)
            mm_pose_adjust(rig, pose, limb->tip, quat_from_axis(foot->heel_axis, -foot->heel), VEC3_ZERO);
    }
}
