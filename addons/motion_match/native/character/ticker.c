#include "api/ticker.h"

#include <stdlib.h>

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

static gd_instance *in_play(ticker_kind kind, size_t index) {
    gd_instance *node = rosters[kind].nodes[index];
    return node && scene_can_process(node->object) ? node : NULL;
}

static void tick_physics(float dt) {
    gd_instance *node;
    for (size_t i = 0; i < rosters[TICKER_MATCHERS].count; i++)
        if ((node = in_play(TICKER_MATCHERS, i)))
            matcher_physics_tick(node, dt);
}

static void tick_frame(void *ticker, float dt) {
    void *tree = NULL;
    gd_call(&Node_get_tree, ticker, NULL, &tree);
    bool interpolated = gd_get_bool(&SceneTree_is_physics_interpolation_enabled, tree);
    close_gaps(&rosters[TICKER_MATCHERS]);
    close_gaps(&rosters[TICKER_READERS]);
    gd_instance *node;
    for (size_t i = 0; i < rosters[TICKER_MATCHERS].count; i++)
        if ((node = in_play(TICKER_MATCHERS, i)))
            matcher_frame_tick(node, dt, interpolated);
    for (size_t i = 0; i < rosters[TICKER_READERS].count; i++)
        if ((node = in_play(TICKER_READERS, i)))
            pose_reader_tick(node, dt);
}

void ticker_notify(gd_instance *self, int32_t what) {
    if (what == INTERNAL_PHYSICS_PROCESS)
        tick_physics(scene_delta(self->object, true));
    else if (what == INTERNAL_PROCESS)
        tick_frame(self->object, scene_delta(self->object, false));
}
