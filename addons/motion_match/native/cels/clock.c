/* A crowd of cel nodes does not fit in the cache, and most of it has nothing to do in any one frame. So time
 * gathers in the list's entries, and a node is told of it when its cel runs out or something disturbs it. */
#include "cels/cels.h"

tick_list cel_nodes = {.scratch_size = sizeof(int32_t)};

void cel_clock_settle(cel_node *node) {
    if (!node->tick.slot)
        return;
    tick_entry *entry = &cel_nodes.entries[node->tick.slot - 1];
    if (cel_node_is_playing(node))
        node->state->elapsed += entry->owed * node->speed_scale;
    *entry = (tick_entry){.node = node};
}
