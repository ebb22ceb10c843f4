#include "mm/pose/feet.h"

#include "foot_lock.h"
#include "foot_reach.h"
#include "leg_spacing.h"

/* In seconds. */
static const float DROP_HALFLIFE = 0.05f, RISE_HALFLIFE_ON_STAIRS = 0.12f, REACH_HALFLIFE = 0.025f;
static const float EXCUSE_HALFLIFE = 0.2f;
static const float KEY_SECONDS = 1 / 72.0f; /* a little less than most clips have between keys */
static const float PROBE_LEAD = 0.14f;      /* a foot must be up before it reaches a stair */
static const float SLOPE_LEAD = 0.07f;      /* on a slope, it only makes up for its spring's lag */
static const float LONGEST_HOLD = 0.25f;    /* over a longer frame, nobody can see a foot slide */
static const float FLOOR_SECONDS = 0.08f;   /* for the floor to stop counting after a take-off */
static const float STEEPEST = 0.7f;         /* radians that a trunk pitches */
/* In leg lengths. */
static const float LEAST_LEAD = 0.35f, LONGEST_LEAD = 0.6f; /* how far ahead a swinging toe looks */
static const float STAIR = 0.03f;      /* a rise that a toe must clear before it goes on */
static const float FLOOR_GIVE = 0.02f; /* over which a sinking foot is eased to a stop */
static const float DOWN = 0.15f;       /* a higher toe is not locked */
static const float HIGHEST_STEP = 0.6f, DEEPEST_DROP = 0.08f, SPARE_REACH_ON_STAIRS = 0.04f,
                   UNSEEN_LIFT = 2e-4f;

mm_vec3 mm_feet_probe(const mm_feet *feet, int32_t foot, int32_t probe) {
    const mm_foot *it = &feet->feet[foot];
    /* The toe looks ahead and the heel does not, so a foot goes up early and comes down late. */
    mm_vec3 point = probe == MM_PROBE_TOE ? vec3_add(it->lock.toe, it->lead) : it->target.translation;
    return (mm_vec3){point.x, feet->terrain.feet[foot].height / 2, point.z};
}

float mm_feet_pitch(const mm_feet *feet, const mm_rig *rig) {
    if (rig->leg_count <= 2 || !feet->started || feet->aloft > 0)
        return 0;
    float middle = 0, rise = 0, spread = 0.01f * rig->leg_length * rig->leg_length;
    for (int32_t leg = 0; leg < rig->leg_count; leg++)
        middle += feet->feet[leg].lock.toe.z / (float)rig->leg_count;
    for (int32_t leg = 0; leg < rig->leg_count; leg++) {
        float ahead = feet->feet[leg].lock.toe.z - middle;
        rise += ahead * feet->terrain.feet[leg].height;
        spread += ahead * ahead;
    }
    return clampf(angle_of(rise, spread), -STEEPEST, STEEPEST);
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
    bool is_slow = vec3_length(lock->velocity) * PROBE_LEAD < LEAST_LEAD * rig->leg_length / 2;
    bool unheld = footing->flying || footing->acting || !settings->foot_lock;
    foot_lock_frame frame = {
        .toe = toe,
        .step = footing->step,
        .slip = footing->step.yaw - footing->animated_turn + footing->warp->orientation - feet->orientation,
        .contact = settings->foot_lock && footing->contacts >> leg & 1 && (lock->locked || is_down),
        .others_still = others_still,
        .others_stay = others_stay,
        .is_free = unheld || !feet->has_velocity,
        .waits = is_slow && climb > STAIR * rig->leg_length,
        .rig = rig,
        .dodge = lock->locked || unheld ? VEC3_ZERO : dodge(feet, rig, legs, leg),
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

/* Frames that come faster than keys would show the corner at each key. So a target follows, in the world,
 * over the time between keys. */
static void round_corners(mm_transform *target, mm_transform before, const mm_footing *footing) {
    mm_quat turn = quat_from_yaw(-footing->step.yaw);
    float share = footing->dt / KEY_SECONDS;
    target->rotation = quat_nlerp(quat_multiply(turn, before.rotation), target->rotation, share);
    target->translation = vec3_lerp(quat_rotate(turn, vec3_sub(before.translation, footing->step.position)),
                                    target->translation, share);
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
    mm_transform before[MM_MAX_LEGS];
    for (int32_t leg = 0; leg < rig->leg_count; leg++) {
        legs[leg] = pose_leg(rig, &rig->limbs[leg], pelvis, footing);
        before[leg] = feet->feet[leg].target;
    }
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
        float excused =
            feet->started ? foot->excused * (1 - damping_over(EXCUSE_HALFLIFE, footing->dt)) : depth;
        foot->excused = clampf(excused, 0, maxf(depth, 0));
        float lift = eased_excess(depth - foot->excused, FLOOR_GIVE * rig->leg_length);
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
        /* Drawn toward the hip, a foot that is out of reach would cut a stair. It goes straight up. */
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
    if (feet->started && footing->dt < KEY_SECONDS && !footing->flying)
        for (int32_t leg = 0; leg < rig->leg_count; leg++)
            round_corners(&feet->feet[leg].target, before[leg], footing);
    feet->orientation = footing->warp->orientation;
    feet->has_velocity = feet->started;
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
