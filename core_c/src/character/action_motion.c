#include "mm/character/action_motion.h"

#include "mm/base/spring.h"

static const float MOST_SWERVE = MM_PI / 4 + 0.01f; /* four dodges then cover every direction with no turn */
static const float TURN_SECONDS = 0.12f, TURN_SECONDS_A_RADIAN = 0.1f;
static const float FASTEST_TARGET = 20, TARGET_HALFLIFE = 0.03f;

mm_action_motion mm_action_motion_start(const mm_move *move, float time, float yaw, mm_vec3 direction) {
    mm_action_motion motion = {.time = time};
    if (vec3_length(vec3_flat(direction)) < 1e-6f || move->direction_kind == MM_DIRECTION_SIDE)
        return motion;
    float off = wrap_angle(vec3_yaw(direction) - yaw - move->direction);
    /* If it has to turn at all, it turns all the way, and goes where its clip goes. */
    motion.swerve = move->direction_kind == MM_DIRECTION_TRAVEL && fabsf(off) <= MOST_SWERVE ? off : 0;
    motion.turn = off - motion.swerve;
    return motion;
}

static float turned_by(const mm_action_motion *motion, float seconds) {
    return motion->turn * smoothstep(seconds / (TURN_SECONDS + TURN_SECONDS_A_RADIAN * fabsf(motion->turn)));
}

static void track_target(mm_action_motion *motion, const mm_target *target, float dt) {
    if (motion->last_target.has_position && target->has_position) {
        mm_vec3 moved = vec3_flat(place_offset(motion->last_target.place, target->place));
        mm_vec3 velocity = vec3_scale(moved, 1 / motion->last_dt);
        if (vec3_length(velocity) < FASTEST_TARGET)
            motion->target_velocity =
                vec3_lerp(motion->target_velocity, velocity, damping_over(TARGET_HALFLIFE, dt));
    }
    motion->last_target = *target;
    motion->last_dt = dt;
}

/* The share of what is still to be corrected that falls in a step. The correction eases in and out. */
static float share_of_step(mm_span window, float from, float to) {
    float length = window.end - window.start;
    float before = smoothstep((from - window.start) / length),
          after = smoothstep((to - window.start) / length);
    return to >= window.end ? 1 : (after - before) / maxf(1 - before, 1e-6f);
}

/* Each step measures afresh where the window would end, so nothing that the body met on the way is lost. */
static mm_frame correction(mm_action_motion *motion, const mm_database *database, const mm_move *move,
                           const mm_target *target, mm_place body, mm_frame drift, float seconds) {
    const mm_action *action = &database->repertoire.actions[move->action];
    float left = move->warp.end - motion->time,
          share = share_of_step(move->warp, motion->time, motion->time + seconds);
    mm_frame ahead = mm_playhead_travel(database, (mm_playhead){move->clip, motion->time}, left);
    ahead = frame_add_scaled(ahead, drift, minf(left / seconds, 1));
    float heading = body.yaw + motion->turn - turned_by(motion, motion->seconds);

    mm_frame error = {0};
    if (target->has_yaw) {
        float total = motion->warped.yaw + wrap_angle(target->place.yaw - heading - ahead.yaw);
        error.yaw = clampf(total, -action->max_warp_angle, action->max_warp_angle) - motion->warped.yaw;
    }
    if (target->has_position) {
        mm_vec3 wanted = vec3_add_scaled(place_offset(body, target->place), motion->target_velocity, left);
        /* The body will have made about half of its turn over what is left of the path. */
        mm_vec3 travel = vec3_turn(ahead.position, heading + motion->swerve + error.yaw * (1 - share) / 2);
        mm_vec3 total = vec3_add(motion->warped.position, vec3_flat(vec3_sub(wanted, travel)));
        error.position = vec3_sub(vec3_limit(total, action->max_warp_distance), motion->warped.position);
    }
    motion->warped = frame_add_scaled(motion->warped, error, share);
    return frame_scale(error, share);
}

mm_frame mm_action_motion_step(mm_action_motion *motion, const mm_database *database, const mm_move *move,
                               const mm_target *target, mm_place body, mm_frame drift, float seconds,
                               float dt) {
    mm_playhead at = {move->clip, motion->time};
    mm_frame step = frame_add_scaled(mm_playhead_travel(database, at, seconds), drift, 1);
    float still_to_turn = motion->turn - turned_by(motion, motion->seconds);
    step.position = vec3_flat(vec3_turn(step.position, body.yaw + still_to_turn + motion->swerve));
    step.yaw += turned_by(motion, motion->seconds + dt) - turned_by(motion, motion->seconds);
    track_target(motion, target, dt);
    if (seconds > 0 && motion->time < move->warp.end && motion->time + seconds > move->warp.start)
        step = frame_add_scaled(step, correction(motion, database, move, target, body, drift, seconds), 1);
    motion->time =
        move->stage == MM_STAGE_HOLD ? mm_playhead_after(database, at, seconds).time : at.time + seconds;
    motion->seconds += dt;
    return step;
}
