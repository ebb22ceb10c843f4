/* A character that turns between two decisions must show its other side at once, and no sooner its next cel.
 *
 * So the last decision is made again with the game's new values. Every other driver reads as it did then, and
 * nothing is written until the walk has proved to end at the same moment of the same animation. */
#include "decide.h"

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
        if (index_for(state, node, state->drivers[node->driver].value) != step->choice)
            return true;
    }
    return has_news(state, graph->mirror_driver);
}

typedef struct redraw {
    walk w;
    const mm_cel_step *taken_over; /* the anim that goes on from another's count */
    bool goes_on, failed;
} redraw;

static void see(mm_cel_state *state, int32_t driver, double value) {
    state->memories[driver].seen = value;
    state->memories[driver].was_seen = true;
}

static void recall(mm_cel_state *state) {
    for (int32_t i = 0; i < state->graph->driver_count; i++)
        state->memories[i].was_seen = false;
    for (int32_t i = 0; i < state->graph->branching_count; i++)
        state->branchings[i].shown = -1;
    bool in_transition = false;
    for (int32_t i = 0; i < state->path_length && state->path[i].choice >= 0; i++) {
        const mm_cel_step *step = &state->path[i];
        const mm_cel_node *node = &state->graph->nodes[step->node];
        bool is_anim = node->kind == MM_CEL_ANIM;
        if (node->driver >= 0 && !(in_transition && is_anim) && !state->memories[node->driver].was_seen)
            see(state, node->driver, step->value);
        if (node->branching >= 0)
            state->branchings[node->branching].shown = step->transition;
        in_transition = step->transition >= 0 || (in_transition && !is_anim);
    }
    for (int32_t i = 0; i < state->graph->driver_count; i++) {
        if (has_news(state, i) && !state->graph->temporary[i])
            state->memories[i].was_seen = false;
    }
}

/* A temporary value is for one decision, so a new one needs a decision of its own. */
static double read_driver(redraw *r, int32_t index) {
    const mm_cel_state *state = r->w.state;
    const mm_cel_memory *memory = &state->memories[index];
    double value = memory->was_seen ? memory->seen : state->drivers[index].value;
    if (r->w.graph->temporary[index] && has_news(state, index))
        r->failed |= !memory->was_seen || value != state->drivers[index].value;
    return value;
}

static double read_counter(redraw *r, const mm_cel_node *node, const mm_cel_step *step) {
    const walk *w = &r->w;
    const mm_cel_driver *driver = &w->state->drivers[node->driver];
    r->failed |= driver->changed;
    r->goes_on |= node->kind == MM_CEL_ANIM;
    if (is_another_side(w, node) && w->last->counts) {
        r->taken_over = step;
        return carried(w->last->step.value, &w->graph->nodes[w->last->step.node], node);
    }
    bool restarts =
        w->graph->temporary[node->driver] && driver->counter >= 0 && driver->counter != step->node;
    r->failed |= restarts || !driver->written || !w->state->memories[node->driver].was_seen;
    return w->state->memories[node->driver].seen;
}

static void choose(redraw *r, const mm_cel_node *node, mm_cel_step *step) {
    step->choice = 0;
    if (node->driver < 0)
        return;
    step->value = node->mode == MM_CEL_AUTO ? read_counter(r, node, step) : read_driver(r, node->driver);
    step->choice = index_for(r->w.state, node, step->value);
    if (node->mode == MM_CEL_AUTO)
        see(r->w.state, node->driver, incremented(step->value, node));
}

static int32_t pass_switch(redraw *r, const mm_cel_node *node, mm_cel_step *step) {
    walk *w = &r->w;
    choose(r, node, step);
    int32_t next = child_of(w->graph, node, step->choice);
    if (node->branching >= 0) {
        const mm_cel_transition *transitions = w->graph->transitions + node->rules.first;
        mm_cel_branching *b = &w->state->branchings[node->branching];
        if (b->shown >= 0) {
            r->failed |= step->choice != b->branch && transitions[b->shown].interruptible;
            step->choice = b->branch;
            step->transition = b->shown;
            w->playing = b;
            next = transitions[b->shown].node;
        } else if (b->branch >= 0 && b->branch != step->choice) {
            r->failed |= find_transition(transitions, node->rules.count, b->branch, step->choice) >= 0;
        }
    }
    w->route = route_through(w->route, node, step->choice);
    return next;
}

static int32_t pass_anim(redraw *r, const mm_cel_node *node, mm_cel_step *step) {
    walk *w = &r->w;
    bool has_own_count = !w->playing && node->mode == MM_CEL_AUTO;
    if (w->playing)
        step->choice = (int32_t)fmax(fmin(w->playing->position, node->choices.count) - 1, 0);
    else
        choose(r, node, step);
    w->playing = NULL;
    const mm_cel *cel = &w->graph->cels[node->choices.first + step->choice];
    const mm_cel_step *last = &w->last->step;
    const mm_cel *shown = &w->graph->cels[w->graph->nodes[last->node].choices.first + last->choice];
    if (cel == shown || (is_another_side(w, node) && has_own_count == w->last->counts))
        r->goes_on = true;
    else if (cel->writes.count) /* An event that has not been heard needs a decision. */
        r->failed |= cel->writes.first != shown->writes.first || !shown->writes.count;
    if (!w->mirror_driver_read && w->graph->mirror_driver >= 0)
        w->flip ^= read_driver(r, w->graph->mirror_driver) != 0;
    w->mirror_driver_read = true;
    return show_cel(w, cel);
}

static int32_t pass_node(redraw *r, int32_t index) {
    walk *w = &r->w;
    const mm_cel_node *node = &w->graph->nodes[index];
    int32_t replacement = take_replacement(w, node->id);
    if (replacement >= 0)
        return replacement;
    mm_cel_step *step = step_onto(w, index);
    if (!step)
        return -1;
    const mm_cel_write *writes = w->graph->writes + node->writes.first;
    for (int32_t i = 0; i < node->writes.count; i++)
        see(w->state, writes[i].driver, writes[i].value);
    if (node->kind == MM_CEL_SWITCH)
        return pass_switch(r, node, step);
    return node->kind == MM_CEL_ANIM ? pass_anim(r, node, step) : pass_through(w, node, step);
}

static void take_over_count(walk *w, const mm_cel_step *step) {
    const mm_cel_node *node = &w->graph->nodes[step->node];
    int32_t left = w->graph->nodes[w->last->step.node].driver;
    if (w->graph->temporary[left])
        w->state->drivers[left] = (mm_cel_driver){.counter = -1};
    w->state->drivers[node->driver] = (mm_cel_driver){
        .value = incremented(step->value, node),
        .counter = w->graph->temporary[node->driver] ? step->node : -1,
        .written = true,
    };
}

/* Of the nodes' writes, those from `first_new` on are made and heard. */
static void commit(redraw *r, int32_t first_new) {
    mm_cel_state *state = r->w.state;
    const mm_cel_graph *graph = state->graph;
    for (int32_t i = 0; i < graph->driver_count; i++)
        state->drivers[i].assigned = false;
    state->assigned = state->steady = false;
    state->flip = r->w.flip;
    for (int32_t i = 0; i < state->path_length && state->path[i].choice >= 0; i++) {
        const mm_cel_node *node = &graph->nodes[state->path[i].node];
        if (i >= first_new)
            write_drivers(&r->w, node->writes, -1);
        if (node->branching >= 0) {
            state->branchings[node->branching].branch = state->path[i].choice;
            state->branchings[node->branching].visited = true;
        }
    }
    forget_unvisited_switches(state);
    if (r->taken_over)
        take_over_count(&r->w, r->taken_over);
    /* What the graph has written over stays the game's change, for the next decision. */
    state->changed = false;
    for (int32_t i = 0; i < graph->driver_count; i++)
        state->changed |= state->drivers[i].changed = state->drivers[i].changed && state->drivers[i].written;
}

bool mm_cel_redraw(mm_cel_state *state, const leaf *last) {
    if (last->step.node < 0)
        return false;
    redraw r = {.w = {.state = state, .graph = state->graph, .last = last, .swap = -1}};
    recall(state);
    int32_t old_length = state->path_length, first_new = 0;
    state->path_length = 0;
    state->cel = -1;
    state->duration = 0;
    for (int32_t node = 0; node >= 0 && !r.failed;) {
        int32_t depth = state->path_length;
        int32_t old_node = depth < old_length ? state->path[depth].node : -1;
        node = pass_node(&r, node);
        if (depth == first_new && state->path_length > depth && state->path[depth].node == old_node)
            first_new++;
    }
    if (r.failed || !r.goes_on)
        return false;
    commit(&r, first_new);
    return true;
}
