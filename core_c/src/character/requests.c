/* Connects the rules of actions to a character: choosing a clip, and taking the body from the matcher and
 * back. */
#include "mm/base/algebra.h"
#include "mm/pose/pose.h"
#include "private.h"
#include "tag_rules.h"

/* What a radian between a move's direction and the one asked for costs. It outweighs any pose. */
static const float DIRECTION_COST = 1e4f;
static const float PARTING_SECONDS = 0.15f;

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

float mm_character_entry_cost(const mm_character *character, mm_playhead at) {
    const mm_database *database = character->database;
    float query[MM_MAX_DIMENSIONS], weights[MM_MAX_DIMENSIONS];
    character_query(character, (mm_goal){0}, NULL, query);
    pose_weights(character, weights);
    size_t row = (size_t)mm_playhead_row(database, at);
    return mm_row_cost(database->features + row * (size_t)database->dimensions, query, weights,
                       database->dimensions);
}

int32_t mm_character_fit_move(const mm_character *character, int32_t action, const mm_transform *pose,
                              mm_frame *fit) {
    const mm_database *database = character->database;
    int32_t best = -1;
    float least = INFINITY;
    for (int32_t i = 0; i < database->repertoire.move_count; i++) {
        const mm_move *move = &database->repertoire.moves[i];
        if (move->action != action || !move->opens || move_bias(character, move, VEC3_ZERO) == INFINITY)
            continue;
        mm_transform first[MM_MAX_BONES];
        mm_frame own;
        mm_playhead_pose(database, (mm_playhead){move->clip, move->entry.start}, first);
        float misfit = mm_pose_fit(&database->rig, first, pose, &own);
        if (misfit < least)
            least = misfit, best = i, *fit = own;
    }
    return best;
}

static choice choose_move(const mm_character *character, int32_t action, mm_vec3 direction) {
    const mm_database *database = character->database;
    /* The features of a body that a ragdoll has left lying say little. */
    if (character->state.foreign_pose && mm_pose_lies(&database->rig, pose_of(character))) {
        mm_frame fit;
        int32_t move = mm_character_fit_move(character, action, pose_of(character), &fit);
        return (choice){move, move < 0 ? 0 : database->repertoire.moves[move].entry.start, 0};
    }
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
        clear_targets(character);
    }
}

static void start_move(mm_character *character, int32_t move, float time, mm_vec3 direction) {
    const mm_repertoire *repertoire = &character->database->repertoire;
    if (repertoire->actions[repertoire->moves[move].action].track == 0) {
        character_close_events(character, character->state.matcher.at);
        if (body_move(character))
            clear_targets(character);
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

int32_t mm_character_play_move(mm_character *character, int32_t action, int32_t number, float time) {
    mm_track before = character->state.actions.tracks[0];
    const mm_database *database = character->database;
    int32_t move = 0;
    while (move < database->repertoire.move_count &&
           (database->repertoire.moves[move].action != action || number-- != 0))
        move++;
    if (move == database->repertoire.move_count)
        return MM_ACTION_NO_CLIP;
    const mm_move *it = &database->repertoire.moves[move];
    int32_t result = mm_actions_permit(&character->state.actions, database, it->action);
    if (result == MM_ACTION_STARTED)
        start_move(character, move, mm_playhead_after(database, (mm_playhead){it->clip, 0}, time).time,
                   VEC3_ZERO);
    follow_track(character, before.moves_begun, before.playing, 0);
    return result;
}

bool mm_character_is_climbing(const mm_character *character) {
    const mm_move *move = body_move(character);
    return move && move->climbs;
}

bool mm_character_lost_partner(const mm_character *character, int32_t move, const mm_character *other,
                               int32_t other_move) {
    const mm_track *own = &character->state.actions.tracks[0], *theirs = &other->state.actions.tracks[0];
    const mm_repertoire *repertoire = &other->database->repertoire;
    return own->playing && own->move == move && !(theirs->playing && theirs->move == other_move) &&
           other_move < repertoire->move_count &&
           own->at.time < repertoire->moves[other_move].protect.end - PARTING_SECONDS;
}

void mm_character_release(mm_character *character, int32_t action) {
    mm_actions_release(&character->state.actions, character->database, action);
}

void mm_character_cancel(mm_character *character, int32_t action) {
    mm_actions *actions = &character->state.actions;
    const mm_database *database = character->database;
    mm_track before = actions->tracks[0];
    for (int32_t i = 0; actions->busy >> i; i++) {
        if (action < 0 || actions->tracks[i].suspended == action + 1)
            actions->tracks[i].suspended = 0;
        if (actions->tracks[i].playing &&
            (action < 0 || database->repertoire.moves[actions->tracks[i].move].action == action))
            mm_actions_cut(actions, database, &character->log, i);
    }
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
    if (!was_playing && state->actions.tracks[0].playing) { /* A hold has resumed. */
        character_close_events(character, state->matcher.at);
        follow_track(character, moves_before, false, 0);
    }
    if (!was_playing)
        return body_move(character) != NULL;
    mm_playhead untouched = mm_playhead_after(character->database, state->matcher.at, dt);
    mm_matcher_advance(&state->matcher, character->database, &(mm_situation){0}, dt, 0);
    follow_track(character, moves_before, was_playing, dt);
    /* An action that ended inside the frame is shown playing on, not stopping short. */
    if (!body_move(character) && state->actions.tracks[0].moves_begun == moves_before)
        state->matcher.at = untouched;
    return true;
}
