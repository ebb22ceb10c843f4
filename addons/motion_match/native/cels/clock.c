/* One loop ticks every CelGraphNode in the tree.
 *
 * A crowd does not fit in the cache, and most of it has nothing to do in any one frame. So time gathers in a
 * compact list of slots, and a node is visited only when its cel runs out or something disturbs it. Nodes
 * come and go during the loop, from signal handlers: one that leaves leaves a hole, closed before the next
 * frame. */
#include <math.h>
#include <stdlib.h>

#include "cels/cels.h"

enum { INTERNAL_PROCESS = 25 };
enum { CACHE_LINE = 64, LOOKAHEAD = 2, OBJECT_BYTES = 256, SPRITE_BYTES = 1408 };

typedef struct slot {
    cel_node *node;
    double owed;  /* seconds that the node has not been told of */
    double quiet; /* how many may gather before it must be */
} slot;

GD_METHOD(Node, get_process_delta_time);

uint64_t cel_clock_id;
static slot *slots;
static int32_t *due; /* places in `slots` */
static int32_t count, capacity;
static bool has_holes;

static bool grow(void) {
    size_t room = 2 * (size_t)capacity + 64;
    slot *more_slots = realloc(slots, room * sizeof *slots);
    slots = more_slots ? more_slots : slots;
    int32_t *more_due = realloc(due, room * sizeof *due);
    due = more_due ? more_due : due;
    if (more_slots && more_due)
        capacity = (int32_t)room;
    return more_slots && more_due;
}

void cel_clock_add(cel_node *node) {
    if (count == capacity && !grow()) {
        gd_error("CelGraphNode: out of memory. This node will not play.");
        return;
    }
    slots[count++] = (slot){.node = node};
    node->slot = count;
    if (!gd_object(cel_clock_id))
        gd_wake(node->instance, "_start_clock");
}

static bool is_playing(const cel_node *node) {
    return node->state && node->active && node->can_process && node->speed_scale > 0;
}

void cel_clock_settle(cel_node *node) {
    if (!node->slot)
        return;
    if (is_playing(node))
        node->state->elapsed += slots[node->slot - 1].owed * node->speed_scale;
    slots[node->slot - 1] = (slot){.node = node};
}

void cel_clock_remove(cel_node *node) {
    cel_clock_settle(node);
    if (node->slot) {
        slots[node->slot - 1] = (slot){.quiet = INFINITY};
        node->slot = 0;
        has_holes = true;
    }
}

static void close_holes(void) {
    int32_t kept = 0;
    for (int32_t i = 0; i < count; i++) {
        if (slots[i].node) {
            slots[kept++] = slots[i];
            if (kept != i + 1)
                slots[i].node->slot = kept;
        }
    }
    count = kept;
    has_holes = false;
}

static inline __attribute__((always_inline)) void prefetch(const void *start, size_t size) {
    for (size_t offset = 0; offset < size; offset += CACHE_LINE)
        __builtin_prefetch((const char *)start + offset);
}

/* In three stages, because each tells where the next lies. */
static inline __attribute__((always_inline)) void fetch_ahead(const int32_t *places) {
    const cel_node *nearer = slots[places[2 * LOOKAHEAD]].node, *next = slots[places[LOOKAHEAD]].node;
    prefetch(slots[places[3 * LOOKAHEAD]].node, sizeof(cel_node));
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
    cel_node *node = slots[place].node;
    if (node && node->lent) {
        node->lent = node->instance->loan_count > 0;
        gd_notice_edits(node->instance);
        node = slots[place].node;
    }
    if (!node)
        return;
    double owed = slots[place].owed;
    slots[place].owed = 0;
    if (is_playing(node) && mm_cel_tick(node->state, owed * node->speed_scale))
        cel_node_publish(node);
    if (slots[place].node && node->lent)
        slots[place].quiet = 0;
    else if (slots[place].node)
        slots[place].quiet = is_playing(node) ? mm_cel_quiet_time(node->state) / node->speed_scale : HUGE_VAL;
}

void cel_clock_notify(gd_instance *self, int32_t what) {
    if (what != INTERNAL_PROCESS || gd.object_get_instance_id(self->object) != cel_clock_id)
        return;
    double dt;
    gd_call(&Node_get_process_delta_time, self->object, NULL, &dt);
    if (has_holes)
        close_holes();
    int32_t due_count = 0;
    for (int32_t i = 0; i < count; i++) {
        slots[i].owed += dt;
        due[due_count] = i;
        due_count += slots[i].owed >= slots[i].quiet;
    }
    for (int32_t i = 0; i < due_count; i++) {
        if (i + 3 * LOOKAHEAD < due_count)
            fetch_ahead(due + i);
        visit(due[i]);
    }
}
