#include "api/ticker.h"

#include <stdlib.h>

#include "api/monitors.h"
#include "character/node.h"
#include "mm/base/prefetch.h"

GD_METHOD(Node, get_tree);
GD_METHOD(SceneTree, is_physics_interpolation_enabled);

enum { INTERNAL_PROCESS = 25, INTERNAL_PHYSICS_PROCESS = 26 };
static const size_t SKELETON_BYTES = 1536; /* about what a Skeleton3D takes, less its bones */

/* In the order that they joined. One that leaves becomes NULL until the next tick closes the gap. */
typedef struct roster {
    gd_instance **nodes;
    size_t count, capacity;
} roster;

static roster rosters[2];
static mm_schedule schedule;
static int32_t thread_count = 1;

static bool make_room(ticker_kind kind) {
    roster *list = &rosters[kind];
    size_t capacity = 2 * list->capacity + 64;
    gd_instance **nodes = realloc(list->nodes, capacity * sizeof *nodes);
    if (!nodes)
        return false;
    list->nodes = nodes;
    if (kind == TICKER_MATCHERS) {
        mm_slot *slots = realloc(schedule.slots, capacity * (sizeof *slots + sizeof *schedule.queue));
        if (!slots)
            return false;
        schedule.slots = slots;
        schedule.queue = (int32_t *)(slots + capacity);
    }
    list->capacity = capacity;
    return true;
}

bool ticker_schedule(int32_t threads, int32_t search_budget) {
    schedule.search_budget = search_budget;
    if (threads != thread_count) {
        mm_pool_destroy(schedule.pool);
        schedule.pool = threads > 1 ? mm_pool_create(threads) : NULL;
        thread_count = schedule.pool ? threads : 1;
    }
    return thread_count == threads;
}

void ticker_add(ticker_kind kind, gd_instance *node) {
    roster *list = &rosters[kind];
    ticker_remove(kind, node);
    if (list->count < list->capacity || make_room(kind))
        list->nodes[list->count++] = node;
}

void ticker_remove(ticker_kind kind, gd_instance *node) {
    for (size_t i = 0; i < rosters[kind].count; i++)
        if (rosters[kind].nodes[i] == node)
            rosters[kind].nodes[i] = NULL;
}

static void close_gaps(roster *list) {
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++)
        if (list->nodes[i])
            list->nodes[kept++] = list->nodes[i];
    list->count = kept;
}

void ticker_fetch_ahead(size_t index, uint32_t parts) {
    const roster *list = &rosters[TICKER_MATCHERS];
    if (index + 3 < list->count)
        __builtin_prefetch(list->nodes[index + 3]);
    if (index + 2 < list->count && list->nodes[index + 2])
        prefetch(list->nodes[index + 2]->state, offsetof(matcher_node, rays) + 64);
    const matcher_node *next =
        index + 1 < list->count && list->nodes[index + 1] ? list->nodes[index + 1]->state : NULL;
    if (!parts || !next || !next->can_process || !next->character)
        return;
    const size_t feet = offsetof(mm_character, state.trail);
    prefetch(next->skeleton_place, next->skeleton_place ? SKELETON_BYTES : 0);
    if (parts & FETCH_BODY)
        prefetch(next->character, feet);
    if (parts & FETCH_FEET)
        prefetch((const char *)next->character + feet,
                 mm_character_used_size(next->character->database) - feet);
    if (parts & FETCH_POSE) {
        prefetch(mm_character_pose(next->character), next->pose_size);
        prefetch(next->written, next->pose_size);
    }
}

static gd_instance *matcher_in_play(size_t index, uint32_t parts) {
    gd_instance *instance = rosters[TICKER_MATCHERS].nodes[index];
    ticker_fetch_ahead(index, parts);
    if (!instance)
        return NULL;
    matcher_node *node = instance->state;
    node->roster_index = index;
    return node->can_process ? instance : NULL;
}

static void tick_physics(float dt) {
    gd_instance *node;
    for (size_t i = 0; i < rosters[TICKER_MATCHERS].count; i++)
        if ((node = matcher_in_play(i, FETCH_BODY)))
            matcher_physics_tick(node, dt);
}

static void tick_matchers(float dt, bool interpolated) {
    static uint32_t frame;
    frame++;
    const roster *list = &rosters[TICKER_MATCHERS];
    gd_instance *node;
    for (size_t i = 0; i < list->count; i++)
        if ((node = matcher_in_play(i, 0)))
            matcher_bind_if_due(node);
    for (size_t i = 0; i < list->count; i++) {
        node = matcher_in_play(i, FETCH_BODY);
        schedule.slots[i] =
            node ? matcher_begin_frame(node, dt, interpolated, frame + (uint32_t)i) : (mm_slot){0};
    }
    mm_schedule_run(&schedule, (int32_t)list->count, NULL, NULL);
    for (size_t i = 0; i < list->count; i++)
        if ((node = matcher_in_play(i, FETCH_BODY | FETCH_POSE)))
            matcher_end_frame(node);
}

static void tick_frame(void *ticker, float dt) {
    void *tree = NULL;
    gd_call(&Node_get_tree, ticker, NULL, &tree);
    close_gaps(&rosters[TICKER_MATCHERS]);
    close_gaps(&rosters[TICKER_READERS]);
    tick_matchers(dt, gd_get_bool(&SceneTree_is_physics_interpolation_enabled, tree));
    gd_instance *node;
    for (size_t i = 0; i < rosters[TICKER_READERS].count; i++)
        if ((node = rosters[TICKER_READERS].nodes[i]) && scene_can_process(node->object))
            pose_reader_tick(node, dt);
}

void ticker_notify(gd_instance *self, int32_t what) {
    if (what != INTERNAL_PROCESS && what != INTERNAL_PHYSICS_PROCESS)
        return;
    uint64_t started = monitors_now();
    if (what == INTERNAL_PROCESS)
        tick_frame(self->object, scene_delta(self->object, false));
    else
        tick_physics(scene_delta(self->object, true));
    monitors_add(MONITORS_MATCHERS, started,
                 what == INTERNAL_PROCESS ? (int32_t)rosters[TICKER_MATCHERS].count : 0);
}
