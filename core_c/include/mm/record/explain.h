/* Says why a character plays what it does. It tries every row, so it is for a debugger and not for a frame.
 */
#ifndef MM_EXPLAIN_H
#define MM_EXPLAIN_H

#include "mm/record/recorder.h"

/* What became of a pose. Those from MM_VERDICT_TAG on were not in the search at all. */
enum {
    MM_VERDICT_CHOSEN,
    MM_VERDICT_COSTLIER,
    MM_VERDICT_MARGIN,
    MM_VERDICT_LEAST_TIME,
    MM_VERDICT_INTERVAL,
    MM_VERDICT_RESTING,
    MM_VERDICT_ACTION,
    MM_VERDICT_TAG,
    MM_VERDICT_STATE,
    MM_VERDICT_RANGE,
    MM_VERDICT_ACTION_CLIP,
    MM_VERDICT_EXCLUDED,
    MM_VERDICT_BARRED,
    MM_VERDICT_NEARBY,
    MM_VERDICTS
};

/* What the matcher did. The first five are switches, and from MM_DECISION_LEAST_TIME on it did not search. */
enum {
    MM_DECISION_CHEAPER,
    MM_DECISION_AFRESH,
    MM_DECISION_CLIP_ENDED,
    MM_DECISION_NOT_ALLOWED,
    MM_DECISION_IDLE_VARIANT,
    MM_DECISION_KEPT,
    MM_DECISION_LEAST_TIME,
    MM_DECISION_INTERVAL,
    MM_DECISION_RESTING,
    MM_DECISION_ACTION
};

typedef struct mm_candidate {
    mm_playhead at;
    int32_t row; /* -1 for the continuing pose, which lies between rows */
    int32_t verdict;
    float cost, bias; /* the cost includes the bias */
} mm_candidate;

typedef struct mm_explanation {
    mm_question question;
    int32_t decision;
    bool filter_unmet;
    mm_candidate continuing;
    int32_t candidate_count;
    int32_t rows[MM_VERDICTS]; /* how many had each verdict */
} mm_explanation;

/* Explains the search of the character's last call, if it has a recorder and that call searched. Otherwise it
 * says what a search would find now, and what holds it back. `candidates` has room for two for each clip, and
 * gets, cheapest first, each clip's best pose in the search and its best outside it if that costs less. */
void mm_explain(const mm_character *character, mm_explanation *explanation, mm_candidate *candidates);

/* Writes each channel's part of a candidate's cost. */
void mm_explain_channels(const mm_question *question, const mm_candidate *candidate, float *costs);

/* Where the character wants to be in `seconds`, and where the playing clip would take it, in the world. */
mm_place mm_explain_wanted(const mm_character *character, float seconds);
mm_place mm_explain_matched(const mm_character *character, float seconds);

#endif
