#include "mm/character/matcher.h"

#include <string.h>

#include "matcher_private.h"
#include "mm/base/algebra.h"
#include "mm/base/random.h"

/* A jump to this near the playing frame, in seconds, would only stutter. */
static const float NEARBY = 0.25f;
/* In a clip that does not loop, what has played this lately is not gone back to, or a fragment would repeat.
 */
static const float LATELY = 0.6f;

void mm_matcher_reset(mm_matcher *matcher) {
    *matcher = (mm_matcher){.at = matcher->at,
                            .left = {matcher->at.clip, 0},
                            .switches = matcher->switches,
                            .must_search = true,
                            .picked_idle = -1,
                            .earlier_idle = -1};
}

static const mm_group *playing_group(const mm_matcher *matcher, const mm_database *database) {
    return &database->groups[database->row_groups[mm_playhead_row(database, matcher->at)]];
}

static bool reaches_end(const mm_matcher *matcher, const mm_database *database, float seconds) {
    return matcher->at.time + seconds > database->clips[matcher->at.clip].duration;
}

static bool finishes(const mm_matcher *matcher, const mm_database *database, float seconds) {
    return !database->clips[matcher->at.clip].loop && reaches_end(matcher, database, seconds);
}

/* Standing still, any other standing pose is about as good, and hopping between them would be flicker. */
static bool is_settled(const mm_matcher *matcher, const mm_database *database,
                       const mm_situation *situation) {
    return situation->resting &&
           playing_group(matcher, database)->tags & (database->known.idle | database->known.land);
}

static bool wants_other_idle(const mm_matcher *matcher, const mm_database *database,
                             const mm_settings *settings, float seconds) {
    if (settings->idle_variant_interval <= 0 || !reaches_end(matcher, database, seconds) ||
        !(database->clips[matcher->at.clip].tags & database->known.idle))
        return false;
    float patience = 1 + random_fraction(settings->seed, 2 * matcher->idle_changes);
    return matcher->rested_seconds >= settings->idle_variant_interval * patience;
}

int32_t mm_matcher_due(const mm_matcher *matcher, const mm_database *database, const mm_settings *settings,
                       const mm_filter *filter, const mm_situation *situation, float seconds) {
    if (matcher->must_search || finishes(matcher, database, seconds))
        return MM_SEARCH_FORCED;
    int32_t row = mm_playhead_row(database, matcher->at);
    tag_rules rules = tag_rules_strict(database, filter, situation);
    if (!tag_rules_allow_play(&rules, database, row)) {
        rules = tag_rules_possible(database, filter, situation);
        if (!tag_rules_allow_play(&rules, database, row) || rules.filter_unmet != matcher->filter_unmet)
            return MM_SEARCH_FORCED;
    }
    if (is_settled(matcher, database, situation) && !situation->input_moved)
        return wants_other_idle(matcher, database, settings, seconds) ? MM_SEARCH_FORCED : MM_SEARCH_NOT_DUE;
    bool due = !situation->committed && matcher->since_switch >= settings->min_switch_interval &&
               (matcher->until_search <= 0 || situation->input_moved);
    return due ? MM_SEARCH_DUE : MM_SEARCH_NOT_DUE;
}

void mm_matcher_switch(mm_matcher *matcher, mm_playhead to) {
    matcher->left = matcher->at;
    matcher->at = to;
    matcher->footfalls = 0;
    matcher->since_switch = 0;
    matcher->switches++;
}

static bool is_idle_variant(const mm_matcher *matcher, const mm_database *database, const tag_rules *rules,
                            int32_t clip, int32_t avoided) {
    int32_t row = database->clips[clip].first_row;
    return clip != matcher->at.clip && clip != avoided && database->clips[clip].tags & database->known.idle &&
           tag_rules_allow_entry(rules, &database->groups[database->row_groups[row]]) &&
           tag_rules_allow_play(rules, database, row);
}

/* Another idle clip, and not the one before this unless there is no third. -1 if there is none. */
static int32_t pick_idle(const mm_matcher *matcher, const mm_database *database, const mm_settings *settings,
                         const tag_rules *rules, int32_t avoided) {
    int32_t count = 0;
    for (int32_t clip = 0; clip < database->clip_count; clip++)
        count += is_idle_variant(matcher, database, rules, clip, avoided);
    int32_t chosen = (int32_t)(random_fraction(settings->seed, 2 * matcher->idle_changes + 1) * (float)count);
    for (int32_t clip = 0; clip < database->clip_count; clip++)
        if (is_idle_variant(matcher, database, rules, clip, avoided) && chosen-- == 0)
            return clip;
    return avoided >= 0 ? pick_idle(matcher, database, settings, rules, -1) : -1;
}

static bool vary_idle(mm_matcher *matcher, const mm_database *database, const mm_settings *settings,
                      const tag_rules *rules) {
    /* A variant that does not loop has already gone back to the plain idle, and is the one to avoid. */
    int32_t avoided = matcher->at.clip == matcher->picked_idle ? matcher->earlier_idle : matcher->picked_idle;
    int32_t clip = pick_idle(matcher, database, settings, rules, avoided);
    matcher->rested_seconds = 0;
    matcher->idle_changes++;
    if (clip >= 0) {
        matcher->earlier_idle = matcher->at.clip;
        matcher->picked_idle = clip;
        mm_matcher_switch(matcher, (mm_playhead){clip, 0});
    }
    return clip >= 0;
}

static void bar_playing_clip(mm_matcher *matcher, float seconds) {
    mm_barred_clip *soonest = matcher->barred;
    for (int32_t i = 1; i < MM_BARRED_CLIPS; i++)
        if (matcher->barred[i].seconds < soonest->seconds)
            soonest = &matcher->barred[i];
    *soonest = (mm_barred_clip){matcher->at.clip, seconds};
}

static mm_row_range rows_within(const mm_clip *clip, int32_t begin, int32_t end) {
    int32_t first = clip->first_row, past = first + clip->frame_count;
    return (mm_row_range){begin < first  ? first
                          : begin > past ? past
                                         : begin,
                          end > past    ? past
                          : end < first ? first
                                        : end};
}

static bool rows_just_before(const mm_database *database, mm_playhead at, mm_row_range *out) {
    *out = (mm_row_range){mm_playhead_row(database, (mm_playhead){at.clip, at.time - LATELY}),
                          mm_playhead_row(database, at)};
    return !database->clips[at.clip].loop && out->begin < out->end;
}

const float *matcher_weights(const mm_database *database, const mm_filter *filter,
                             const mm_situation *situation, float *buffer) {
    const float *weights = filter->weights ? filter->weights : database->weights;
    if (situation->emphasis == 0)
        return weights;
    for (int32_t i = 0; i < database->channel_count; i++) {
        const mm_channel *channel = &database->channels[i];
        int32_t scale = mm_channel_kind_at(channel->kind)->scale;
        float factor = scale == MM_SCALE_SPEED || scale == MM_SCALE_DISTANCE ? 1 + situation->emphasis : 1;
        for (int32_t d = channel->offset; d < channel->offset + channel->size; d++)
            buffer[d] = weights[d] * factor;
    }
    return buffer;
}

int32_t matcher_own_exclusions(const mm_matcher *matcher, const mm_database *database, mm_row_range *out) {
    int32_t count = 0;
    for (int32_t i = 0; i < MM_BARRED_CLIPS; i++)
        if (matcher->barred[i].seconds > 0)
            out[count++] = rows_within(&database->clips[matcher->barred[i].clip], 0, database->row_count);
    if (matcher->must_search)
        return count;
    const mm_clip *clip = &database->clips[matcher->at.clip];
    int32_t row = mm_playhead_row(database, matcher->at), cycle = clip->frame_count - 1;
    int32_t reach = (int32_t)(minf(NEARBY / clip->duration, 0.25f) * (float)cycle);
    for (int32_t lap = -clip->loop; lap <= clip->loop; lap++) {
        out[count] = rows_within(clip, row + lap * cycle - reach, row + lap * cycle + reach + 1);
        count += out[count].begin < out[count].end;
    }
    count += rows_just_before(database, matcher->at, out + count);
    if (matcher->since_switch < LATELY)
        count += rows_just_before(database, matcher->left, out + count);
    return count;
}

/* With no bound something has to be found, so the matcher's own exclusions give way if they leave nothing. */
static mm_match find_best(const mm_matcher *matcher, const mm_database *database, const mm_settings *settings,
                          const tag_rules *rules, const float *weights, const float *query, float bound) {
    float group_costs[MM_MAX_GROUPS];
    for (int32_t i = 0; i < database->group_count; i++) {
        const mm_group *group = &database->groups[i];
        group_costs[i] =
            tag_rules_allow_entry(rules, group) ? tag_rules_bias(rules, settings, group) : INFINITY;
    }
    mm_row_range excluded[MM_MAX_EXCLUDED + MATCHER_OWN_EXCLUSIONS];
    int32_t games = rules->filter->excluded_row_count;
    if (games > 0)
        memcpy(excluded, rules->filter->excluded_rows, (size_t)games * sizeof *excluded);
    mm_search_options options = {.weights = weights == database->weights ? NULL : weights,
                                 .group_costs = group_costs,
                                 .excluded = excluded};
    options.excluded_count = games + matcher_own_exclusions(matcher, database, excluded + games);
    mm_match best = mm_index_search(database->index, query, bound, &options);
    if (best.row >= 0 || !isinf(bound))
        return best;
    options.excluded_count = games;
    return mm_index_search(database->index, query, bound, &options);
}

float matcher_playing_cost(const mm_matcher *matcher, const mm_database *database,
                           const mm_settings *settings, const tag_rules *rules, const float *weights,
                           const float *query) {
    float features[MM_MAX_DIMENSIONS];
    mm_playhead_features(database, matcher->at, features);
    return mm_row_cost(features, query, weights, database->dimensions) +
           tag_rules_bias(rules, settings, playing_group(matcher, database));
}

bool mm_matcher_search(mm_matcher *matcher, const mm_database *database, const mm_settings *settings,
                       const mm_filter *filter, const mm_situation *situation, const float *query,
                       float seconds) {
    tag_rules rules = tag_rules_possible(database, filter, situation);
    bool settled = is_settled(matcher, database, situation);
    matcher->filter_unmet = rules.filter_unmet;
    /* Keeping the remainder holds the rate of searches steady at any frame rate. */
    matcher->until_search =
        settings->search_interval + clampf(matcher->until_search, -settings->search_interval / 2, 0);
    if (settled && !matcher->must_search && wants_other_idle(matcher, database, settings, seconds) &&
        vary_idle(matcher, database, settings, &rules))
        return true;

    bool finished = !matcher->must_search && finishes(matcher, database, seconds);
    /* If the only idle were barred, a standing character would have to walk. */
    if (finished && !settled)
        bar_playing_clip(matcher, settings->finished_clip_bar);
    bool may_continue = !matcher->must_search && !finished &&
                        tag_rules_allow_play(&rules, database, mm_playhead_row(database, matcher->at));
    float buffer[MM_MAX_DIMENSIONS];
    const float *weights = matcher_weights(database, filter, situation, buffer);
    matcher->cost = matcher_playing_cost(matcher, database, settings, &rules, weights, query);
    float bound = may_continue ? matcher->cost - settings->improvement_margin : INFINITY;
    mm_match best = find_best(matcher, database, settings, &rules, weights, query, bound);
    matcher->must_search = false;
    if (best.row < 0)
        return false;
    matcher->cost = best.cost;
    mm_matcher_switch(matcher, mm_row_playhead(database, best.row));
    return true;
}

void mm_matcher_advance(mm_matcher *matcher, const mm_database *database, const mm_situation *situation,
                        float dt, float seconds) {
    uint8_t lifted = (uint8_t)~database->contacts[mm_playhead_row(database, matcher->at)];
    matcher->at = mm_playhead_after(database, matcher->at, seconds);
    if (matcher->footfalls <= MM_MAX_LEGS)
        matcher->footfalls +=
            __builtin_popcount(lifted & database->contacts[mm_playhead_row(database, matcher->at)]);
    matcher->until_search = maxf(matcher->until_search - dt, -1);
    matcher->since_switch += dt;
    matcher->rested_seconds = situation->resting ? matcher->rested_seconds + dt : 0;
    for (int32_t i = 0; i < MM_BARRED_CLIPS; i++)
        matcher->barred[i].seconds = maxf(matcher->barred[i].seconds - dt, 0);
}
