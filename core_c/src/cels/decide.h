/* What the clock needs of the walk. */
#ifndef MM_CELS_DECIDE_H
#define MM_CELS_DECIDE_H

#include "mm/cels/cels.h"

/* Walks from the root to a cel. Leaves the clock alone. */
void mm_cel_decide(mm_cel_state *state);

/* Whether the game has changed a driver so that the last path no longer stands. */
bool mm_cel_path_is_stale(const mm_cel_state *state);

#endif
