/* What the clock needs of the walks. None of these touches the clock. */
#ifndef MM_CELS_DECIDE_H
#define MM_CELS_DECIDE_H

#include "walk.h"

leaf mm_cel_leaf(const mm_cel_state *state);

/* Walks from the root to a cel, once the last one has had its time. */
void mm_cel_decide(mm_cel_state *state);

/* The two halves of that. The first needs the last path; the second only its leaf. */
void mm_cel_end_anim(mm_cel_state *state, const leaf *last);
void mm_cel_walk(mm_cel_state *state, const leaf *last);

/* Whether the game has changed a driver so that the last path no longer stands. */
bool mm_cel_path_is_stale(const mm_cel_state *state);

/* If the new path leads to the same moment of the same animation, shows that and returns true. Otherwise it
 * has spoilt the path and nothing else, and mm_cel_walk must follow. */
bool mm_cel_redraw(mm_cel_state *state, const leaf *last);

#endif
