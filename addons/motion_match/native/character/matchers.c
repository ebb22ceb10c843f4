/* Takes all matchers through each step of a frame together, so that they search by one schedule. */
#include "api/monitors.h"
#include "character/node.h"

static mm_schedule schedule;
static int32_t thread_count = 1;

bool matchers_schedule(int32_t threads, int32_t search_budget) {
    schedule.search_budget = search_budget;
    if (threads != thread_count) {
        mm_pool_destroy(schedule.pool);
        schedule.pool = threads > 1 ? mm_pool_create(threads) : NULL;
        thread_count = schedule.pool ? threads : 1;
    }
    return thread_count == threads;
}

void matcher_notify(gd_instance *self, int32_t what) {
    matcher_node *node = self->state;
    tick_list_notify(&matchers, self, what);
    if (what == ENTER_TREE)
        tick_list_add(&matchers, self);
    if (what == ENTER_TREE || what == EXIT_TREE)
        matcher_request_binding(node);
    node->body.unwatched |= !node->tick.can_process;
}

static gd_instance *in_play(int32_t index, uint32_t parts) {
    const matcher_node *node = matchers.entries[index].node;
    lookahead_fetch(index + 1, parts);
    return node && node->tick.can_process ? node->tick.instance : NULL;
}

void matchers_tick_physics(float dt) {
    uint64_t started = monitors_now();
    gd_instance *node;
    for (int32_t i = 0; i < matchers.count; i++)
        if ((node = in_play(i, FETCH_BODY)))
            matcher_physics_tick(node, dt);
    monitors_add(MONITORS_MATCHERS, started, 0);
}

void matchers_tick(float dt, bool interpolated) {
    static uint32_t frame;
    frame++;
    uint64_t started = monitors_now();
    tick_list_close_gaps(&matchers);
    gd_instance *node;
    for (int32_t i = tree_should_be_looked_for() ? 0 : matchers.count; i < matchers.count; i++)
        if ((node = in_play(i, 0)) && !((matcher_node *)node->state)->binding.tree)
            gd_wake(node, MATCHER_LOOK_FOR_TREE);
    for (int32_t i = 0; i < matchers.count; i++)
        if ((node = in_play(i, 0)))
            binding_update(node);
    if (!matchers.count)
        return;
    scene_view view = {0};
    schedule.slots = matchers.scratch;
    schedule.queue = (int32_t *)(schedule.slots + matchers.count);
    for (int32_t i = 0; i < matchers.count; i++) {
        node = in_play(i, FETCH_BODY);
        schedule.slots[i] =
            node ? matcher_begin_frame(node, dt, interpolated, frame + (uint32_t)i, &view) : (mm_slot){0};
    }
    mm_schedule_run(&schedule, matchers.count, NULL, NULL);
    for (int32_t i = 0; i < matchers.count; i++)
        if ((node = in_play(i, FETCH_BODY | FETCH_POSE)))
            matcher_end_frame(node);
    monitors_add(MONITORS_MATCHERS, started, matchers.count);
}
