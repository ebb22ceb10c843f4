/* Selects for many characters at once. Each begins by itself; then those that are due search one after
 * another while the index is in the cache; then all animate. The number of threads never changes the result.
 */
#ifndef MM_SCHEDULE_H
#define MM_SCHEDULE_H

#include "mm/base/pool.h"
#include "mm/character/character.h"

/* One character's part in a frame. Zeroes leave it out. */
typedef struct mm_slot {
    mm_character *character;
    const mm_transform *played;
    mm_selecting selecting;
    float expected_searches;
} mm_slot;

/* Takes the arguments of mm_character_select. `played` must last until the schedule has run. */
mm_slot mm_slot_begin(mm_character *character, mm_place shown, float dt, const mm_transform *played);

/* The caller owns all of it. */
typedef struct mm_schedule {
    mm_slot *slots;
    int32_t *queue; /* room for one entry a slot */
    mm_pool *pool;  /* or NULL */

    /* The most searches in a frame, apart from those that cannot wait; the rest wait their turn. 0 allows a
     * little more than the search intervals ask for, so that a crowd which all turns at once costs no more
     * than usual. */
    int32_t search_budget;

    int32_t searches; /* in the last frame */
    int32_t turn;     /* the slot that is first in line for a search */
} mm_schedule;

/* It is called for each slot as that is finished, on several threads at once. */
typedef void (*mm_slot_done)(void *context, int32_t index);

/* Finishes the selects that the first `count` slots have begun. `done` may be NULL. */
void mm_schedule_run(mm_schedule *schedule, int32_t count, mm_slot_done done, void *context);

#endif
