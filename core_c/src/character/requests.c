/* Connects the rules of actions to a character: choosing a clip, and taking the body from the matcher and
 * back. */
#include "mm/base/algebra.h"
#include "private.h"
#include "tag_rules.h"

/* What a radian between a move's direction and the one asked for costs. It outweighs any pose. */
static const float DIRECTION_COST = 1e4f;

typedef struct choice {
    int32_t move;
    float time, cost;
} choice;

/* The weights of the channels about the pose. Where the body is going says nothing of how to start a blow. */
static void pose_weights(const mm_character *character, float *weights) {
    const mm_database *database = character->database;
    const float *all = character->input.filter.weights ? character->input.filter.weights : database->weights;
    for (int32_t i = 0; i < database->channel_count; i++) {
        const mm_channel *channel = &database->channels[i];
        bool of_the_pose = mm_channel_kind_at(channel->kind)->source == MM_SOURCE_POSE && channel->time == 0;
        for (int32_t d = channel->offset; d < channel->offset + channel->size; d++)
            weights[d] = of_the_pose ? all[d] : 0;
    }
}

/* What counts against a move, apart from its pose. */
static float move_bias(const mm_character *character, const mm_move *move, mm_vec3 direction) {
    const mm_database *database = character->database;
    const mm_filter *filter = &character->input.filter;
    const mm_clip *clip = &database->clips[move->clip];
    if (clip->tags & filter->excluded || filter_excludes_row(filter, clip->first_row))
        return INFINITY;
    uint64_t asked = filter->required | filter->favoured;
    float bias = database->groups[database->row_groups[clip->first_row]].bias;
    /* A crouching character prefers its crouching attack, and a standing one does not. */
    bias += clip->tags & database->known.contexts & ~asked ? DIRECTION_COST : 0;
    bias -= clip->tags & filter->required ? DIRECTION_COST
            : clip->tags & asked          ? character->settings.favoured_bonus
                                          : 0;
    float wanted =
        vec3_length(direction) > 1e-6f ? vec3_yaw(direction) - character->state.movement.real_yaw : 0;
    return bias + DIRECTION_COST * fabsf(wrap_angle(wanted - move->direction));
}

static choice choose_move(const mm_character *character, int32_t action, mm_vec3 direction) {
    const mm_database *database = character->database;
    float query[MM_MAX_DIMENSIONS], weights[MM_MAX_DIMENSIONS];
    character_query(character, (mm_goal){0}, NULL, query);
    pose_weights(character, weights);
    choice best = {-1, 0, INFINITY};
    for (int32_t i = 0; i < database->repertoire.move_count; i++) {
        const mm_move *move = &database->repertoire.moves[i];
        if (move->action != action || !move->opens)
            continue;
        float bias = move_bias(character, move, direction);
        int32_t last = mm_playhead_row(database, (mm_playhead){move->clip, move->entry.end});
        for (int32_t row = mm_playhead_row(database, (mm_playhead){move->clip, move->entry.start});
             row <= last; row++) {
            const float *features = database->features + (size_t)row * (size_t)database->dimensions;
            float cost = bias + mm_row_cost(features, query, weights, database->dimensions);
            if (cost < best.cost)
                best = (choice){
                    i, clampf(mm_row_playhead(database, row).time, move->entry.start, move->entry.end), cost};
        }
    }
    return best;
}

/* Brings the matcher into line with the body's track, which had begun `moves_before` moves and has since
 * played for `elapsed` seconds. */
static void follow_track(mm_character *character, uint32_t moves_before, bool was_playing, float elapsed) {
    mm_character_state *state = &character->state;
    const mm_track *track = &state->actions.tracks[0];
    if (track->moves_begun != moves_before) {
        const mm_move *move = &character->database->repertoire.moves[track->move];
        mm_playhead from = state->matcher.at;
        mm_matcher_switch(&state->matcher, (mm_playhead){track->at.clip, maxf(track->at.time - elapsed, 0)});
        character_switched(character, from);
        float begun = elapsed > 0 ? move->entry.start : track->at.time;
        state->action_motion = mm_action_motion_start(move, begun, state->movement.yaw, track->direction);
        state->warp.rate = 1;
        state->warp.rate_velocity = 0;
        state->matcher.must_search = false;
    }
    if (was_playing || track->playing)
        state->matcher.at = track->at;
    if (was_playing && !track->playing) {
        state->matcher.must_search = true;
        character->input.target = (mm_target){0};
    }
}

static void start_move(mm_character *character, int32_t move, float time, mm_vec3 direction) {
    const mm_repertoire *repertoire = &character->database->repertoire;
    if (repertoire->actions[repertoire->moves[move].action].track == 0) {
        character_close_events(character, character->state.matcher.at);
        if (body_move(character))
            character->input.target = (mm_target){0};
    }
    mm_actions_start(&character->state.actions, character->database, &character->log, move, time, direction);
}

static int32_t answer(mm_character *character, int32_t action, mm_vec3 direction) {
    mm_actions *actions = &character->state.actions;
    int32_t result = mm_actions_continue(actions, character->database, &character->log, action, direction);
    if (result >= 0 ||
        (result = mm_actions_permit(actions, character->database, action)) != MM_ACTION_STARTED)
        return result;
    choice chosen = choose_move(character, action, direction);
    if (chosen.move < 0)
        return MM_ACTION_NO_CLIP;
    start_move(character, chosen.move, chosen.time, direction);
    return MM_ACTION_STARTED;
}

int32_t mm_character_play(mm_character *character, int32_t action, mm_vec3 direction) {
    mm_track before = character->state.actions.tracks[0];
    int32_t result = answer(character, action, vec3_flat(direction));
    follow_track(character, before.moves_begun, before.playing, 0);
    return result;
}

void mm_character_release(mm_character *character, int32_t action) {
    mm_actions_release(&character->state.actions, character->database, action);
}

void mm_character_cancel(mm_character *character, int32_t action) {
    mm_actions *actions = &character->state.actions;
    const mm_database *database = character->database;
    mm_track before = actions->tracks[0];
    for (int32_t i = 0; actions->busy >> i; i++)
        if (actions->tracks[i].playing &&
            (action < 0 || database->repertoire.moves[actions->tracks[i].move].action == action))
            mm_actions_cut(actions, database, &character->log, i);
    follow_track(character, before.moves_begun, before.playing, 0);
}

void mm_character_interrupt(mm_character *character) {
    mm_character_cancel(character, -1);
    character_close_events(character, character->state.matcher.at);
}

/* The move that plays a clip, preferring one that has the whole body; or -1. */
static int32_t move_of_clip(const mm_repertoire *repertoire, int32_t clip) {
    int32_t found = -1;
    for (int32_t i = repertoire->move_count - 1; i >= 0; i--)
        if (repertoire->moves[i].clip == clip &&
            (found < 0 || repertoire->actions[repertoire->moves[i].action].track == 0))
            found = i;
    return found;
}

void mm_character_force(mm_character *character, mm_playhead at) {
    mm_character_state *state = &character->state;
    mm_track before = state->actions.tracks[0];
    at = mm_playhead_after(character->database, at, 0);
    int32_t move = move_of_clip(&character->database->repertoire, at.clip);
    if (move >= 0)
        start_move(character, move, at.time, VEC3_ZERO);
    else
        mm_actions_cut(&state->actions, character->database, &character->log, 0);
    follow_track(character, before.moves_begun, before.playing, 0);
    if (move >= 0)
        return;
    mm_playhead from = state->matcher.at;
    character_close_events(character, from);
    mm_matcher_switch(&state->matcher, at);
    character_switched(character, from);
    state->matcher.must_search = false;
}

bool character_advance_actions(mm_character *character, mm_goal goal, float dt) {
    mm_character_state *state = &character->state;
    uint32_t moves_before = state->actions.tracks[0].moves_begun;
    bool was_playing = state->actions.tracks[0].playing, restless = vec3_length(goal.velocity) > 0.1f;
    mm_actions_advance(&state->actions, character->database, &character->log, dt, restless,
                       state->muted_steps);
    if (!was_playing)
        return false;
    mm_playhead untouched = mm_playhead_after(character->database, state->matcher.at, dt);
    mm_matcher_advance(&state->matcher, character->database, &(mm_situation){0}, dt, 0);
    follow_track(character, moves_before, was_playing, dt);
    /* An action that ended inside the frame is shown playing on, not stopping short. */
    if (!body_move(character) && state->actions.tracks[0].moves_begun == moves_before)
        state->matcher.at = untouched;
    return true;
}
