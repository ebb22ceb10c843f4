/* Carries places and directions between the game's world and the core's. */
#include "character/node.h"

GD_METHOD(CharacterBody3D, get_up_direction);

/* The turn is the least that will do, and is about the character, which so keeps its place and its yaw. */
void tilt_follow_up(matcher_node *node, mm_vec3 pivot) {
    mm_vec3 up = node->up_direction;
    void *body = vec3_dot(up, up) == 0 ? gd_object(node->binding.body) : NULL;
    up = body ? gd_get_vec3(&CharacterBody3D_get_up_direction, body) : up;
    up = tilt_in(node, vec3_dot(up, up) > 0 ? up : VEC3_UP);
    if (fabsf(up.x) + fabsf(up.z) < 1e-5f * up.y)
        return;
    up = vec3_normalize(up);
    mm_quat swing = up.y > -0.9999f
                        ? quat_normalize((mm_quat){-up.z, 0, up.x, 1 + up.y})
                        : quat_from_axis(vec3_turn((mm_vec3){0, 0, 1}, node->body.seen.yaw), MM_PI);
    mm_transform *tilt = &node->character->input.tilt;
    mm_vec3 kept = tilt_point_in(node, pivot);
    tilt->rotation = quat_normalize(is_tilted(node) ? quat_multiply(swing, tilt->rotation) : swing);
    tilt->rotation.w = tilt->rotation.w == 0 ? 1e-12f : tilt->rotation.w;
    tilt->translation = vec3_sub(kept, quat_rotate(tilt->rotation, pivot));
    node->path_scale = 0;
}

mm_vec3 matcher_vector_in(const matcher_node *node, mm_vec3 vector) {
    return vec3_scale(tilt_in(node, vector), 1 / node->body.scale);
}

mm_vec3 matcher_point_in(const matcher_node *node, mm_vec3 point) {
    return vec3_scale(tilt_point_in(node, point), 1 / node->body.scale);
}

mm_vec3 matcher_vector_out(const matcher_node *node, mm_vec3 vector) {
    return vec3_scale(tilt_out(node, vector), node->body.scale);
}

mm_vec3 matcher_point_out(const matcher_node *node, mm_vec3 point) {
    return tilt_point_out(node, vec3_scale(point, node->body.scale));
}
