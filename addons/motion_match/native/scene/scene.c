#include "scene/scene.h"

GD_METHOD(Engine, is_editor_hint);
GD_METHOD(Engine, is_in_physics_frame);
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

static void *engine(void) {
    static void *singleton;
    return singleton ? singleton : (singleton = gd_singleton("Engine"));
}

bool scene_in_physics(void) {
    return gd_get_bool(&Engine_is_in_physics_frame, engine());
}

bool scene_in_editor(void) {
    return gd_get_bool(&Engine_is_editor_hint, engine());
}

double scene_delta(void *node, bool physics) {
    double dt;
    gd_call(physics ? &Node_get_physics_process_delta_time : &Node_get_process_delta_time, node, NULL, &dt);
    return dt;
}
