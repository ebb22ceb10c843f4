#include "api/ticker.h"

#include <stdlib.h>

#include "api/monitors.h"
#include "character/node.h"

GD_METHOD(Node, get_tree);
GD_METHOD(SceneTree, is_physics_interpolation_enabled);

enum { INTERNAL_PROCESS = 25, INTERNAL_PHYSICS_PROCESS = 26 };

/* In the order that they joined. One that leaves becomes NULL until the next tick closes the gap. */
typedef struct roster {
    gd_instance **nodes;
    size_t count, capacity;
} roster;

static roster rosters[2];

void ticker_add(ticker_kind kind, gd_instance *node) {
    roster *list = &rosters[kind];
    ticker_remove(kind, node);
    if (list->count == list->capacity) {
        gd_instance **larger = realloc(list->nodes, (2 * list->capacity + 64) * sizeof *larger);
        if (!larger)
            return;
        *list = (roster){larger, list->count, 2 * list->capacity + 64};
    }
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

static void prefetch(const void *memory, size_t size) {
    for (size_t line = 0; line < size; line += 64)
        __builtin_prefetch((const char *)memory + line);
}

/* The engine's work between two ticks empties the caches, so the next characters are fetched meanwhile. */
static gd_instance *matcher_in_play(size_t index, bool with_bones) {
    const roster *list = &rosters[TICKER_MATCHERS];
    if (index + 3 < list->count)
        __builtin_prefetch(list->nodes[index + 3]);
    if (index + 2 < list->count && list->nodes[index + 2])
        prefetch(list->nodes[index + 2]->state, sizeof(matcher_node));
    const matcher_node *next =
        index + 1 < list->count && list->nodes[index + 1] ? list->nodes[index + 1]->state : NULL;
    if (next && next->can_process && next->character) {
        prefetch(next->character, with_bones ? next->character_size : sizeof(mm_character));
        prefetch(next->written, with_bones ? next->pose_size : 0);
    }
    gd_instance *node = list->nodes[index];
    return node && ((const matcher_node *)node->state)->can_process ? node : NULL;
}

static void tick_physics(float dt) {
    gd_instance *node;
    for (size_t i = 0; i < rosters[TICKER_MATCHERS].count; i++)
        if ((node = matcher_in_play(i, false)))
            matcher_physics_tick(node, dt);
}

static void tick_frame(void *ticker, float dt) {
    static uint32_t frame;
    frame++;
    void *tree = NULL;
    gd_call(&Node_get_tree, ticker, NULL, &tree);
    bool interpolated = gd_get_bool(&SceneTree_is_physics_interpolation_enabled, tree);
    close_gaps(&rosters[TICKER_MATCHERS]);
    close_gaps(&rosters[TICKER_READERS]);
    gd_instance *node;
    for (size_t i = 0; i < rosters[TICKER_MATCHERS].count; i++)
        if ((node = matcher_in_play(i, true)))
            matcher_frame_tick(node, dt, interpolated, frame + (uint32_t)i);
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
