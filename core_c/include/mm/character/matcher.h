/* Decides which clip plays, and at what time. A frame is: mm_matcher_due, mm_matcher_search if it was,
 * then mm_matcher_advance. */
#ifndef MM_MATCHER_H
#define MM_MATCHER_H

#include "mm/base/settings.h"
#include "mm/database/database.h"

#define MM_MAX_EXCLUDED 512
#define MM_BARRED_CLIPS 8

/* What the game allows. Tags are bits of the database's list. Zeroed, it allows all but the contexts. */
typedef struct mm_filter {
    uint64_t required, excluded, favoured;
    const mm_row_range *excluded_rows; /* whole clips */
    int32_t excluded_row_count;        /* at most MM_MAX_EXCLUDED */
    const float *weights;              /* in place of the database's, or NULL */
} mm_filter;

/* What the character is doing, which the state rules look at. Zeroed, no rule applies. */
typedef struct mm_situation {
    uint64_t closed;  /* a search lands on none of these tags */
    uint64_t shunned; /* none of these plays */
    uint64_t opened;  /* contexts that a search may land on, though the game has not asked for them */
    uint64_t enter;   /* if set, a search lands on one of these */
    uint64_t stay;    /* if set, what plays must carry one of these */
    bool resting;     /* it stands, and is asked to stand */
    bool input_moved; /* so the search should not wait for its interval */
    bool steady;      /* it has long gone the same way, so a loop suits it better than a passing stretch */
    bool committed;   /* it searches only if it must */
    float emphasis;   /* what is added to 1, to multiply the weights of how far and how fast it travels */
} mm_situation;

typedef struct mm_barred_clip {
    int32_t clip;
    float seconds;
} mm_barred_clip;

typedef struct mm_matcher {
    mm_playhead at;
    float cost;        /* of what played after the last search */
    uint32_t switches; /* counts up */
    bool filter_unmet; /* no pose passes the filter, so it is being ignored */
    bool must_search;  /* set it to have the next frame search, and take the best whatever plays */
    float until_search, since_switch, rested_seconds;
    mm_barred_clip barred[MM_BARRED_CLIPS];
    mm_playhead left;                  /* by the last switch */
    int32_t footfalls;                 /* since then */
    int32_t picked_idle, earlier_idle; /* the last variant, and the clip that it replaced */
    uint32_t idle_changes;
} mm_matcher;

/* As after a teleport: nothing is barred, and the next frame searches afresh. */
void mm_matcher_reset(mm_matcher *matcher);

enum { MM_SEARCH_NOT_DUE, MM_SEARCH_DUE, MM_SEARCH_FORCED };

/* Whether to search before playing `seconds` more of the clip. It is forced if what plays cannot go on. */
int32_t mm_matcher_due(const mm_matcher *matcher, const mm_database *database, const mm_settings *settings,
                       const mm_filter *filter, const mm_situation *situation, float seconds);

/* Returns whether it switched. */
bool mm_matcher_search(mm_matcher *matcher, const mm_database *database, const mm_settings *settings,
                       const mm_filter *filter, const mm_situation *situation, const float *query,
                       float seconds);

/* Goes to a moment, as a search would have. */
void mm_matcher_switch(mm_matcher *matcher, mm_playhead to);

/* dt seconds pass, in which `seconds` of the clip play. */
void mm_matcher_advance(mm_matcher *matcher, const mm_database *database, const mm_situation *situation,
                        float dt, float seconds);

#endif
