/* Which rows may play, and which a search may land on, given the game's filter and the character's situation.
 */
#ifndef MM_TAG_RULES_H
#define MM_TAG_RULES_H

#include "mm/character/matcher.h"

typedef struct tag_rules {
    const mm_filter *filter;
    mm_situation situation;
    uint64_t barred; /* excluded tags, and the contexts that nobody asked for */
    bool filter_unmet;
} tag_rules;

/* As asked, even if no row passes. */
tag_rules tag_rules_strict(const mm_database *database, const mm_filter *filter,
                           const mm_situation *situation);

/* Rules that some row passes: if need be the situation is dropped, then the filter, then the contexts. */
tag_rules tag_rules_possible(const mm_database *database, const mm_filter *filter,
                             const mm_situation *situation);

bool filter_excludes_row(const mm_filter *filter, int32_t row);

bool tag_rules_allow_play(const tag_rules *rules, const mm_database *database, int32_t row);
bool tag_rules_allow_entry(const tag_rules *rules, const mm_group *group);

/* What is added to the cost of a group's rows. */
float tag_rules_bias(const tag_rules *rules, const mm_settings *settings, const mm_group *group);

#endif
