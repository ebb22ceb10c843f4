/* What a MotionCrowd3D does in each drawn frame. */
#include "api/crowd_node.h"
#include "api/monitors.h"
#include "scene/view.h"

static void choose_detail(crowd_node *node, void *object) {
    mm_crowd *crowd = node->crowd;
    scene_view view = {0};
    view_look_at(&view, object, &node->detail_options);
    gd_transform own = scene_drawn_transform(object);
    crowd->viewer = gd_transform_into(&own, view.eye.origin);
    crowd->reduced_distance = view.options.reduced_distance;
    crowd->far_distance = view.options.far_distance;
    crowd->visible = node->detail_options.reduce_when_unseen ? node->visible : NULL;
    float radius = node->radius * vec3_length(own.rows[0]);
    for (int32_t i = 0; crowd->visible && i < crowd->count; i++) {
        mm_vec3 at = gd_transform_point(&own, place_offset((mm_place){0}, crowd->members[i].place));
        node->visible[i] = view_shows(&view, at, radius);
    }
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
