#include "decide.h"

#include <math.h>

/* What a walk carries down from the root. */
typedef struct walk {
    mm_cel_state *state;
    const mm_cel_graph *graph;
    mm_cel_branching *playing; /* the switch whose transition the next anim shows */
    int32_t transition;        /* and which of its transitions that is */
    int32_t swap;              /* the step of the nearest swap in force */
    bool flip, mirror_driver_read;
} walk;

static int32_t index_for(double value, mm_cel_mode mode, int32_t count) {
    if (mode == MM_CEL_PERCENTAGE) {
        double scaled = value * count;
        return scaled >= count ? count - 1 : scaled > 0 ? (int32_t)scaled : 0;
    }
    if (value >= 0 && value < count)
        return (int32_t)value;
    int32_t index = fabs(value) < INT32_MAX ? (int32_t)value % count : (int32_t)fmod(value, count);
    return index < 0 ? index + count : index;
}

/* A cel that writes its own anim's counter, to hold or to jump, leaves that anim counting with it. */
static inline void write_drivers(walk *w, mm_cel_span span, int32_t own_driver) {
    for (int32_t i = 0; i < span.count; i++) {
        const mm_cel_write *write = &w->graph->writes[span.first + i];
        mm_cel_driver *driver = &w->state->drivers[write->driver];
        driver->value = write->value;
        driver->written = driver->assigned = w->state->assigned = true;
        if (write->driver != own_driver)
            driver->counter = -1;
    }
}

/* A temporary counter that another node left behind starts again; a value that was written to it stands. */
static void take_counter(mm_cel_driver *driver, int32_t node) {
    if (driver->counter < 0) {
        driver->counter = node;
    } else if (driver->counter != node && !driver->written) {
        driver->counter = node;
        driver->value = 0;
    }
}

static inline void choose(walk *w, const mm_cel_node *node, mm_cel_step *step) {
    step->choice = 0;
    if (node->driver < 0)
        return;
    mm_cel_driver *driver = &w->state->drivers[node->driver];
    if (node->mode == MM_CEL_AUTO && w->graph->temporary[node->driver])
        take_counter(driver, step->node);
    step->value = driver->value;
    step->choice = index_for(driver->value, node->mode, node->choices.count);
    if (node->mode == MM_CEL_AUTO) {
        driver->value += 1;
        driver->written = true;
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

static int32_t find_transition(const mm_cel_transition *transitions, int32_t count, int32_t source,
                               int32_t target) {
    for (int32_t i = 0; i < count; i++) {
        const mm_cel_transition *t = &transitions[i];
        if ((t->source < 0 || t->source == source) && (t->target < 0 || t->target == target))
            return i;
    }
    return -1;
}

/* Returns the node to go on with: the chosen child, or a transition on the way to it. */
static int32_t pass_switch(walk *w, const mm_cel_node *node, mm_cel_step *step) {
    choose(w, node, step);
    if (node->branching >= 0) {
        const mm_cel_transition *transitions = w->graph->transitions + node->rules.first;
        mm_cel_branching *b = &w->state->branchings[node->branching];
        bool committed = b->transition >= 0 && !transitions[b->transition].interruptible;
        if (b->branch != step->choice && !committed) {
            if (b->branch >= 0)
                b->transition = find_transition(transitions, node->rules.count, b->branch, step->choice);
            b->branch = step->choice;
            b->position = 0;
        }
        b->visited = true;
        if (b->transition >= 0) {
            step->choice = b->branch;
            w->playing = b;
            w->transition = step->transition = b->transition;
            b->transition = -1; /* over, unless the walk finds an anim with more to show */
            return transitions[w->transition].node;
        }
    }
    return w->graph->children[node->choices.first + step->choice];
}

static void choose_transition_cel(walk *w, int32_t count, mm_cel_step *step) {
    mm_cel_branching *b = w->playing;
    step->choice = b->position < count ? b->position : count - 1;
    b->position = step->choice + 1;
    if (b->position < count)
        b->transition = w->transition;
    w->playing = NULL;
}

/* Read as late as can be, so that nodes may set it, but before any cel writes to it. */
static void apply_mirror_driver(walk *w) {
    if (!w->mirror_driver_read && w->graph->mirror_driver >= 0)
        w->flip ^= w->state->drivers[w->graph->mirror_driver].value != 0;
    w->mirror_driver_read = true;
}

/* Shows a cel and returns -1, or returns the node that a swap puts in its place. */
static int32_t pass_anim(walk *w, const mm_cel_node *node, mm_cel_step *step) {
    if (w->playing)
        choose_transition_cel(w, node->choices.count, step);
    else
        choose(w, node, step);
    const mm_cel *cel = &w->graph->cels[node->choices.first + step->choice];
    apply_mirror_driver(w);
    write_drivers(w, cel->writes, node->driver);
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
static bool recurs(mm_cel_state *state, int32_t mark, int32_t node, int32_t depth) {
    int32_t last = state->marks[mark];
    state->marks[mark] = depth;
    return last < depth && state->path[last].node == node;
}

static int32_t pass_node(walk *w, int32_t index) {
    mm_cel_state *state = w->state;
    const mm_cel_node *node = &w->graph->nodes[index];
    int32_t replacement = take_replacement(w, node->id);
    if (replacement >= 0)
        return replacement;

    int32_t depth = state->path_length++;
    mm_cel_step *step = &state->path[depth];
    *step = (mm_cel_step){.node = index, .choice = -1, .transition = -1, .outer_swap = w->swap};
    if (node->mark >= 0 && recurs(state, node->mark, index, depth))
        return -1;
    write_drivers(w, node->writes, -1);
    state->flip_above = w->flip;
    w->flip ^= node->mirror;
    if (node->kind == MM_CEL_SWITCH)
        return pass_switch(w, node, step);
    if (node->kind == MM_CEL_ANIM)
        return pass_anim(w, node, step);
    if (node->kind == MM_CEL_TERMINATION)
        return -1;
    if (node->kind == MM_CEL_SWAP)
        w->swap = depth;
    step->choice = 0;
    return w->graph->children[node->choices.first];
}

static void forget_what_was_not_touched(mm_cel_state *state) {
    const mm_cel_graph *graph = state->graph;
    for (int32_t i = 0; i < graph->driver_count; i++) {
        if (graph->temporary[i] && !state->drivers[i].written)
            state->drivers[i] = (mm_cel_driver){.counter = -1};
    }
    for (int32_t i = 0; i < graph->branching_count; i++) {
        if (!state->branchings[i].visited)
            state->branchings[i] = (mm_cel_branching){.branch = -1, .transition = -1};
        state->branchings[i].visited = false;
    }
}

static bool is_steady(const mm_cel_state *state) {
    const mm_cel_step *last = &state->path[state->path_length - 1];
    if (state->assigned || last->choice < 0)
        return false;
    for (const mm_cel_step *step = state->path; step < last; step++) {
        const mm_cel_node *node = &state->graph->nodes[step->node];
        if (node->kind == MM_CEL_ANIM || node->mode == MM_CEL_AUTO || step->transition >= 0)
            return false;
        const mm_cel_driver *driver = node->driver < 0 ? NULL : &state->drivers[node->driver];
        if (driver && (driver->written || driver->value != step->value))
            return false;
    }
    return true;
}

static void finish_walk(walk *w, int32_t node) {
    while (node >= 0)
        node = pass_node(w, node);
    apply_mirror_driver(w);
    w->state->flip = w->flip;
    forget_what_was_not_touched(w->state);
    w->state->steady = is_steady(w->state);
}

/* Most decisions only move an anim on by a cel, so a steady state takes up its last walk at the anim. */
static void resume_walk(walk *w) {
    mm_cel_state *state = w->state;
    mm_cel_step *last = &state->path[state->path_length - 1];
    const mm_cel_node *node = &w->graph->nodes[last->node];
    w->swap = last->outer_swap;
    w->flip = state->flip_above ^ node->mirror;
    int32_t replacement = pass_anim(w, node, last);
    if (replacement < 0) {
        state->flip = w->flip;
        state->steady = !state->assigned;
        return;
    }
    for (const mm_cel_step *step = state->path; step < last; step++) {
        int32_t branching = w->graph->nodes[step->node].branching;
        if (branching >= 0)
            state->branchings[branching].visited = true;
    }
    finish_walk(w, replacement);
}

void mm_cel_decide(mm_cel_state *state) {
    walk w = {.state = state, .graph = state->graph, .swap = -1};
    state->cel = -1;
    state->duration = 0;
    if (state->steady && !state->changed) {
        resume_walk(&w);
        return;
    }
    for (int32_t i = 0; i < w.graph->driver_count; i++)
        state->drivers[i].written = state->drivers[i].changed = state->drivers[i].assigned = false;
    state->changed = state->assigned = false;
    state->path_length = 0;
    finish_walk(&w, 0);
}

/* A driver that the graph writes does not count: a game that kept setting it back would race the clock. */
static bool has_news(const mm_cel_state *state, int32_t driver) {
    return driver >= 0 && state->drivers[driver].changed && !state->drivers[driver].written;
}

bool mm_cel_path_is_stale(const mm_cel_state *state) {
    const mm_cel_graph *graph = state->graph;
    for (int32_t i = 0; i < state->path_length; i++) {
        const mm_cel_step *step = &state->path[i];
        const mm_cel_node *node = &graph->nodes[step->node];
        if (step->transition >= 0 && !graph->transitions[node->rules.first + step->transition].interruptible)
            return false;
        if (step->choice < 0 || !has_news(state, node->driver))
            continue;
        if (index_for(state->drivers[node->driver].value, node->mode, node->choices.count) != step->choice)
            return true;
    }
    return has_news(state, graph->mirror_driver);
}
