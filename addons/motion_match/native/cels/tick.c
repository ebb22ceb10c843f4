/* Visits the cel nodes whose time has come. */
#include "cels/cels.h"
#include "mm/base/prefetch.h"

enum { LOOKAHEAD = 2, OBJECT_BYTES = 256, SPRITE_BYTES = 1408 };

/* In three stages, because each tells where the next lies. */
static inline __attribute__((always_inline)) void fetch_ahead(const int32_t *places) {
    const tick_entry *entries = cel_nodes.entries;
    const cel_node *nearer = entries[places[2 * LOOKAHEAD]].node, *next = entries[places[LOOKAHEAD]].node;
    prefetch(entries[places[3 * LOOKAHEAD]].node, sizeof(cel_node));
    if (nearer)
        prefetch(nearer->state, sizeof(mm_cel_state));
    const mm_cel_state *state = next ? next->state : NULL;
    if (!state)
        return;
    prefetch(state->drivers, (size_t)state->graph->driver_count * sizeof *state->drivers);
    __builtin_prefetch(state->path + state->path_length - 1);
    prefetch(next->object, OBJECT_BYTES);
    prefetch(next->sprite.last_seen, SPRITE_BYTES);
}

static void visit(int32_t place) {
    cel_node *node = cel_nodes.entries[place].node;
    if (node && node->lent) {
        node->lent = node->tick.instance->loan_count > 0;
        gd_notice_edits(node->tick.instance);
        node = cel_nodes.entries[place].node;
    }
    if (!node)
        return;
    double owed = cel_nodes.entries[place].owed;
    cel_nodes.entries[place].owed = 0;
    if (cel_node_is_playing(node) && mm_cel_tick(node->state, owed * node->speed_scale))
        cel_node_publish(node);
    tick_entry *entry = &cel_nodes.entries[place];
    if (entry->node && node->lent)
        entry->quiet = 0;
    else if (entry->node)
        entry->quiet =
            cel_node_is_playing(node) ? mm_cel_quiet_time(node->state) / node->speed_scale : HUGE_VAL;
}

void cel_nodes_tick(double dt) {
    tick_list_close_gaps(&cel_nodes);
    tick_entry *entries = cel_nodes.entries;
    int32_t *due = cel_nodes.scratch, due_count = 0;
    for (int32_t i = 0, count = cel_nodes.count; i < count; i++) {
        entries[i].owed += dt;
        due[due_count] = i;
        due_count += entries[i].owed >= entries[i].quiet;
    }
    for (int32_t i = 0; i < due_count; i++) {
        due = cel_nodes.scratch;
        if (i + 3 * LOOKAHEAD < due_count)
            fetch_ahead(due + i);
        visit(due[i]);
    }
}
