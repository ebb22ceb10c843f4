#include "api/ticker.h"

#include "cels/cels.h"
#include "character/node.h"

GD_METHOD(Node, get_tree);
GD_METHOD(SceneTree, is_physics_interpolation_enabled);

void ticker_notify(gd_instance *self, int32_t what) {
    if (what == INTERNAL_PHYSICS_PROCESS)
        matchers_tick_physics((float)scene_delta(self->object, true));
    if (what != INTERNAL_PROCESS)
        return;
    void *tree = NULL;
    gd_call(&Node_get_tree, self->object, NULL, &tree);
    double dt = scene_delta(self->object, false);
    matchers_tick((float)dt, gd_get_bool(&SceneTree_is_physics_interpolation_enabled, tree));
    pose_readers_tick((float)dt);
    cel_nodes_tick(dt);
}
