/* Which branch a value picks, and what a write does to the driver's memory. */
#ifndef MM_CELS_CHOICE_H
#define MM_CELS_CHOICE_H

#include <math.h>

#include "mm/cels/cels.h"

int32_t mm_cel_nearest_direction(uint8_t directions, double value, int8_t lean);

static inline int32_t index_for(const mm_cel_state *state, const mm_cel_node *node, double value) {
    int32_t count = node->choices.count;
    if (node->mode == MM_CEL_DIRECTION)
        return mm_cel_nearest_direction(node->directions, value, state->memories[node->driver].lean);
    if (node->mode == MM_CEL_PERCENTAGE || (node->kind == MM_CEL_ANIM && node->ending)) {
        double scaled = node->mode == MM_CEL_PERCENTAGE ? value * count : value;
        return scaled >= count ? count - 1 : scaled > 0 ? (int32_t)scaled : 0;
    }
    if (value >= 0 && value < count)
        return (int32_t)value;
    int32_t index = fabs(value) < INT32_MAX ? (int32_t)value % count : (int32_t)fmod(value, count);
    return index < 0 ? index + count : index;
}

static inline int32_t child_of(const mm_cel_graph *graph, const mm_cel_node *node, int32_t choice) {
    return graph->children[node->choices.first + choice];
}

/* The ending of the branch that this value picks. The driver must have a reader. */
uint8_t mm_cel_ending_at(const mm_cel_state *state, int32_t driver, double value);

/* Call this just before a driver that has a reader takes the value. */
void mm_cel_remember(mm_cel_state *state, int32_t driver, double value);

#endif
