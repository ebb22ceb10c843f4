/* How a character looks for another clip, and gets there. */
#include "mm/base/algebra.h"
#include "mm/character/query.h"
#include "private.h"

static const float SAME_STEP_SECONDS = 0.15f;

void character_query(const mm_character *character, mm_goal goal, const mm_transform *played, float *query) {
    const mm_character_state *state = &character->state;
    mm_transform read[MM_MAX_BONES];
    if (played) {
        copy_pose(character, read, played);
        mm_transition_apply(&state->transition, blends_of(character), bone_count(character),
                            &character->settings, read);
    }
    /* Feet are measured against the animation's own root, so a planted one is still whatever the body does.
     */
    mm_query_source source = {
        .moment = {.earlier = previous_of(character),
                   .pose = played ? read : pose_of(character),
                   .later = pose_of(character),
                   .earlier_frame = frame_scale(state->root_velocity, -state->last_seconds),
                   .seconds = state->last_seconds},
        .at = state->matcher.at,
        .settings = &character->settings,
        .movement = &state->movement,
        .trail = &state->trail,
        .goal = goal,
        .route = character->input.route,
        .route_point = state->route_point,
        .place = state->place,
        .user = character->input.user,
    };
    mm_query_build(character->database, &source, query);
}

void character_cut(mm_character *character) {
    mm_character_state *state = &character->state;
    state->transition = (mm_transition){0};
    state->root_velocity = mm_playhead_velocity(character->database, state->matcher.at);
    mm_playhead_pose(character->database, state->matcher.at, pose_of(character));
    copy_pose(character, previous_of(character), pose_of(character));
    state->last_dt = state->last_seconds = 0;
}

void character_close_events(mm_character *character, mm_playhead at) {
    if (character->state.events_open)
        mm_events_cut(&character->log, character->database, at, MM_EVENT_END);
    character->state.events_open = false;
}

/* A switch can put a foot down, or take it back to just before it came down. Either way that is one step. */
static void switch_footsteps(mm_character *character, mm_playhead from) {
    const mm_database *database = character->database;
    mm_playhead to = character->state.matcher.at;
    uint8_t before = database->contacts[mm_playhead_row(database, from)];
    uint8_t after = database->contacts[mm_playhead_row(database, to)];
    for (int32_t foot = 0; foot < database->rig.leg_count; foot++) {
        if (before >> foot & 1) {
            character->state.muted_steps[foot] = SAME_STEP_SECONDS;
        } else if (after >> foot & 1 && character->state.muted_steps[foot] == 0) {
            mm_events_add(&character->log, MM_EVENT_INSTANT, foot, to);
            character->state.muted_steps[foot] = SAME_STEP_SECONDS;
        }
    }
}

void character_switched(mm_character *character, mm_playhead from) {
    mm_character_state *state = &character->state;
    state->switched_to = state->matcher.at;
    if (!state->placed && !state->foreign_pose) {
        character_cut(character);
        return;
    }
    if (!state->foreign_pose)
        switch_footsteps(character, from);
    mm_shown shown = {previous_of(character), pose_of(character), state->last_dt, state->last_seconds,
                      state->root_velocity};
    mm_transition_start(&state->transition, blends_of(character), character->database, &character->settings,
                        &shown, state->foreign_pose ? NULL : &from, state->matcher.at);
    state->foreign_pose = false;
}

void character_search(mm_character *character, mm_goal goal, const mm_situation *situation,
                      const float *query, float seconds) {
    mm_character_state *state = &character->state;
    const mm_filter *filter = &character->input.filter;
    mm_playhead from = state->matcher.at;
    if (mm_matcher_search(&state->matcher, character->database, &character->settings, filter, situation,
                          query, seconds)) {
        character_close_events(character, from);
        character_switched(character, from);
    }
    state->searched_goal = goal;
    state->searched_tags[0] = filter->required;
    state->searched_tags[1] = filter->excluded;
    state->searched_tags[2] = filter->favoured;
}
