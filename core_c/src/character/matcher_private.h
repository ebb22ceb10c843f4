/* What the matcher shares with the code that explains it. */
#ifndef MM_MATCHER_PRIVATE_H
#define MM_MATCHER_PRIVATE_H

#include "tag_rules.h"

#define MATCHER_OWN_EXCLUSIONS (MM_BARRED_CLIPS + 4)

/* The matcher's own exclusions: finished clips, and the frames that play or have just played. Returns how
 * many. */
int32_t matcher_own_exclusions(const mm_matcher *matcher, const mm_database *database, mm_row_range *out);

/* Those that a search uses. They may be written to `buffer`. */
const float *matcher_weights(const mm_database *database, const mm_filter *filter,
                             const mm_situation *situation, float *buffer);

float matcher_playing_cost(const mm_matcher *matcher, const mm_database *database,
                           const mm_settings *settings, const tag_rules *rules, const float *weights,
                           const float *query);

#endif
