/* Keeps the points of a route on the Path3D that they came from, however that moves. */
#include <string.h>

#include "character/node.h"

GD_METHOD(Node, get_node_or_null);

bool path_is_due(const gd_instance *self) {
    const matcher_node *node = self->state;
    void *found = NULL;
    if (node->route.awaited && node->tick.can_process)
        gd_call(&Node_get_node_or_null, self->object, GD_ARGS(node->route.awaited), &found);
    return node->route.due || found;
}

void path_place(matcher_node *node) {
    void *source = node->character ? scene_node(node->route.path) : NULL;
    if (!source && !(node->character && !node->route.path && node->route.points && is_tilted(node)))
        return;
    gd_transform transform =
        source ? scene_transform(source) : (gd_transform){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {0, 0, 0}};
    if (node->path_scale == node->body.scale &&
        memcmp(node->path_transform, &transform, sizeof transform) == 0)
        return;
    memcpy(node->path_transform, &transform, sizeof transform);
    node->path_scale = node->body.scale;
    const mm_route *route = &node->character->input.route;
    for (int32_t i = 0; i < route->count; i++) {
        mm_vec3 point = matcher_point_in(node, gd_transform_point(&transform, node->route.points[i]));
        if (vec3_is_finite(point))
            ((mm_vec3 *)route->points)[i] = point;
    }
}

void matcher_follow_path(matcher_node *node) {
    node->path_scale = 0;
    path_place(node);
}
