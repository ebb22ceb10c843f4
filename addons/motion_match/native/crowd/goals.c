/* Gives a MotionCrowd3D's characters their goals, and finds their paths on Godot's navigation map. */
#include "crowd/node.h"

GD_METHOD(NavigationServer3D, map_get_iteration_id);
GD_METHOD(NavigationServer3D, map_get_path);

enum { PATHS_A_FRAME = 16 };
static const float SPREAD = 0.1f; /* of speeds, so that they do not march */

static void start(crowd_node *node, int32_t index, mm_vec3 goal) {
    float own = (float)((uint32_t)index * 2654435761u >> 24) / 127.5f - 1;
    mm_errand_start(&node->errands[index], goal, clampf(node->path_speed, 0, 100) * (1 + SPREAD * own));
    node->has_goals = true;
}

void crowd_set_goals(gd_instance *self, const void *const *arguments, void *result) {
    crowd_node *node = crowd_playing(self);
    const mm_vec3 *goals = node ? crowd_vectors(node, "set_goals", arguments[0], FARTHEST) : NULL;
    for (int32_t i = 0; goals && i < node->crowd->count; i++)
        start(node, i, goals[i]);
}

void crowd_set_goal(gd_instance *self, const void *const *arguments, void *result) {
    int32_t index = crowd_index(self, arguments[0]);
    mm_vec3 goal = *(const mm_vec3 *)arguments[1];
    if (!(vec3_length(goal) < FARTHEST))
        gd_error("MotionCrowd3D.set_goal: the goal is not finite, and is ignored. Check how it is computed.");
    else if (index >= 0)
        start(self->state, index, goal);
}

void crowd_clear_goal(gd_instance *self, const void *const *arguments, void *result) {
    int32_t index = crowd_index(self, arguments[0]);
    if (index >= 0)
        ((crowd_node *)self->state)->errands[index].active = false;
}

static void find_path(const crowd_node *node, void *server, const gd_transform *own, int32_t index) {
    mm_errand *errand = &node->errands[index];
    mm_vec3 from = gd_transform_point(own, node->crowd->members[index].agent.position),
            to = gd_transform_point(own, errand->goal), points[MM_ERRAND_POINTS + 2];
    uint64_t path[2] = {0};
    int64_t layers = node->navigation_layers;
    gd_call(&NavigationServer3D_map_get_path, server, GD_ARGS(&node->map, &from, &to, &(uint8_t){1}, &layers),
            path);
    int32_t count = 0;
    for (int64_t size = gd_size(VECTORS, path); count < size && count < MM_ERRAND_POINTS + 2; count++)
        points[count] = gd_transform_into(
            own, *(const mm_vec3 *)gd.packed_vector3_array_operator_index_const(path, count));
    gd.variant_get_ptr_destructor(VECTORS)(path);
    mm_errand_take_path(errand, points, count);
}

void crowd_find_paths(crowd_node *node, void *object) {
    void *server = node->map ? gd_singleton("NavigationServer3D") : NULL;
    int64_t iteration = 0;
    if (server)
        gd_call(&NavigationServer3D_map_get_iteration_id, server, GD_ARGS(&node->map), &iteration);
    bool changed = iteration != node->map_iteration;
    node->map_iteration = iteration;
    gd_transform own = scene_transform(object);
    int32_t count = node->crowd->count, first = node->next_path % count, left = PATHS_A_FRAME;
    /* A slice of the crowd is looked at in each frame, unless all its paths are out of date. */
    for (int32_t n = 0; n < count && (changed || (left > 0 && n < 16 * PATHS_A_FRAME)); n++) {
        int32_t index = (first + n) % count;
        mm_errand *errand = &node->errands[index];
        errand->wants_path |= changed;
        node->next_path = left > 0 ? index + 1 : node->next_path;
        if (!errand->active || !errand->wants_path || left-- <= 0)
            continue;
        if (iteration)
            find_path(node, server, &own, index);
        else
            mm_errand_take_path(errand, NULL, 0);
    }
}
