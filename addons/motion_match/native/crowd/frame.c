/* What a MotionCrowd3D does in each drawn frame. */
#include "api/monitors.h"
#include "crowd/node.h"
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

static void pass_radius(const crowd_node *node) {
    node->crowd->avoidance.radius = node->avoidance_radius > 1e-3f ? minf(node->avoidance_radius, 100) : 0;
}

mm_world *crowd_make_world(gd_instance *self, mm_vec3 *vertices, int32_t vertex_count, const int32_t *indices,
                           int32_t triangle_count) {
    const crowd_node *node = self->state;
    gd_transform own = scene_transform(self->object);
    for (int32_t i = 0; i < vertex_count; i++)
        vertices[i] = gd_transform_into(&own, vertices[i]);
    pass_radius(node);
    return mm_world_create(vertices, indices, triangle_count, mm_crowd_body_radius(node->crowd));
}

void crowd_notify(gd_instance *self, int32_t what) {
    crowd_node *node = self->state;
    if (what != INTERNAL_PROCESS)
        return;
    if (node->needs_binding)
        gd_wake(self, CROWD_BIND);
    if (node->needs_ground && node->crowd)
        gd_wake(self, CROWD_READ_GROUND);
    float dt = (float)scene_delta(self->object, false) * clampf(node->time_scale, 0, 100);
    if (!node->crowd || dt == 0)
        return;
    uint64_t started = monitors_now();
    choose_detail(node, self->object);
    pass_radius(node);
    node->crowd->errands = node->has_goals ? node->errands : NULL;
    if (node->has_goals)
        crowd_find_paths(node, self->object);
    crowd_open_image(node);
    mm_crowd_input input = {node->velocities, node->facings, node->has_positions ? node->positions : NULL};
    mm_crowd_update(node->crowd, &input, dt);
    node->has_positions = false;
    crowd_show(node);
    monitors_add(MONITORS_CROWDS, started, node->crowd->count);
}
