/* What the two walks from the root share: a decision, and a redraw, which moves nothing on. */
#ifndef MM_CELS_WALK_H
#define MM_CELS_WALK_H

#include "choice.h"

/* The anim that a path ended in. */
typedef struct leaf {
    mm_cel_step step; /* with no anim, its node is -1 */
    bool counts;      /* it was showing the cel that its counter picked */
    uint64_t route;
} leaf;

/* What a walk carries down from the root. */
typedef struct walk {
    mm_cel_state *state;
    const mm_cel_graph *graph;
    const leaf *last;
    mm_cel_branching *playing; /* the switch whose transition the next anim shows */
    uint64_t route;
    int32_t transition; /* which of that switch's transitions it is */
    int32_t swap;       /* the step of the nearest swap in force */
    bool flip, mirror_driver_read;
    bool turned; /* it has passed a direction switch */
} walk;

/* A route is a hash of the branches taken, directions aside. Two anims at the end of one route are one
 * animation, seen from two sides. */
static inline uint64_t route_through(uint64_t route, const mm_cel_node *node, int32_t choice) {
    if (node->kind != MM_CEL_SWITCH || node->driver < 0 || node->mode == MM_CEL_DIRECTION)
        return route;
    route = (route ^ ((uint64_t)(node->driver + 1) << 32 | (uint32_t)choice)) * 0x9E3779B97F4A7C15u;
    return route ^ route >> 29;
}

static inline bool is_another_side(const walk *w, const mm_cel_node *node) {
    return w->turned && node->kind == MM_CEL_ANIM && w->route == w->last->route && w->last->step.node >= 0 &&
           node != &w->graph->nodes[w->last->step.node];
}

/* A count of one side's as another's, which may have more cels or fewer. */
static inline double carried(double count, const mm_cel_node *from, const mm_cel_node *to) {
    if (!from->ending)
        count = fmod(count, from->choices.count);
    if (!to->ending)
        return count;
    return count >= from->choices.count ? to->choices.count : fmin(count, to->choices.count - 1);
}

static inline double incremented(double count, const mm_cel_node *node) {
    return node->kind == MM_CEL_ANIM && node->ending ? fmin(count + 1, node->choices.count) : count + 1;
}

/* A cel that writes its own anim's counter, to hold or to jump, leaves that anim counting with it. */
static inline void write_drivers(walk *w, mm_cel_span span, int32_t own_driver) {
    for (int32_t i = 0; i < span.count; i++) {
        const mm_cel_write *write = &w->graph->writes[span.first + i];
        mm_cel_driver *driver = &w->state->drivers[write->driver];
        if (w->graph->readers[write->driver] >= 0)
            mm_cel_remember(w->state, write->driver, write->value);
        driver->value = write->value;
        driver->written = driver->assigned = w->state->assigned = true;
        if (write->driver != own_driver)
            driver->counter = -1;
    }
}

/* The node that the nearest swap puts in place of `name`. A replacement is written outside the swap that
 * holds it, so only the swaps further out apply to it, and it may use the very thing that it replaces. */
static inline int32_t take_replacement(walk *w, int32_t name) {
    const mm_cel_step *path = w->state->path;
    for (int32_t at = name < 0 ? -1 : w->swap; at >= 0; at = path[at].outer_swap) {
        mm_cel_span span = w->graph->nodes[path[at].node].rules;
        const mm_cel_swap *swaps = w->graph->swaps + span.first;
        int32_t low = 0, high = span.count;
        while (low < high) {
            int32_t middle = (low + high) / 2;
            if (swaps[middle].name < name)
                low = middle + 1;
            else
                high = middle;
        }
        if (low < span.count && swaps[low].name == name) {
            w->swap = path[at].outer_swap;
            return swaps[low].node;
        }
    }
    return -1;
}

static inline int32_t find_transition(const mm_cel_transition *transitions, int32_t count, int32_t source,
                                      int32_t target) {
    for (int32_t i = 0; i < count; i++) {
        const mm_cel_transition *t = &transitions[i];
        if ((t->source < 0 || t->source == source) && (t->target < 0 || t->target == target))
            return i;
    }
    return -1;
}

/* Shows a cel and returns -1, or returns the node that a swap puts in its place. */
static inline int32_t show_cel(walk *w, const mm_cel *cel) {
    if (cel->duration > 0)
        w->state->duration = cel->duration;

    bool use_left = w->flip && cel->left >= 0;
    int32_t replacement = use_left ? take_replacement(w, cel->left) : -1;
    if (replacement >= 0) {
        w->flip = false;
        return replacement;
    }
    replacement = take_replacement(w, cel->name);
    if (replacement < 0) {
        w->state->cel = use_left ? cel->left : cel->name;
        w->flip ^= use_left;
    }
    return replacement;
}

/* A mark is the step at which its node was last met. It needs no clearing: a stale one points past the end of
 * the path, or at another node. */
static inline bool recurs(mm_cel_state *state, int32_t mark, int32_t node, int32_t depth) {
    int32_t last = state->marks[mark];
    state->marks[mark] = depth;
    return last < depth && state->path[last].node == node;
}

/* Adds a node to the path. Returns NULL if the path has met it before, and so ends. */
static inline mm_cel_step *step_onto(walk *w, int32_t index) {
    mm_cel_state *state = w->state;
    const mm_cel_node *node = &w->graph->nodes[index];
    int32_t depth = state->path_length++;
    mm_cel_step *step = &state->path[depth];
    *step = (mm_cel_step){.node = index, .choice = -1, .transition = -1, .outer_swap = w->swap};
    if (node->mark >= 0 && recurs(state, node->mark, index, depth))
        return NULL;
    state->flip_above = w->flip;
    w->flip ^= node->mirror;
    w->turned |= node->mode == MM_CEL_DIRECTION;
    if (node->kind == MM_CEL_SWAP)
        w->swap = depth;
    return step;
}

/* Returns the child of a ref or a swap, or -1 for a termination. */
static inline int32_t pass_through(const walk *w, const mm_cel_node *node, mm_cel_step *step) {
    if (node->kind == MM_CEL_TERMINATION)
        return -1;
    step->choice = 0;
    return child_of(w->graph, node, 0);
}

static inline void forget_unvisited_switches(mm_cel_state *state) {
    for (int32_t i = 0; i < state->graph->branching_count; i++) {
        if (!state->branchings[i].visited)
            state->branchings[i] = (mm_cel_branching){.branch = -1, .transition = -1};
        state->branchings[i].visited = false;
    }
}

#endif
