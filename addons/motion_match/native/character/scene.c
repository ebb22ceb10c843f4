#include "character/scene.h"

GD_METHOD(Engine, is_in_physics_frame);
GD_METHOD(Node, can_process);
GD_METHOD(Node, get_physics_process_delta_time);
GD_METHOD(Node, get_process_delta_time);
GD_METHOD(Node, is_inside_tree);
GD_METHOD(Node3D, get_global_transform);
GD_METHOD(Node3D, get_global_transform_interpolated);

void *scene_node(uint64_t id) {
    void *node = gd_object(id);
    return node && gd_get_bool(&Node_is_inside_tree, node) ? node : NULL;
}

gd_transform scene_transform(void *node) {
    gd_transform transform;
    gd_call(&Node3D_get_global_transform, node, NULL, &transform);
    return transform;
}

gd_transform scene_drawn_transform(void *node) {
    gd_transform transform;
    gd_call(&Node3D_get_global_transform_interpolated, node, NULL, &transform);
    return transform;
}

bool scene_in_physics(void) {
    static void *engine;
    if (!engine)
        engine = gd_singleton("Engine");
    return gd_get_bool(&Engine_is_in_physics_frame, engine);
}

bool scene_can_process(void *node) {
    return gd_get_bool(&Node_is_inside_tree, node) && gd_get_bool(&Node_can_process, node);
}

float scene_delta(void *node, bool physics) {
    return gd_get_float(physics ? &Node_get_physics_process_delta_time : &Node_get_process_delta_time, node);
}
