/* A character's physics step. */
#include "mm/base/algebra.h"
#include "private.h"

static const float MOST_LEAD = 0.1f;
static const float TIGHT_SECONDS = 0.08f;
static const float LOST = 5;         /* leg lengths */
static const float MOST_PULL = 2.5f; /* times gravity */

/* How the blended, warped animation moves its root in the next dt seconds. */
static mm_frame root_step(const mm_character *character, float dt) {
    const mm_character_state *state = &character->state;
    const mm_clip *clip = &character->database->clips[state->matcher.at.clip];
    float seconds = dt * state->warp.rate;
    /* The next select will leave a clip that ends, and that frame must still travel. */
    float played = clip->loop ? seconds : minf(seconds, clip->duration - state->matcher.at.time);
    /* After a change of database or a hand-over, the playhead means nothing until the next search. */
    if (state->foreign_pose)
        played = 0;
    mm_frame step = mm_playhead_travel(character->database, state->matcher.at, played);
    step = frame_add_scaled(step, mm_transition_root_offset(&state->transition, &character->settings, dt / 2),
                            played);
    step = frame_add_scaled(step, state->root_velocity, seconds - played);
    return (mm_frame){mm_warp_step(&state->warp, step.position), step.yaw};
}

static void move_by_action(mm_character *character, const mm_move *move, float dt) {
    mm_character_state *state = &character->state;
    mm_place body = character->input.has_body ? character->input.body : state->place;
    body.yaw = state->movement.yaw;
    /* Physics and drawing tick apart, so the step runs up to where the clip will be when this step is drawn.
     */
    float owed = state->matcher.at.time + state->lead + dt - state->action_motion.time;
    float seconds = move->stage == MM_STAGE_HOLD ? dt : clampf(owed, 0, dt + MOST_LEAD);
    mm_frame drift = frame_scale(
        mm_transition_root_offset(&state->transition, &character->settings, state->lead + dt / 2), dt);
    const mm_target *targets[MM_MAX_WINDOWS] = {&character->input.target};
    for (int32_t i = 1; i < MM_MAX_WINDOWS; i++)
        targets[i] = &character->input.later_targets[i - 1];
    mm_movement_drive(&state->movement,
                      mm_action_motion_step(&state->action_motion, character->database, move, targets, body,
                                            drift, seconds, dt),
                      dt);
}

static void move_by_input(mm_character *character, float dt) {
    mm_settings settings = character->settings;
    /* A fall, or an action with no root motion, does not travel as the body does. */
    if (character_is_flying(character) || body_move(character))
        settings.movement = MM_MOVEMENT_CONTROLLER;
    mm_frame step = settings.movement == MM_MOVEMENT_CONTROLLER ? (mm_frame){0} : root_step(character, dt);
    mm_movement_step(&character->state.movement, &settings,
                     character_goal(character, &character->state.route_point), step, dt);
}

/* Another player's character goes up and down as its positions do, and jumps to one that is far off. */
static void follow(mm_character *character, float dt) {
    mm_movement *movement = &character->state.movement;
    mm_place body = character->input.has_body ? character->input.body : character->state.place;
    mm_vec3 off = place_offset(body, movement->follow.target);
    if (vec3_length(off) >
        LOST * character->database->rig.leg_length + vec3_length(movement->real_velocity)) {
        movement->follow = (mm_follow){.follows = true,
                                       .target = movement->follow.target,
                                       .guide = movement->follow.target,
                                       .interval = movement->follow.interval};
        movement->velocity = vec3_scale(off, 1 / dt);
        return;
    }
    mm_follow_advance(&movement->follow, dt);
    off = place_offset(body, movement->follow.guide);
    /* An action has been bent in ways that are not known here, so it is kept to the positions. Word of it
     * comes late, and the way that is owed by then is made up with no jerk. Braking is free, or it would
     * overshoot. */
    if (body_move(character))
        movement->velocity = movement->steering.velocity = vec3_limit(
            vec3_flat(vec3_add_scaled(movement->follow.velocity, off, 1 / maxf(TIGHT_SECONDS, dt))),
            vec3_length(vec3_flat(movement->real_velocity)) +
                MOST_PULL * mm_rig_gravity(&character->database->rig) * dt);
    movement->velocity.y = off.y / dt;
}

void mm_character_move(mm_character *character, float dt) {
    if (!(dt >= SHORTEST_DT))
        return;
    const mm_move *move = body_move(character);
    if (move && character->database->repertoire.actions[move->action].root_motion &&
        !character->state.movement.follow.follows)
        move_by_action(character, move, dt);
    else
        move_by_input(character, dt);
    if (character->state.movement.follow.follows)
        follow(character, dt);
    character->state.lead = minf(character->state.lead + dt, maxf(MOST_LEAD, dt));
}

void mm_character_observe(mm_character *character, mm_vec3 velocity, float yaw, float dt) {
    if (dt >= SHORTEST_DT)
        mm_movement_observe(&character->state.movement, &character->settings,
                            character_goal(character, &character->state.route_point), velocity, yaw, dt);
}

mm_place mm_character_move_freely(mm_character *character, float dt) {
    const mm_movement *movement = &character->state.movement;
    mm_character_move(character, dt);
    mm_character_observe(character, movement->velocity, movement->yaw, dt);
    mm_place shown = place_moved(character->state.place, vec3_scale(movement->velocity, dt));
    shown.yaw = movement->yaw;
    return shown;
}
