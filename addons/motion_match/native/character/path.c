/* Keeps the points of a route on the Path3D that they came from, however that moves. */
#include <string.h>

#include "character/node.h"

GD_METHOD(Node, get_node_or_null);

bool path_is_due(const gd_instance *self) {
    const matcher_node *node = self->state;
    void *found = NULL;
    if (node->path.awaited && node->tick.can_process)
        gd_call(&Node_get_node_or_null, self->object, GD_ARGS(node->path.awaited), &found);
    return node->path.due || found;
}

void matcher_place_path(matcher_node *node) {
    matcher_path *path = &node->path;
    void *source = node->character ? scene_node(path->id) : NULL;
    if (!source)
        return;
    gd_transform transform = scene_transform(source);
    if (path->placed && path->scale == node->body.scale &&
        memcmp(path->transform, &transform, sizeof transform) == 0)
        return;
    memcpy(path->transform, &transform, sizeof transform);
    path->scale = node->body.scale;
    path->placed = true;
    const mm_route *route = &node->character->input.route;
    for (int32_t i = 0; i < route->count; i++) {
        mm_vec3 point = vec3_scale(gd_transform_point(&transform, path->points[i]), 1 / path->scale);
        if (vec3_is_finite(point))
            ((mm_vec3 *)route->points)[i] = point;
    }
}
