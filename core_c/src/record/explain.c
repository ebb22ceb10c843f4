/* No rule is restated here. Each is the matcher's own, asked again of a copy with one thing changed. */
#include "mm/record/explain.h"

#include <stdlib.h>

#include "character/matcher_private.h"
#include "character/private.h"
#include "mm/base/algebra.h"

enum { IN_SEARCH = -1 };

/* Not if a state has been restored since. */
static bool has_just_searched(const mm_character *character) {
    const mm_recorder *recorder = character->recorder;
    return recorder && recorder->last.outcome.searched &&
           recorder->question.database == character->database &&
           memcmp(&recorder->left.matcher, &character->state.matcher, sizeof(mm_matcher)) == 0;
}

static void ask_now(const mm_character *character, mm_question *question) {
    int32_t route_point = character->state.route_point;
    mm_goal goal = character_goal(character, &route_point);
    *question = (mm_question){.database = character->database,
                              .matcher = character->state.matcher,
                              .settings = character->settings,
                              .filter = character->input.filter,
                              .situation = character_situation(character, goal)};
    character_query(character, goal, NULL, question->query);
}

static mm_matcher searched(const mm_question *question, float margin) {
    mm_matcher matcher = question->matcher;
    mm_settings settings = question->settings;
    settings.improvement_margin = margin;
    mm_matcher_search(&matcher, question->database, &settings, &question->filter, &question->situation,
                      question->query, question->seconds);
    return matcher;
}

static int32_t why_it_waits(const mm_question *question) {
    mm_matcher matcher = question->matcher;
    matcher.until_search = 0;
    if (mm_matcher_due(&matcher, question->database, &question->settings, &question->filter,
                       &question->situation, 0))
        return MM_DECISION_INTERVAL;
    mm_situation situation = question->situation;
    matcher.since_switch = INFINITY;
    situation.committed = false;
    return mm_matcher_due(&matcher, question->database, &question->settings, &question->filter, &situation, 0)
               ? MM_DECISION_LEAST_TIME
               : MM_DECISION_RESTING;
}

static int32_t why_it_switched(const mm_question *question, const tag_rules *rules, const mm_matcher *after) {
    const mm_matcher *before = &question->matcher;
    if (after->picked_idle == after->at.clip && after->idle_changes != before->idle_changes)
        return MM_DECISION_IDLE_VARIANT;
    if (searched(question, INFINITY).switches == before->switches)
        return MM_DECISION_CHEAPER;
    if (before->must_search)
        return MM_DECISION_AFRESH;
    return tag_rules_allow_play(rules, question->database, mm_playhead_row(question->database, before->at))
               ? MM_DECISION_CLIP_ENDED
               : MM_DECISION_NOT_ALLOWED;
}

static int32_t group_verdict(const mm_database *database, const tag_rules *rules, const mm_group *group) {
    if (tag_rules_allow_entry(rules, group))
        return IN_SEARCH;
    mm_group tags_alone = {.tags = group->tags};
    if (tag_rules_allow_entry(rules, &tags_alone))
        return group->no_entry ? MM_VERDICT_RANGE : MM_VERDICT_STATE;
    tag_rules games = tag_rules_strict(database, rules->filter, &(mm_situation){0});
    return tag_rules_allow_entry(&games, &tags_alone) ? MM_VERDICT_STATE : MM_VERDICT_TAG;
}

/* What keeps rows out of one search. */
typedef struct gates {
    tag_rules rules;
    int32_t groups[MM_MAX_GROUPS];
    mm_row_range own[MATCHER_OWN_EXCLUSIONS], barred[MATCHER_OWN_EXCLUSIONS];
    mm_filter own_filter, barred_filter;
} gates;

static void close_gates(gates *g, const mm_question *question, const mm_matcher *after) {
    const mm_database *database = question->database;
    g->rules = tag_rules_possible(database, &question->filter, &question->situation);
    for (int32_t i = 0; i < database->group_count; i++)
        g->groups[i] = group_verdict(database, &g->rules, &database->groups[i]);
    /* The search itself bars a clip that has just ended. */
    mm_matcher matcher = question->matcher;
    memcpy(matcher.barred, after->barred, sizeof matcher.barred);
    g->own_filter = (mm_filter){.excluded_rows = g->own,
                                .excluded_row_count = matcher_own_exclusions(&matcher, database, g->own)};
    matcher.must_search = true;
    g->barred_filter =
        (mm_filter){.excluded_rows = g->barred,
                    .excluded_row_count = matcher_own_exclusions(&matcher, database, g->barred)};
}

static bool is_action_clip(const mm_database *database, int32_t clip) {
    for (int32_t i = 0; i < database->repertoire.move_count; i++)
        if (database->repertoire.moves[i].clip == clip)
            return true;
    return false;
}

static int32_t row_verdict(const gates *g, const mm_database *database, int32_t row, bool of_action) {
    int32_t verdict = g->groups[database->row_groups[row]];
    if (verdict != IN_SEARCH)
        return of_action ? MM_VERDICT_ACTION_CLIP : verdict;
    if (filter_excludes_row(g->rules.filter, row))
        return MM_VERDICT_EXCLUDED;
    if (filter_excludes_row(&g->barred_filter, row))
        return MM_VERDICT_BARRED;
    return filter_excludes_row(&g->own_filter, row) ? MM_VERDICT_NEARBY : IN_SEARCH;
}

/* For a row that was in the search, and is not what plays. */
static int32_t loser_verdict(const mm_explanation *explanation, float cost) {
    int32_t decision = explanation->decision;
    float playing = explanation->continuing.cost;
    if (decision == MM_DECISION_ACTION)
        return MM_VERDICT_ACTION;
    if (decision == MM_DECISION_IDLE_VARIANT)
        return MM_VERDICT_RESTING;
    if (decision < MM_DECISION_KEPT || !(cost < playing))
        return MM_VERDICT_COSTLIER;
    if (decision == MM_DECISION_KEPT || !(cost < playing - explanation->question.settings.improvement_margin))
        return MM_VERDICT_MARGIN;
    return decision == MM_DECISION_LEAST_TIME ? MM_VERDICT_LEAST_TIME
           : decision == MM_DECISION_INTERVAL ? MM_VERDICT_INTERVAL
                                              : MM_VERDICT_RESTING;
}

static const float *weights_of(const mm_question *question, float *buffer) {
    return matcher_weights(question->database, &question->filter, &question->situation, buffer);
}

static float bias_of(const mm_question *question, const tag_rules *rules, int32_t row) {
    const mm_database *database = question->database;
    return tag_rules_bias(rules, &question->settings, &database->groups[database->row_groups[row]]);
}

static void judge_clip(mm_explanation *explanation, const gates *g, int32_t clip, int32_t chosen_row,
                       mm_candidate *candidates) {
    const mm_question *question = &explanation->question;
    const mm_database *database = question->database;
    bool of_action = is_action_clip(database, clip);
    mm_candidate inside = {.row = -1, .verdict = MM_VERDICT_COSTLIER, .cost = INFINITY}, outside = inside;
    int32_t first = database->clips[clip].first_row;
    float buffer[MM_MAX_DIMENSIONS];
    const float *weights = weights_of(question, buffer);
    for (int32_t row = first; row < first + database->clips[clip].frame_count; row++) {
        float bias = bias_of(question, &g->rules, row);
        float cost = bias + mm_row_cost(database->features + (size_t)row * (size_t)database->dimensions,
                                        question->query, weights, database->dimensions);
        int32_t verdict = row == chosen_row ? MM_VERDICT_CHOSEN : row_verdict(g, database, row, of_action);
        verdict = verdict == IN_SEARCH ? loser_verdict(explanation, cost) : verdict;
        explanation->rows[verdict]++;
        mm_candidate *best = verdict < MM_VERDICT_TAG ? &inside : &outside;
        if (row == chosen_row || (cost < best->cost && best->verdict != MM_VERDICT_CHOSEN))
            *best = (mm_candidate){mm_row_playhead(database, row), row, verdict, cost, bias};
    }
    if (inside.row >= 0)
        candidates[explanation->candidate_count++] = inside;
    if (outside.cost < inside.cost)
        candidates[explanation->candidate_count++] = outside;
}

static int by_cost(const void *a, const void *b) {
    const mm_candidate *x = a, *y = b;
    return x->cost < y->cost ? -1 : x->cost > y->cost ? 1 : x->row - y->row;
}

void mm_explain(const mm_character *character, mm_explanation *explanation, mm_candidate *candidates) {
    bool did_search = has_just_searched(character);
    mm_question *question = &explanation->question;
    memset(explanation, 0, sizeof *explanation);
    if (did_search)
        *question = character->recorder->question;
    else
        ask_now(character, question);
    const mm_database *database = question->database;
    mm_matcher after =
        did_search ? searched(question, question->settings.improvement_margin) : question->matcher;
    bool switched = after.switches != question->matcher.switches;
    float buffer[MM_MAX_DIMENSIONS];
    gates g;
    close_gates(&g, question, &after);

    explanation->filter_unmet = g.rules.filter_unmet;
    explanation->decision = switched               ? why_it_switched(question, &g.rules, &after)
                            : did_search           ? MM_DECISION_KEPT
                            : body_move(character) ? MM_DECISION_ACTION
                                                   : why_it_waits(question);
    explanation->continuing =
        (mm_candidate){.at = question->matcher.at,
                       .row = -1,
                       .verdict = switched ? MM_VERDICT_COSTLIER : MM_VERDICT_CHOSEN,
                       .cost = matcher_playing_cost(&question->matcher, database, &question->settings,
                                                    &g.rules, weights_of(question, buffer), question->query),
                       .bias = bias_of(question, &g.rules, mm_playhead_row(database, question->matcher.at))};
    int32_t chosen_row = switched ? mm_playhead_row(database, after.at) : -1;
    for (int32_t clip = 0; clip < database->clip_count; clip++)
        judge_clip(explanation, &g, clip, chosen_row, candidates);
    qsort(candidates, (size_t)explanation->candidate_count, sizeof *candidates, by_cost);
}

void mm_explain_channels(const mm_question *question, const mm_candidate *candidate, float *costs) {
    const mm_database *database = question->database;
    float between[MM_MAX_DIMENSIONS], buffer[MM_MAX_DIMENSIONS];
    const float *weights = weights_of(question, buffer);
    mm_playhead_features(database, candidate->at, between);
    const float *features = candidate->row < 0
                                ? between
                                : database->features + (size_t)candidate->row * (size_t)database->dimensions;
    for (int32_t i = 0; i < database->channel_count; i++) {
        int32_t at = database->channels[i].offset;
        costs[i] = mm_row_cost(features + at, question->query + at, weights + at, database->channels[i].size);
    }
}

mm_place mm_explain_wanted(const mm_character *character, float seconds) {
    const mm_character_state *state = &character->state;
    int32_t route_point = state->route_point;
    mm_forecast ahead =
        mm_movement_predict(&state->movement, &character->settings, character_goal(character, &route_point),
                            &character->input.route, state->route_point, state->place, seconds);
    mm_place place = place_moved(state->place, ahead.offset);
    place.yaw = ahead.yaw;
    return place;
}

mm_place mm_explain_matched(const mm_character *character, float seconds) {
    mm_frame travel = mm_playhead_travel(character->database, character->state.matcher.at, seconds);
    mm_place place = character->state.place;
    place = place_moved(place, vec3_turn(travel.position, place.yaw));
    place.yaw += travel.yaw;
    return place;
}
