/* Tells the core of the wall ahead, and of the way round others. */
#include "character/node.h"

GD_METHOD(KinematicCollision3D, get_normal);
GD_METHOD(KinematicCollision3D, get_travel);
GD_METHOD(NavigationAgent3D, get_avoidance_enabled);
GD_METHOD(NavigationAgent3D, set_velocity);
GD_METHOD(PhysicsBody3D, test_move);

static const float LOOK_SECONDS = 0.9f, STEEPEST = 0.5f;
static const float OVER_STAIRS = 0.4f; /* leg lengths */

void senses_look_for_wall(matcher_node *node) {
    mm_character *character = node->character;
    void *body = gd_object(node->binding.body), *collision = gd_object(node->binding.collision);
    mm_vec3 ahead =
        matcher_vector_out(node, vec3_scale(mm_character_wanted_velocity(character), LOOK_SECONDS));
    character->state.movement.wall = (mm_wall){0};
    if (!node->sees_obstacles || !body || !collision || vec3_length(ahead) < 1e-3f)
        return;
    gd_transform from = scene_transform(body);
    from.origin = vec3_add(
        from.origin,
        matcher_vector_out(node, vec3_scale(VEC3_UP, OVER_STAIRS * character->database->rig.leg_length)));
    double margin = 0.001;
    int64_t one = 1, first = 0;
    uint8_t hit = 0, no = 0;
    gd_call(&PhysicsBody3D_test_move, body, GD_ARGS(&from, &ahead, &collision, &margin, &no, &one), &hit);
    mm_vec3 normal = VEC3_UP;
    if (hit)
        gd_call(&KinematicCollision3D_get_normal, collision, GD_ARGS(&first), &normal);
    normal = tilt_in(node, normal);
    if (!hit || fabsf(normal.y) > STEEPEST)
        return;
    mm_vec3 point =
        vec3_add(vec3_scale(place_offset((mm_place){0}, node->body.seen), 1 / node->body.scale),
                 matcher_vector_in(node, gd_get_vec3(&KinematicCollision3D_get_travel, collision)));
    character->state.movement.wall =
        (mm_wall){true, place_moved((mm_place){0}, point), vec3_normalize(vec3_flat(normal))};
}

void senses_ask_agent(matcher_node *node, void *agent) {
    if (!gd_get_bool(&NavigationAgent3D_get_avoidance_enabled, agent)) {
        node->character->state.movement.detour = VEC3_ZERO;
        return;
    }
    node->asked_of_agent = matcher_vector_out(node, mm_character_wanted_velocity(node->character));
    gd_call(&NavigationAgent3D_set_velocity, agent, GD_ARGS(&node->asked_of_agent), NULL);
}

void matcher_take_safe_velocity(gd_instance *self, const void *const *arguments, void *result) {
    const matcher_node *node = self->state;
    mm_vec3 detour = vec3_sub(*(const mm_vec3 *)arguments[0], node->asked_of_agent);
    if (node->character && vec3_is_finite(detour))
        node->character->state.movement.detour = vec3_flat(matcher_vector_in(node, detour));
}
