#include "tag_rules.h"

static const float PASSING_COST =
    6; /* enough to bring a steady stick to a loop, across the switch and its bias */

tag_rules tag_rules_strict(const mm_database *database, const mm_filter *filter,
                           const mm_situation *situation) {
    uint64_t opened =
        filter->required | filter->favoured | situation->opened | situation->enter | situation->stay;
    uint64_t barred =
        filter->excluded | (database->known.contexts & ~opened) | (situation->shunned & ~filter->required);
    return (tag_rules){filter, *situation, barred, false};
}

static bool passes(const tag_rules *rules, uint64_t tags, uint64_t one_of) {
    return (tags & rules->filter->required) == rules->filter->required && !(tags & rules->barred) &&
           (!one_of || tags & one_of);
}

bool filter_excludes_row(const mm_filter *filter, int32_t row) {
    for (int32_t i = 0; i < filter->excluded_row_count; i++)
        if (row >= filter->excluded_rows[i].begin && row < filter->excluded_rows[i].end)
            return true;
    return false;
}

bool tag_rules_allow_play(const tag_rules *rules, const mm_database *database, int32_t row) {
    /* A landing is entered only on touching down, and then plays out. */
    uint64_t finishing =
        database->known.land & ~rules->filter->excluded & ~rules->filter->required & ~rules->situation.stay;
    uint64_t tags = database->groups[database->row_groups[row]].tags & ~finishing;
    return passes(rules, tags, rules->situation.stay) && !filter_excludes_row(rules->filter, row);
}

bool tag_rules_allow_entry(const tag_rules *rules, const mm_group *group) {
    uint64_t closed = rules->situation.closed & ~rules->filter->required;
    return !group->no_entry && !(group->no_rest && rules->situation.resting) && !(group->tags & closed) &&
           passes(rules, group->tags, rules->situation.enter);
}

float tag_rules_bias(const tag_rules *rules, const mm_settings *settings, const mm_group *group) {
    float passing = rules->situation.steady && !group->loops ? PASSING_COST : 0;
    return group->bias + passing - (group->tags & rules->filter->favoured ? settings->favoured_bonus : 0);
}

static bool is_possible(const tag_rules *rules, const mm_database *database) {
    const mm_filter *filter = rules->filter;
    for (int32_t i = 0; i < database->entry_count; i++) {
        mm_entry entry = database->entries[i];
        if (tag_rules_allow_entry(rules, &database->groups[entry.group]) &&
            !filter_excludes_row(filter, entry.row))
            return true;
    }
    return false;
}

tag_rules tag_rules_possible(const mm_database *database, const mm_filter *filter,
                             const mm_situation *situation) {
    static const mm_filter no_filter;
    static const mm_situation no_situation;
    tag_rules rules = tag_rules_strict(database, filter, situation);
    if (is_possible(&rules, database))
        return rules;
    rules = tag_rules_strict(database, filter, &no_situation);
    if (is_possible(&rules, database))
        return rules;
    rules = tag_rules_strict(database, &no_filter, situation);
    if (!is_possible(&rules, database))
        rules = tag_rules_strict(database, &no_filter, &no_situation);
    if (!is_possible(&rules, database))
        rules.barred = 0;
    rules.filter_unmet = filter->required || filter->excluded || filter->excluded_row_count;
    return rules;
}
