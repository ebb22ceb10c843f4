#include "choice.h"

/* Quarter turns: more than a float32 vector's rounding, and less than anyone could see. */
static const double LEAN = 1e-6;

int32_t mm_cel_nearest_direction(uint8_t directions, double value, int8_t lean) {
    int32_t best = 0;
    double least = INFINITY, heading = remainder(value, 4) + lean * LEAN;
    for (int32_t eighth = 0, index = 0; eighth < 8; eighth++) {
        if (!(directions >> eighth & 1))
            continue;
        double distance = fabs(remainder(heading - eighth * 0.5, 4));
        if (distance < least) {
            least = distance;
            best = index;
        }
        index++;
    }
    return best;
}

uint8_t mm_cel_ending_at(const mm_cel_state *state, int32_t driver, double value) {
    const mm_cel_graph *graph = state->graph;
    const mm_cel_node *reader = &graph->nodes[graph->readers[driver]];
    if (reader->mode == MM_CEL_DIRECTION || reader->ending & MM_CEL_RETURNS)
        return 0; /* There is no other kind of branch to go back to. */
    return graph->nodes[child_of(graph, reader, index_for(state, reader, value))].ending;
}

void mm_cel_remember(mm_cel_state *state, int32_t driver, double value) {
    mm_cel_memory *memory = &state->memories[driver];
    double before = state->drivers[driver].value;
    if (state->graph->nodes[state->graph->readers[driver]].mode == MM_CEL_DIRECTION) {
        double back = remainder(remainder(before, 4) + memory->lean * LEAN - remainder(value, 4), 4);
        memory->lean = (int8_t)((back > 0) - (back < 0));
        return;
    }
    if (value != before && !(mm_cel_ending_at(state, driver, before) & MM_CEL_RETURNS))
        memory->resume = before;
    memory->waiting = mm_cel_ending_at(state, driver, value) & MM_CEL_WAITS;
}
