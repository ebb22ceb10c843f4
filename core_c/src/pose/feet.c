#include "mm/pose/feet.h"

#include "foot_lock.h"
#include "mm/base/simd.h"
#include "mm/base/spring.h"
#include "mm/pose/two_bone_ik.h"

static const float DROP_HALFLIFE = 0.05f, RISE_HALFLIFE_ON_STAIRS = 0.12f;
static const float REACH_HALFLIFE = 0.025f;
static const float HIGHEST_HEEL = 1.1f; /* radians from the ground up to the ankle, seen from the toe */
/* In seconds. A foot must be up before it reaches a stair. On a slope it only makes up for its spring's lag.
 */
static const float PROBE_LEAD = 0.14f, SLOPE_LEAD = 0.07f;
static const float LONGEST_HOLD = 0.25f; /* seconds: over a longer frame, nobody can see a foot slide */
static const float KNEE_TWIST = 0.3f;    /* a knee follows this much of its held foot's twist */
static const float DODGE_LEAD = 0.1f, FLOOR_SECONDS = 0.08f;
/* In leg lengths. */
static const float STAIR = 0.03f, LEAST_LEAD = 0.35f, LONGEST_LEAD = 0.6f, FLOOR_GIVE = 0.02f,
                   SLACK_GIVE = 0.1f, DOWN = 0.15f, ROOM = 0.15f, PASSING = 0.6f, WIDEST_DODGE = 0.4f;
static const float HIGHEST_STEP = 0.6f, DEEPEST_DROP = 0.08f, SPARE_REACH_ON_STAIRS = 0.04f,
                   UNSEEN_LIFT = 2e-4f;

mm_vec3 mm_feet_probe(const mm_feet *feet, int32_t foot, int32_t probe) {
    const mm_foot *it = &feet->feet[foot];
    /* The toe looks ahead and the heel does not, so a foot goes up early and comes down late. */
    mm_vec3 point = probe == MM_PROBE_TOE ? vec3_add(it->lock.toe, it->lead) : it->target.translation;
    return (mm_vec3){point.x, feet->terrain.feet[foot].height / 2, point.z};
}

/* 0 for an excess under 0, and from twice `give` on, the excess less `give`. Its slope has no corner. */
static float eased_excess(float excess, float give) {
    return excess <= 0 ? 0 : excess < 2 * give ? excess * excess / (4 * give) : excess - give;
}

/* Sets the foot's target, and returns where that puts the toe. */
static mm_vec3 aim_foot(mm_foot *foot, const mm_foothold *hold, const mm_warp *warp, wide ankle, f4 toe,
                        float lift) {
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
static void slacken(mm_foot *foot, mm_vec3 hip, float animated_reach, float leg_length, spring_step spring) {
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
static float drop_to_reach(mm_vec3 hip, mm_vec3 ankle, float reach) {
    float level = minf(vec3_length(vec3_flat(vec3_sub(hip, ankle))), 0.8f * reach);
    return maxf(hip.y - ankle.y - sqrtf(reach * reach - level * level), 0);
}

/* One leg as the animation has it, in the character's frame. The first four are before the warps. */
typedef struct posed_leg {
    wide ankle;
    f4 toe;
    mm_shin shin;
    f4 thigh;
    mm_vec3 hip, warped_ankle, warped_toe;
    float reach; /* that IK has with ease */
} posed_leg;

static posed_leg pose_leg(const mm_rig *rig, const mm_limb *limb, wide pelvis, const mm_footing *footing) {
    wide thigh = wide_below(rig->parents, footing->pose, limb->upper, rig->pelvis, pelvis);
    wide knee = wide_below(rig->parents, footing->pose, limb->middle, limb->upper, thigh);
    wide ankle = wide_below(rig->parents, footing->pose, limb->end, limb->middle, knee);
    f4 toe = wide_below(rig->parents, footing->pose, limb->tip, limb->end, ankle).translation;
    mm_vec3 centre = f4_to_vec3(pelvis.translation);
    mm_vec3 hip = vec3_turn(f4_to_vec3(thigh.translation - pelvis.translation), footing->warp->orientation);
    return (posed_leg){
        ankle,
        toe,
        {f4_to_vec3(knee.translation), f4_to_vec3(ankle.translation)},
        thigh.translation,
        vec3_add(centre, footing->lean.rotation.w == 0 ? hip : transform_point(footing->lean, hip)),
        vec3_flat(mm_warp_foot(footing->warp, centre, f4_to_vec3(ankle.translation))),
        vec3_flat(mm_warp_foot(footing->warp, centre, f4_to_vec3(toe))),
        mm_easy_reach(rig->leg_length, f4_length3(ankle.translation - thigh.translation))};
}

/* A foot that is held while the body turns is left on the other's side. So the other swings wide of it, and
 * the shins do not meet. Returns where the swinging foot should be, from where the animation has it. */
static mm_vec3 dodge(const mm_feet *feet, const mm_rig *rig, const posed_leg *legs, int32_t leg) {
    int32_t twin = leg ^ 1;
    if (twin >= rig->leg_count)
        return VEC3_ZERO;
    const mm_foot_lock *other = &feet->feet[twin].lock;
    mm_vec3 hips = vec3_flat(vec3_sub(legs[leg].hip, legs[twin].hip)), outward = vec3_normalize(hips);
    mm_vec3 apart = vec3_sub(legs[leg].warped_ankle, legs[twin].warped_ankle);
    float gap = vec3_dot(apart, outward), room = maxf(ROOM * rig->leg_length, 0.6f * vec3_length(hips));
    /* Feet that the clip crosses, one well in front of the other, stay as it has them. */
    float passing = 1 - smoothstep(vec3_length(apart) / (PASSING * rig->leg_length));
    float wanted = gap > room ? room : lerpf(gap, room, passing);
    float taken = vec3_dot(vec3_add_scaled(other->offset, other->offset_velocity, DODGE_LEAD), outward);
    float lacking = minf(wanted - gap + (other->locked ? taken : taken / 2), WIDEST_DODGE * rig->leg_length);
    return vec3_scale(outward, maxf(lacking, 0));
}

static void update_lock(mm_feet *feet, int32_t leg, const posed_leg *legs, float ground_ahead,
                        const mm_rig *rig, const mm_settings *settings, const mm_footing *footing) {
    mm_foot_lock *lock = &feet->feet[leg].lock;
    mm_vec3 toe = legs[leg].warped_toe;
    if (!feet->started || footing->dt > LONGEST_HOLD) {
        *lock = (mm_foot_lock){.toe = toe};
        return;
    }
    /* After a switch, a foot that the new clip has planted may still be on its way down. */
    bool is_down = legs[leg].toe[1] < rig->limbs[leg].tip_height + DOWN * rig->leg_length || footing->acting;
    float climb = ground_ahead - feet->terrain.feet[leg].height - legs[leg].toe[1];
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
        .contact = settings->foot_lock && footing->contacts >> leg & 1 && (lock->locked || is_down),
        .others_still = others_still,
        .others_stay = others_stay,
        .is_free = footing->flying || footing->acting || !settings->foot_lock ||
                   feet->age<2, .waits = climb> STAIR * rig->leg_length &&
                       vec3_length(lock->velocity) * PROBE_LEAD < LEAST_LEAD * rig->leg_length / 2,
        .rig = rig,
        .dodge = lock->locked || footing->acting || footing->flying || !settings->foot_lock
                     ? VEC3_ZERO
                     : dodge(feet, rig, legs, leg),
        .speed = footing->speed,
        .dt = footing->dt,
    };
    foot_lock_update(lock, &frame);
    /* A foot that has only just left the ground is slow, but will not be for long. */
    mm_vec3 *lead = &feet->feet[leg].lead;
    *lead = vec3_limit(vec3_scale(lock->velocity, PROBE_LEAD), LONGEST_LEAD * rig->leg_length);
    if (!lock->locked && !(footing->contacts_soon >> leg & 1) &&
        vec3_length(*lead) < LEAST_LEAD * rig->leg_length)
        *lead = vec3_limit(vec3_scale(footing->step.position, 2 * PROBE_LEAD / footing->dt),
                           LEAST_LEAD * rig->leg_length);
    lead->y = 0;
}

static void follow_terrain(mm_feet *feet, const mm_rig *rig, const mm_footing *footing, mm_ground *under) {
    float reach = HIGHEST_STEP * rig->leg_length;
    for (int32_t leg = 0; leg < rig->leg_count; leg++) {
        const mm_foot *foot = &feet->feet[leg];
        mm_vec3 to_toe[] = {[MM_PROBE_HEEL] = vec3_sub(foot->lock.toe, foot->target.translation),
                            [MM_PROBE_TOE] =
                                vec3_sub(vec3_scale(foot->lock.velocity, SLOPE_LEAD), foot->lead)};
        under[leg] = mm_ground_under_foot(footing->ground[leg], to_toe,
                                          mm_feet_probe(feet, leg, MM_PROBE_TOE).y, reach);
    }
    mm_frame step = footing->step;
    step.position.y = clampf(step.position.y, -reach, reach);
    mm_terrain_update(&feet->terrain, under, rig->leg_count, step, footing->dt);
}

/* The pelvis comes down at once for a foot that needs it. On stairs it then stays down for the next. */
static void lower_pelvis(mm_feet *feet, const mm_rig *rig, float needed, float dt) {
    const mm_terrain *terrain = &feet->terrain;
    float halflife = RISE_HALFLIFE_ON_STAIRS * mm_terrain_unevenness(terrain, rig->leg_length);
    float kept = halflife > 0 ? feet->needed_drop * (1 - damping_over(halflife, dt)) : 0;
    feet->needed_drop = maxf(needed, kept);
    spring_toward(spring_over(DROP_HALFLIFE, dt), &feet->drop, &feet->drop_velocity, feet->needed_drop);
}

/* Where IK will put it, near enough. */
static mm_shin shin_of(const mm_foot *foot, const posed_leg *leg, float orientation) {
    f4 upper = f4_from_vec3(leg->shin.knee) - leg->thigh, old = leg->ankle.translation - leg->thigh,
       hip = f4_from_vec3(leg->hip);
    f4 line = f4_from_vec3(foot->target.translation) - hip, axis = f4_unit3(old);
    float a = f4_length3(upper), b = f4_length3(old - upper),
          reach = clampf(f4_length3(line), 0.1f * (a + b), 0.99f * (a + b));
    f4 turn = f4_from_quat(quat_from_yaw(orientation + foot->lock.twist * KNEE_TWIST));
    f4 out =
        f4_rotate(f4_between(f4_rotate(turn, axis), line), f4_rotate(turn, f4_unit3(f4_across(upper, axis))));
    float along = (a * a - b * b + reach * reach) / (2 * reach);
    line = f4_unit3(line);
    return (mm_shin){f4_to_vec3(hip + line * along + out * sqrtf(maxf(a * a - along * along, 0))),
                     f4_to_vec3(hip + line * reach)};
}

/* The foot that is in the air gives way. */
static void part_shins(mm_feet *feet, const mm_rig *rig, const posed_leg *legs, const mm_footing *footing) {
    mm_foot *first = &feet->feet[0], *second = &feet->feet[1];
    float orientation = footing->warp->orientation;
    mm_shin shown[] = {shin_of(first, &legs[0], orientation), shin_of(second, &legs[1], orientation)};
    mm_shin animated[] = {legs[0].shin, legs[1].shin};
    mm_shins_update(&feet->shins, shown, footing->acting ? NULL : animated, rig, footing->speed, footing->dt);
    float share = first->lock.locked == second->lock.locked ? 0.5f : second->lock.locked;
    first->yields = lerpf(first->yields, share, damping_over(0.03f, footing->dt));
    first->target.translation = vec3_add_scaled(first->target.translation, feet->shins.push, first->yields);
    second->target.translation =
        vec3_add_scaled(second->target.translation, feet->shins.push, first->yields - 1);
}

void mm_feet_update(mm_feet *feet, const mm_rig *rig, const mm_settings *settings,
                    const mm_footing *footing) {
    if (!rig->legs_bend)
        return;
    mm_ground under[MM_MAX_LEGS];
    follow_terrain(feet, rig, footing, under);
    feet->aloft = clampf(feet->aloft + (footing->flying ? footing->dt : -footing->dt) / FLOOR_SECONDS, 0, 1);
    wide pelvis = wide_bone(rig->parents, footing->pose, rig->pelvis);
    posed_leg legs[MM_MAX_LEGS];
    for (int32_t leg = 0; leg < rig->leg_count; leg++)
        legs[leg] = pose_leg(rig, &rig->limbs[leg], pelvis, footing);
    spring_step reaching = spring_over(REACH_HALFLIFE, footing->dt);
    /* A knee that is kept a little bent does not flick straight as its foot finds the next stair. */
    float unevenness = mm_terrain_unevenness(&feet->terrain, rig->leg_length);
    float spare = SPARE_REACH_ON_STAIRS * rig->leg_length * unevenness;
    float drop = 0;
    for (int32_t leg = 0; leg < rig->leg_count; leg++) {
        mm_foot *foot = &feet->feet[leg];
        posed_leg *posed = &legs[leg];
        update_lock(feet, leg, legs, under[leg].height, rig, settings, footing);
        float depth = maxf(rig->limbs[leg].tip_height - posed->toe[1],
                           rig->limbs[leg].end_height - posed->ankle.translation[1]);
        float lift = eased_excess(depth, FLOOR_GIVE * rig->leg_length);
        lift = lift * (1 - feet->aloft) + foot_lock_lift(&foot->lock, rig->leg_length);
        mm_vec3 placed =
            aim_foot(foot, &feet->terrain.feet[leg], footing->warp, posed->ankle, posed->toe, lift);
        posed->hip.y += feet->terrain.body;
        raise_heel(foot, placed, posed->hip, posed->reach, reaching);
        /* The pelvis goes down a stair for a foot that is about to bear it, not for one that is leaving. */
        float below = footing->contacts_soon >> leg & 1
                          ? maxf(feet->terrain.body - feet->terrain.feet[leg].height, 0)
                          : 0;
        float needed = drop_to_reach(posed->hip, foot->target.translation, posed->reach - spare);
        drop = maxf(drop, minf(needed, DEEPEST_DROP * rig->leg_length + below));
    }
    lower_pelvis(feet, rig, drop, footing->dt);
    for (int32_t leg = 0; leg < rig->leg_count; leg++) {
        legs[leg].hip.y -= feet->drop;
        /* On stairs a foot that is out of reach goes straight up. Drawn toward the hip, it would cut the
         * next. */
        mm_vec3 *ankle = &feet->feet[leg].target.translation;
        if (unevenness > 0)
            ankle->y +=
                unevenness *
                eased_excess(drop_to_reach(legs[leg].hip, *ankle, legs[leg].reach - spare / 2), spare / 4);
        slacken(&feet->feet[leg], legs[leg].hip, f4_length3(legs[leg].ankle.translation - legs[leg].thigh),
                rig->leg_length, reaching);
    }
    if (rig->leg_count == 2)
        part_shins(feet, rig, legs, footing);
    feet->orientation = footing->warp->orientation;
    feet->age = feet->started ? 2 : 1;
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
        mm_two_bone_ik(rig, limb, pose, rig->pelvis, &pelvis, &foot->target, foot->lock.twist * KNEE_TWIST);
        if (foot->heel != 0 && limb->tip != limb->end)
            mm_pose_adjust(rig, pose, limb->tip, quat_from_axis(foot->heel_axis, -foot->heel), VEC3_ZERO);
    }
}
