#include "mm/character/action_motion.h"

#include "mm/base/spring.h"

static const float MOST_SWERVE = MM_PI / 4 + 0.01f; /* four dodges then cover every direction with no turn */
static const float TURN_SECONDS = 0.12f, TURN_SECONDS_A_RADIAN = 0.1f;
static const float LEAST_RISE = 0.05f, LET_GO_HALFLIFE = 0.05f;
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
        mm_vec3 moved = place_offset(motion->last_target.place, target->place);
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
                           const mm_window *window, const mm_target *target, mm_place body, mm_frame drift,
                           float seconds) {
    const mm_action *action = &database->repertoire.actions[move->action];
    float left = window->span.end - motion->time,
          share = share_of_step(window->span, motion->time, motion->time + seconds);
    mm_playhead at = {move->clip, motion->time};
    mm_frame ahead = mm_playhead_travel(database, at, left);
    /* Height is made up while the clip itself rises, so that no foot floats off the floor. */
    float rising = share;
    if (share < 1 && ahead.position.y > LEAST_RISE * database->rig.leg_length)
        rising = clampf(mm_playhead_travel(database, at, seconds).position.y / ahead.position.y, 0, 1);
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
        travel = vec3_add(travel, vec3_turn(window->point, heading + ahead.yaw + error.yaw));
        mm_vec3 total = vec3_add(motion->warped.position, vec3_sub(wanted, travel));
        error.position = vec3_sub(vec3_limit(total, action->max_warp_distance), motion->warped.position);
    }
    mm_frame made = frame_scale(error, share);
    made.position.y = error.position.y * rising;
    motion->warped = frame_add_scaled(motion->warped, made, 1);
    return made;
}

/* Returns how much of a step up or down the body really makes. */
static float keep_on_floor(mm_action_motion *motion, const mm_move *move, float rise, float dt) {
    bool grips = move->window_count > 0 && move->windows[0].by_hands &&
                 (move->window_count == 1 || motion->time < move->windows[1].span.start);
    if (!grips) {
        motion->sunk *= 1 - damping_over(LET_GO_HALFLIFE, dt);
        return rise;
    }
    float before = maxf(motion->risen, 0);
    motion->risen += rise;
    motion->sunk = maxf(-motion->risen, 0);
    return maxf(motion->risen, 0) - before;
}

mm_frame mm_action_motion_step(mm_action_motion *motion, const mm_database *database, const mm_move *move,
                               const mm_target *const targets[MM_MAX_WINDOWS], mm_place body, mm_frame drift,
                               float seconds, float dt) {
    mm_playhead at = {move->clip, motion->time};
    drift.position.y = 0;
    mm_frame step = frame_add_scaled(mm_playhead_travel(database, at, seconds), drift, 1);
    float still_to_turn = motion->turn - turned_by(motion, motion->seconds);
    step.position = vec3_turn(step.position, body.yaw + still_to_turn + motion->swerve);
    step.yaw += turned_by(motion, motion->seconds + dt) - turned_by(motion, motion->seconds);
    int32_t index = 0;
    while (index + 1 < move->window_count && motion->time >= move->windows[index].span.end)
        index++;
    if (index != motion->window)
        *motion =
            (mm_action_motion){motion->time,    motion->swerve,         motion->turn,        motion->seconds,
                               .window = index, .risen = motion->risen, .sunk = motion->sunk};
    const mm_target *target = targets[index];
    mm_window window =
        target->span.end > target->span.start ? (mm_window){.span = target->span} : move->windows[index];
    track_target(motion, target, dt);
    body.y -= window.by_hands ? (double)motion->sunk : 0;
    if (seconds > 0 && motion->time < window.span.end && motion->time + seconds > window.span.start)
        step = frame_add_scaled(step,
                                correction(motion, database, move, &window, target, body, drift, seconds), 1);
    step.position.y = keep_on_floor(motion, move, step.position.y, dt);
    motion->time =
        move->stage == MM_STAGE_HOLD ? mm_playhead_after(database, at, seconds).time : at.time + seconds;
    motion->seconds += dt;
    return step;
}
