#include "mm/cels/cels.h"

#include <math.h>
#include <string.h>

size_t mm_cel_state_size(const mm_cel_graph *graph) {
    size_t size = sizeof(mm_cel_state) + graph->driver_count * sizeof(mm_cel_driver) +
                  graph->longest_path * sizeof(mm_cel_step) +
                  graph->branching_count * sizeof(mm_cel_branching) + graph->mark_count * sizeof(int32_t);
    return (size + 7) / 8 * 8;
}

mm_cel_state *mm_cel_states_init(const mm_cel_graph *graph, void *memory, size_t count) {
    size_t size = mm_cel_state_size(graph);
    memset(memory, 0, size * count);
    for (size_t i = 0; i < count; i++) {
        mm_cel_state *state = (mm_cel_state *)((char *)memory + i * size);
        state->graph = graph;
        state->drivers = (mm_cel_driver *)(state + 1);
        state->path = (mm_cel_step *)(state->drivers + graph->driver_count);
        state->branchings = (mm_cel_branching *)(state->path + graph->longest_path);
        state->marks = (int32_t *)(state->branchings + graph->branching_count);
        mm_cel_reset(state);
    }
    return memory;
}

void mm_cel_reset(mm_cel_state *state) {
    const mm_cel_graph *graph = state->graph;
    state->elapsed = state->duration = 0;
    state->cel = -1;
    state->steps_left = state->path_length = 0;
    state->flip = state->started = state->changed = state->assigned = state->steady = false;
    for (int32_t i = 0; i < graph->driver_count; i++)
        state->drivers[i] = (mm_cel_driver){.value = graph->defaults[i], .counter = -1};
    for (int32_t i = 0; i < graph->branching_count; i++)
        state->branchings[i] = (mm_cel_branching){.branch = -1, .transition = -1};
}

bool mm_cel_set(mm_cel_state *state, int32_t index, double value) {
    if (!isfinite(value))
        return false;
    mm_cel_driver *driver = &state->drivers[index];
    if (value != driver->value)
        driver->changed = state->changed = true;
    driver->value = value;
    driver->counter = -1;
    return true;
}
