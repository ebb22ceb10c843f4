#include "mm/cels/cels.h"

#include <math.h>

static size_t stride_of(const mm_cel_state *first, size_t count) {
    return count ? mm_cel_state_size(first->graph) : 0;
}

static mm_cel_state *state_at(const mm_cel_state *first, size_t offset) {
    return (mm_cel_state *)((const char *)first + offset);
}

void mm_cel_batch_resolve(mm_cel_state *first, size_t count) {
    for (size_t i = 0, size = stride_of(first, count); i < count; i++) {
        mm_cel_state *state = state_at(first, i * size);
        if (!state->manual)
            mm_cel_resolve(state);
    }
}

void mm_cel_batch_tick(mm_cel_state *first, size_t count, double dt) {
    for (size_t i = 0, size = stride_of(first, count); i < count; i++) {
        mm_cel_state *state = state_at(first, i * size);
        bool decided = !state->manual && mm_cel_tick(state, dt);
        while (decided)
            decided = mm_cel_catch_up(state);
    }
}

int64_t mm_cel_batch_set(mm_cel_state *first, size_t count, int32_t driver, const double *values,
                         size_t stride) {
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(values[i * stride]))
            return (int64_t)i;
    }
    for (size_t i = 0, size = stride_of(first, count); i < count; i++)
        mm_cel_set(state_at(first, i * size), driver, values[i * stride]);
    return -1;
}

void mm_cel_batch_get(const mm_cel_state *first, size_t count, int32_t driver, double *values) {
    for (size_t i = 0, size = stride_of(first, count); i < count; i++)
        values[i] = state_at(first, i * size)->drivers[driver].value;
}

void mm_cel_batch_read(const mm_cel_state *first, size_t count, int32_t *cels, bool *flips) {
    for (size_t i = 0, size = stride_of(first, count); i < count; i++) {
        const mm_cel_state *state = state_at(first, i * size);
        cels[i] = state->cel;
        flips[i] = state->flip;
    }
}
