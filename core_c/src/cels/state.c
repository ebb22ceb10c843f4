#include <string.h>

#include "choice.h"
#include "mm/base/elementary.h"

size_t mm_cel_state_size(const mm_cel_graph *graph) {
    size_t size = sizeof(mm_cel_state) +
                  graph->driver_count * (sizeof(mm_cel_driver) + sizeof(mm_cel_memory)) +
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
        state->memories = (mm_cel_memory *)(state->path + graph->longest_path);
        state->branchings = (mm_cel_branching *)(state->memories + graph->driver_count);
        state->marks = (int32_t *)(state->branchings + graph->branching_count);
        mm_cel_reset(state);
    }
    return memory;
}

/* One that starts on a branch that returns goes back to the first that does not. */
static double first_resume(const mm_cel_state *state, int32_t driver) {
    double value = state->graph->defaults[driver];
    for (int32_t next = 0; mm_cel_ending_at(state, driver, value) & MM_CEL_RETURNS; next++)
        value = next;
    return value;
}

void mm_cel_reset(mm_cel_state *state) {
    const mm_cel_graph *graph = state->graph;
    state->elapsed = state->duration = 0;
    state->cel = state->finished = -1;
    state->steps_left = state->path_length = 0;
    state->flip = state->started = state->changed = state->assigned = state->steady = false;
    for (int32_t i = 0; i < graph->driver_count; i++) {
        state->drivers[i] = (mm_cel_driver){.value = graph->defaults[i], .counter = -1};
        state->memories[i] = (mm_cel_memory){0};
        if (graph->readers[i] >= 0) {
            state->memories[i].resume = first_resume(state, i);
            mm_cel_remember(state, i, graph->defaults[i]);
        }
    }
    for (int32_t i = 0; i < graph->branching_count; i++)
        state->branchings[i] = (mm_cel_branching){.branch = -1, .transition = -1};
}

bool mm_cel_set(mm_cel_state *state, int32_t index, double value) {
    if (!isfinite(value))
        return false;
    mm_cel_driver *driver = &state->drivers[index];
    int32_t reader = state->graph->readers[index];
    if (reader >= 0) {
        mm_cel_memory *memory = &state->memories[index];
        memory->named = false;
        if (state->graph->nodes[reader].mode == MM_CEL_DIRECTION && fabs(value) > 2)
            value = copysign(1, value); /* A speed to one side. */
        if (memory->waiting && (value == memory->resume || !mm_cel_ending_at(state, index, value))) {
            memory->resume = value;
            return true;
        }
        mm_cel_remember(state, index, value);
    }
    if (value != driver->value)
        driver->changed = state->changed = true;
    driver->value = value;
    driver->counter = -1;
    return true;
}

void mm_cel_set_named(mm_cel_state *state, int32_t driver, double value) {
    mm_cel_set(state, driver, value);
    state->memories[driver].named = true;
}

bool mm_cel_set_vector(mm_cel_state *state, int32_t driver, double x, double y) {
    static const double QUARTER_TURN = (double)(float)MM_HALF_PI; /* as angle_of rounds it */
    if (!isfinite(x) || !isfinite(y))
        return false;
    double most = fmax(fabs(x), fabs(y));
    return most == 0 ||
           mm_cel_set(state, driver, (double)angle_of((float)(x / most), (float)(y / most)) / QUARTER_TURN);
}

int32_t mm_cel_branch(const mm_cel_state *state, int32_t driver) {
    const mm_cel_node *reader = &state->graph->nodes[state->graph->readers[driver]];
    return index_for(state, reader, state->drivers[driver].value);
}
