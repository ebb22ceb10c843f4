/* What a MotionCrowd3D does in each drawn frame. */
#include <string.h>

#include "api/crowd_node.h"
#include "api/monitors.h"
#include "scene/scene.h"

GD_METHOD(Camera3D, get_camera_projection);
GD_METHOD(Node, get_viewport);
GD_METHOD(Node3D, is_visible_in_tree);
GD_METHOD(Viewport, get_camera_3d);

/* Into a transform's own space. Its axes are taken to be at right angles. */
static mm_vec3 into(const gd_transform *t, mm_vec3 point) {
    mm_vec3 v = vec3_sub(point, t->origin), turned = VEC3_ZERO, squares = VEC3_ZERO;
    for (int32_t row = 0; row < 3; row++) {
        mm_vec3 r = t->rows[row];
        turned = vec3_add_scaled(turned, r, row == 0 ? v.x : row == 1 ? v.y : v.z);
        squares = vec3_add(squares, (mm_vec3){r.x * r.x, r.y * r.y, r.z * r.z});
    }
    return (mm_vec3){turned.x / squares.x, turned.y / squares.y, turned.z / squares.z};
}

static void find_visible(crowd_node *node, const gd_transform *own, void *camera) {
    gd_transform eye = scene_drawn_transform(camera);
    float columns[4][4];
    gd_call(&Camera3D_get_camera_projection, camera, NULL, columns);
    float radius = node->radius * vec3_length(own->rows[0]);
    for (int32_t i = 0; i < node->crowd->count; i++) {
        mm_vec3 v =
            into(&eye, gd_transform_point(own, place_offset((mm_place){0}, node->crowd->members[i].place)));
        float w = columns[2][3] * v.z + columns[3][3];
        node->visible[i] = true;
        for (int32_t axis = 0; axis < 2; axis++) {
            float across =
                columns[axis][axis] * (axis ? v.y : v.x) + columns[2][axis] * v.z + columns[3][axis];
            node->visible[i] &= fabsf(across) < w + radius * (fabsf(columns[axis][axis]) + 1);
        }
    }
}

static void choose_detail(crowd_node *node, void *object) {
    mm_crowd *crowd = node->crowd;
    void *viewport = NULL, *camera = NULL;
    if (node->reduce_when_unseen || node->reduced_distance > 0 || node->far_distance > 0)
        gd_call(&Node_get_viewport, object, NULL, &viewport);
    if (viewport)
        gd_call(&Viewport_get_camera_3d, viewport, NULL, &camera);
    crowd->reduced_distance = camera ? node->reduced_distance : 0;
    crowd->far_distance = camera ? node->far_distance : 0;
    crowd->visible = camera && node->reduce_when_unseen ? node->visible : NULL;
    if (!camera)
        return;
    gd_transform own = scene_drawn_transform(object);
    crowd->viewer = into(&own, scene_drawn_transform(camera).origin);
    if (crowd->visible && gd_get_bool(&Node3D_is_visible_in_tree, object))
        find_visible(node, &own, camera);
    else if (crowd->visible)
        memset(node->visible, 0, (size_t)crowd->count);
}

void crowd_notify(gd_instance *self, int32_t what) {
    crowd_node *node = self->state;
    if (what != INTERNAL_PROCESS)
        return;
    if (node->needs_binding)
        gd_wake(self, CROWD_BIND);
    float dt = (float)scene_delta(self->object, false) * clampf(node->time_scale, 0, 100);
    if (!node->crowd || dt == 0)
        return;
    uint64_t started = monitors_now();
    choose_detail(node, self->object);
    crowd_open_image(node);
    mm_crowd_input input = {node->velocities, node->facings, node->has_positions ? node->positions : NULL};
    mm_crowd_update(node->crowd, &input, dt);
    node->has_positions = false;
    crowd_show(node);
    monitors_add(MONITORS_CROWDS, started, node->crowd->count);
}
