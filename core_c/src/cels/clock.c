#include "decide.h"

/* Five frames of 1/60 s, rounded, must count as 1/12 s. */
static const double TOLERANCE = 1e-6;

static double hold(const mm_cel_state *state) {
    return state->duration > 0 ? state->duration : state->graph->period;
}

void mm_cel_resolve(mm_cel_state *state) {
    bool was_timed = state->duration > 0;
    mm_cel_decide(state);
    if (was_timed || state->duration > 0)
        state->elapsed = 0;
}

static bool decide_if_due(mm_cel_state *state) {
    double held = hold(state);
    if (state->elapsed < held - TOLERANCE) {
        state->steps_left = 0;
        return false;
    }
    mm_cel_decide(state);
    double late = held > 0 && state->elapsed > held ? state->elapsed - held : 0;
    state->steps_left = held > 0 && hold(state) > 0 ? state->steps_left - 1 : 0;
    /* Lateness carries over, to keep the rate exact. A whole step or more that cannot be made up is dropped,
     * or a burst would follow. */
    if (state->steps_left == 0 && (late >= held - TOLERANCE || late >= hold(state) - TOLERANCE))
        late = 0;
    state->elapsed = late;
    return true;
}

static bool cannot_wait(const mm_cel_state *state) {
    return !state->started || (state->changed && state->graph->responsive && mm_cel_path_is_stale(state));
}

/* Returns whether it has only been redrawn, so that the clock goes on. */
static bool answer_now(mm_cel_state *state, double dt) {
    leaf last = mm_cel_leaf(state);
    bool is_due = state->elapsed + dt >= hold(state) - TOLERANCE;
    state->finished = -1;
    if (is_due)
        mm_cel_end_anim(state, &last);
    if (state->started && state->finished < 0 && hold(state) > 0 && mm_cel_redraw(state, &last))
        return true;
    mm_cel_walk(state, &last);
    return false;
}

bool mm_cel_tick(mm_cel_state *state, double dt) {
    bool is_early = cannot_wait(state);
    if (is_early && !answer_now(state, dt)) {
        state->started = true;
        state->elapsed = 0;
        state->steps_left = 0;
        return true;
    }
    state->elapsed += dt;
    state->steps_left = state->graph->step_limit;
    return decide_if_due(state) || is_early;
}

double mm_cel_quiet_time(const mm_cel_state *state) {
    if (cannot_wait(state))
        return 0;
    return hold(state) - state->elapsed - 2 * TOLERANCE;
}

bool mm_cel_catch_up(mm_cel_state *state) {
    return state->steps_left > 0 && decide_if_due(state);
}
