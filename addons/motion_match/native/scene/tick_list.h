/* The nodes of one kind that the ticker visits, in the order that they joined. Main thread only.
 *
 * Signal handlers add and remove nodes during a tick, so one that leaves leaves a gap, and both arrays may
 * move whenever the game's code runs. */
#ifndef TICK_LIST_H
#define TICK_LIST_H

#include "api/ticker.h"
#include "scene/scene.h"

typedef struct tick_entry {
    void *node;         /* its state, which starts with a `ticked`; NULL for a gap */
    double owed, quiet; /* for a kind that skips frames: seconds gathered, and how many may gather */
} tick_entry;

typedef struct tick_list {
    size_t scratch_size; /* bytes for each entry, for the kind's own use within a tick */
    void *scratch;
    tick_entry *entries;
    int32_t count, capacity;
    bool has_gaps;
} tick_list;

/* Does nothing in the editor, or for a node that is listed. */
void tick_list_add(tick_list *list, gd_instance *self);

/* Whether a notification may start or stop a node's ticks. */
static inline bool tick_list_heeds(int32_t what) {
    return what == ENTER_TREE || what == EXIT_TREE || what == PAUSED || what == UNPAUSED ||
           what == DISABLED || what == ENABLED;
}

/* Keeps `can_process` true to the engine's, and removes a node that leaves the tree. */
void tick_list_notify(tick_list *list, gd_instance *self, int32_t what);

/* Call it before a tick, and never during one. */
void tick_list_close_gaps(tick_list *list);

#endif
