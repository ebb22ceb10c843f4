#include "scene/view.h"

GD_METHOD(Camera3D, get_camera_projection);
GD_METHOD(Node, get_viewport);
GD_METHOD(Node3D, is_visible_in_tree);
GD_METHOD(Viewport, get_camera_3d);

static void find_camera(scene_view *view, void *node) {
    void *viewport = NULL;
    gd_call(&Node_get_viewport, node, NULL, &viewport);
    if (viewport == view->viewport)
        return;
    view->viewport = viewport;
    gd_call(&Viewport_get_camera_3d, viewport, NULL, &view->camera);
    if (!view->camera)
        return;
    view->eye = scene_drawn_transform(view->camera);
    gd_call(&Camera3D_get_camera_projection, view->camera, NULL, view->projection);
    float (*columns)[4] = view->projection;
    for (int32_t axis = 0; axis < 2; axis++)
        view->margins[axis] = hypotf(columns[axis][axis], fabsf(columns[2][axis]) + fabsf(columns[2][3]));
}

void view_look_at(scene_view *view, void *node, const detail_options *options) {
    bool asked = options->reduce_when_unseen || options->reduced_distance > 0 || options->far_distance > 0;
    if (asked)
        find_camera(view, node);
    view->options = asked && view->camera ? *options : (detail_options){0};
    view->hidden = options->reduce_when_unseen && !gd_get_bool(&Node3D_is_visible_in_tree, node);
}

bool view_shows(const scene_view *view, mm_vec3 centre, float radius) {
    if (view->hidden || !view->options.reduce_when_unseen)
        return !view->hidden;
    mm_vec3 v = gd_transform_into(&view->eye, centre);
    const float (*columns)[4] = view->projection;
    float w = columns[2][3] * v.z + columns[3][3];
    bool shows = v.z < radius;
    for (int32_t axis = 0; axis < 2; axis++) {
        float across = columns[axis][axis] * (axis ? v.y : v.x) + columns[2][axis] * v.z + columns[3][axis];
        shows &= fabsf(across) < w + radius * view->margins[axis];
    }
    return shows;
}
