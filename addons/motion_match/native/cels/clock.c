/* One loop ticks every CelGraphNode in the tree. Nodes come and go while it runs, from signal handlers, so
 * one that leaves only leaves a hole, and the holes are closed before the next frame. */
#include <stdlib.h>

#include "cels/cels.h"

enum { INTERNAL_PROCESS = 25 };
enum { CACHE_LINE = 64, LOOKAHEAD = 8, OBJECT_BYTES = 256, SPRITE_BYTES = 1408 };

GD_METHOD(Node, get_process_delta_time);

uint64_t cel_clock_id;
static cel_node **nodes;
static int32_t count, capacity;
static bool has_holes;

void cel_clock_add(cel_node *node) {
    if (count == capacity) {
        cel_node **grown = realloc(nodes, (2 * (size_t)capacity + 64) * sizeof *nodes);
        if (!grown) {
            gd_error("CelGraphNode: out of memory. This node will not play.");
            return;
        }
        nodes = grown;
        capacity = 2 * capacity + 64;
    }
    nodes[count++] = node;
    node->slot = count;
    if (!gd_object(cel_clock_id))
        gd_wake(node->instance, "_start_clock");
}

void cel_clock_remove(cel_node *node) {
    if (node->slot) {
        nodes[node->slot - 1] = NULL;
        node->slot = 0;
        has_holes = true;
    }
}

static void close_holes(void) {
    int32_t kept = 0;
    for (int32_t i = 0; i < count; i++) {
        if (nodes[i]) {
            nodes[kept++] = nodes[i];
            nodes[i]->slot = kept;
        }
    }
    count = kept;
    has_holes = false;
}

static inline __attribute__((always_inline)) void prefetch(const void *start, size_t size) {
    for (size_t offset = 0; offset < size; offset += CACHE_LINE)
        __builtin_prefetch((const char *)start + offset);
}

/* A crowd does not fit in the cache, and waiting for memory would be most of the cost. So each node is
 * fetched in three stages, as each tells where the next lies; the last only if it is about to decide. */
static inline __attribute__((always_inline)) void fetch_ahead(int32_t i, double dt) {
    if (i + 3 * LOOKAHEAD >= count)
        return;
    const cel_node *far = nodes[i + 3 * LOOKAHEAD], *nearer = nodes[i + 2 * LOOKAHEAD];
    const cel_node *next = nodes[i + LOOKAHEAD];
    __builtin_prefetch(far);
    if (nearer)
        prefetch(nearer->state, sizeof(mm_cel_state));
    const mm_cel_state *state = next ? next->state : NULL;
    if (!state || state->elapsed + dt * next->speed_scale < mm_cel_hold(state))
        return;
    prefetch(next, sizeof *next);
    prefetch(state->drivers, (size_t)state->graph->driver_count * sizeof *state->drivers);
    __builtin_prefetch(state->path + state->path_length - 1);
    prefetch(next->object, OBJECT_BYTES);
    prefetch(next->sprite.last_seen, SPRITE_BYTES);
}

void cel_clock_notify(gd_instance *self, int32_t what) {
    if (what != INTERNAL_PROCESS || gd.object_get_instance_id(self->object) != cel_clock_id)
        return;
    double dt;
    gd_call(&Node_get_process_delta_time, self->object, NULL, &dt);
    if (has_holes)
        close_holes();
    /* One that a handler adds waits for the next frame, or handlers that keep adding would never let go. */
    for (int32_t i = 0, end = count; i < end; i++) {
        fetch_ahead(i, dt);
        cel_node *node = nodes[i];
        if (node && node->state && node->active && node->can_process && node->speed_scale > 0 &&
            mm_cel_tick(node->state, dt * node->speed_scale))
            cel_node_publish(node);
    }
}
