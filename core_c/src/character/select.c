/* A character's drawn frame: it arrives, searches if that is due, and plays on. */
#include "mm/base/algebra.h"
#include "private.h"

/* A body that moves this many leg lengths further in a frame than a sprint would take it has been snapped
 * there. */
static const float SNAP = 0.4f, SPRINT = 10;

bool mm_character_will_search(const mm_character *character, float dt) {
    int32_t route_point = character->state.route_point;
    mm_situation situation = character_situation(character, character_goal(character, &route_point));
    return dt >= SHORTEST_DT && !body_move(character) &&
           mm_matcher_due(&character->state.matcher, character->database, &character->settings,
                          &character->input.filter, &situation, dt * character->state.warp.rate);
}

/* Returns how it moved, as seen from where it was. */
static mm_frame arrive(mm_character *character, mm_place shown, float dt) {
    mm_character_state *state = &character->state;
    mm_frame step = mm_place_step(state->place, shown);
    if (!state->placed ||
        vec3_length(step.position) > SNAP * character->database->rig.leg_length +
                                         maxf(SPRINT, 2 * vec3_length(character->input.goal.velocity)) * dt) {
        step = (mm_frame){0};
        state->feet = (mm_feet){0};
    }
    state->place = shown;
    mm_trail_add(&state->trail, (mm_frame){vec3_flat(step.position), step.yaw}, dt);
    return step;
}

static void advance_locomotion(mm_character *character, const mm_situation *situation, float dt,
                               float seconds) {
    mm_character_state *state = &character->state;
    const mm_database *database = character->database;
    if (!state->events_open)
        mm_events_cut(&character->log, database, state->matcher.at, MM_EVENT_BEGIN);
    state->events_open = true;
    if (character->log.capacity > 0)
        mm_events_advance(&character->log, database, state->matcher.at, seconds,
                          character_is_flying(character) ? NULL : state->muted_steps);
    mm_matcher_advance(&state->matcher, database, situation, dt, seconds);
}

static void animate(mm_character *character, float dt, float seconds) {
    mm_character_state *state = &character->state;
    const mm_database *database = character->database;
    const mm_settings *settings = &character->settings;
    mm_transition_advance(&state->transition, database, settings, dt, seconds);
    copy_pose(character, previous_of(character), pose_of(character));
    mm_transition_sample(&state->transition, database, settings, state->matcher.at, dt, pose_of(character));
    mm_transition_apply(&state->transition, blends_of(character), bone_count(character), settings,
                        pose_of(character));
    state->root_velocity = frame_add_scaled(mm_playhead_velocity(database, state->matcher.at),
                                            mm_transition_root_offset(&state->transition, settings, 0), 1);
    state->last_dt = dt;
    state->last_seconds = seconds;
}

mm_selecting mm_character_select_begin(mm_character *character, mm_place shown, float dt) {
    mm_character_state *state = &character->state;
    if (!(dt >= SHORTEST_DT) || !isfinite(shown.x + shown.y + shown.z + (double)shown.yaw))
        return (mm_selecting){0};
    mm_selecting selecting = {.dt = dt, .step = arrive(character, shown, dt)};
    selecting.goal = character_goal(character, &state->route_point);
    character_follow_body(character, selecting.goal, dt);
    selecting.acted = state->actions.busy && character_advance_actions(character, selecting.goal, dt);
    if (!selecting.acted) {
        selecting.situation = character_situation(character, selecting.goal);
        selecting.urgency =
            mm_matcher_due(&state->matcher, character->database, &character->settings,
                           &character->input.filter, &selecting.situation, dt * state->warp.rate);
    }
    return selecting;
}

void mm_character_select_query(const mm_character *character, const mm_selecting *selecting,
                               const mm_transform *played, float *query) {
    const mm_character_state *state = &character->state;
    character_query(character, selecting->goal, state->placed && !state->foreign_pose ? played : NULL, query);
}

void mm_character_select_search(mm_character *character, const mm_selecting *selecting, const float *query) {
    mm_character_state *state = &character->state;
    character_search(character, selecting->goal, &selecting->situation, query,
                     selecting->dt * state->warp.rate);
    if (character->input.coarse)
        state->matcher.until_search += character->settings.search_interval;
}

void mm_character_select_end(mm_character *character, const mm_selecting *selecting) {
    mm_character_state *state = &character->state;
    float dt = selecting->dt, seconds = selecting->acted ? dt : dt * state->warp.rate;
    if (dt == 0)
        return;
    if (!selecting->acted)
        advance_locomotion(character, &selecting->situation, dt, seconds);
    state->placed = true;
    state->air_seconds =
        character->input.airborne && !mm_character_is_climbing(character) ? state->air_seconds + dt : 0;
    /* The lead leaks away, so that a game which stops asking for moves leaves no debt. */
    state->lead = maxf(state->lead - dt, -dt) * maxf(1 - dt, 0);
    for (int32_t foot = 0; foot < character->database->rig.leg_count; foot++)
        state->muted_steps[foot] = maxf(state->muted_steps[foot] - seconds, 0);
    animate(character, dt, seconds);
    character_update_steps(character, selecting);
}

void mm_character_select(mm_character *character, mm_place shown, float dt, const mm_transform *played) {
    mm_selecting selecting = mm_character_select_begin(character, shown, dt);
    if (selecting.urgency != MM_SEARCH_NOT_DUE) {
        float query[MM_MAX_DIMENSIONS];
        mm_character_select_query(character, &selecting, played, query);
        mm_character_select_search(character, &selecting, query);
    }
    mm_character_select_end(character, &selecting);
}
