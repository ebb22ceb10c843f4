#include "decide.h"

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
    if (node->mode == MM_CEL_AUTO && is_another_side(w, node) && w->last->counts) {
        const mm_cel_node *from = &w->graph->nodes[w->last->step.node];
        driver->value = carried(w->state->drivers[from->driver].value, from, node);
        driver->counter = w->graph->temporary[node->driver] ? step->node : -1;
    } else if (node->mode == MM_CEL_AUTO && w->graph->temporary[node->driver]) {
        take_counter(driver, step->node);
    }
    step->value = driver->value;
    step->choice = index_for(w->state, node, driver->value);
    if (node->mode == MM_CEL_AUTO) {
        driver->value = incremented(driver->value, node);
        driver->written = true;
    }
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
            w->route = route_through(w->route, node, step->choice);
            w->playing = b;
            w->transition = step->transition = b->transition;
            b->transition = -1; /* over, unless the walk finds an anim with more to show */
            return transitions[w->transition].node;
        }
    }
    w->route = route_through(w->route, node, step->choice);
    return child_of(w->graph, node, step->choice);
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

static int32_t pass_anim(walk *w, const mm_cel_node *node, mm_cel_step *step) {
    if (w->playing)
        choose_transition_cel(w, node->choices.count, step);
    else
        choose(w, node, step);
    const mm_cel *cel = &w->graph->cels[node->choices.first + step->choice];
    apply_mirror_driver(w);
    if (!node->ending || step->value < node->choices.count)
        write_drivers(w, cel->writes, node->driver);
    return show_cel(w, cel);
}

static int32_t pass_node(walk *w, int32_t index) {
    const mm_cel_node *node = &w->graph->nodes[index];
    int32_t replacement = take_replacement(w, node->id);
    if (replacement >= 0)
        return replacement;
    mm_cel_step *step = step_onto(w, index);
    if (!step)
        return -1;
    write_drivers(w, node->writes, -1);
    if (node->kind == MM_CEL_SWITCH)
        return pass_switch(w, node, step);
    return node->kind == MM_CEL_ANIM ? pass_anim(w, node, step) : pass_through(w, node, step);
}

leaf mm_cel_leaf(const mm_cel_state *state) {
    leaf found = {.step.node = -1};
    uint64_t route = 0;
    bool in_transition = false;
    for (int32_t i = 0; i < state->path_length && state->path[i].choice >= 0; i++) {
        const mm_cel_step *step = &state->path[i];
        const mm_cel_node *node = &state->graph->nodes[step->node];
        if (node->kind == MM_CEL_ANIM) {
            bool counts = node->mode == MM_CEL_AUTO && !in_transition;
            if (counts || found.step.node < 0)
                found = (leaf){*step, counts, route};
            in_transition = false;
        }
        in_transition |= step->transition >= 0;
        route = route_through(route, node, step->choice);
    }
    return found;
}

/* The last step that had a choice between branches with this ending and others, or NULL. */
static const mm_cel_step *picker_of(const mm_cel_state *state, uint8_t ending) {
    for (int32_t i = state->path_length - 1; i >= 0; i--) {
        const mm_cel_node *node = &state->graph->nodes[state->path[i].node];
        if (node->kind == MM_CEL_SWITCH && node->mode == MM_CEL_PLAIN && node->driver >= 0 &&
            state->path[i].choice >= 0 && !(node->ending & ending))
            return &state->path[i];
    }
    return NULL;
}

static void go_back(mm_cel_state *state, int32_t driver) {
    state->drivers[driver].value = state->memories[driver].resume;
    state->memories[driver].waiting = false;
}

void mm_cel_end_anim(mm_cel_state *state, const leaf *last) {
    const mm_cel_graph *graph = state->graph;
    const mm_cel_node *anim = last->counts ? &graph->nodes[last->step.node] : NULL;
    if (!anim || !anim->ending || floor(last->step.value) != anim->choices.count - 1 ||
        state->drivers[anim->driver].value < anim->choices.count)
        return;
    const mm_cel_step *picker = picker_of(state, MM_CEL_ENDS);
    state->finished = picker ? child_of(graph, &graph->nodes[picker->node], picker->choice) : last->step.node;
    picker = anim->ending & MM_CEL_RETURNS ? picker_of(state, MM_CEL_RETURNS) : NULL;
    const mm_cel_node *node = picker ? &graph->nodes[picker->node] : NULL;
    if (node && index_for(state, node, state->drivers[node->driver].value) == picker->choice)
        go_back(state, node->driver);
}

/* A driver waits only while its anim plays. If another switch has cut that short, it goes back. */
static void check_wait(mm_cel_state *state, int32_t driver) {
    bool was_read = false, returns = false;
    for (const mm_cel_step *step = state->path; step < state->path + state->path_length; step++) {
        const mm_cel_node *node = &state->graph->nodes[step->node];
        if (step->transition >= 0)
            return;
        was_read |= node->driver == driver;
        returns |=
            node->kind == MM_CEL_ANIM && node->ending & MM_CEL_RETURNS && step->value < node->choices.count;
    }
    if (!was_read && !state->drivers[driver].written)
        go_back(state, driver);
    else if (!returns && !state->drivers[driver].written)
        state->memories[driver].waiting = false;
}

static void forget_what_was_not_touched(mm_cel_state *state) {
    const mm_cel_graph *graph = state->graph;
    for (int32_t i = 0; i < graph->driver_count; i++) {
        if (state->memories[i].waiting)
            check_wait(state, i);
        if (graph->temporary[i] && !state->drivers[i].written && !state->memories[i].waiting)
            state->drivers[i] = (mm_cel_driver){.counter = -1};
    }
    forget_unvisited_switches(state);
}

static bool is_steady(const mm_cel_state *state) {
    const mm_cel_step *last = &state->path[state->path_length - 1];
    if (state->assigned || last->choice < 0 || state->graph->nodes[last->node].ending)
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

void mm_cel_walk(mm_cel_state *state, const leaf *last) {
    walk w = {.state = state, .graph = state->graph, .last = last, .swap = -1};
    state->cel = -1;
    state->duration = 0;
    for (int32_t i = 0; i < w.graph->driver_count; i++)
        state->drivers[i].written = state->drivers[i].changed = state->drivers[i].assigned = false;
    state->changed = state->assigned = false;
    state->path_length = 0;
    finish_walk(&w, 0);
}

void mm_cel_decide(mm_cel_state *state) {
    state->finished = -1;
    if (state->steady && !state->changed) {
        state->cel = -1;
        state->duration = 0;
        resume_walk(&(walk){.state = state, .graph = state->graph, .last = &(leaf){.step.node = -1}});
        return;
    }
    leaf last = mm_cel_leaf(state);
    mm_cel_end_anim(state, &last);
    mm_cel_walk(state, &last);
}
