/* Saves work on characters that are far from the camera or out of its sight, if the game asks for that. */
#include "character/node.h"

GD_METHOD(Node, get_viewport);
GD_METHOD(Node3D, is_visible_in_tree);
GD_METHOD(Viewport, get_camera_3d);

static const float BEHIND = 4; /* leg lengths behind the camera, past which not even a limb can show */

static int32_t detail_of(const matcher_node *node, void *skeleton) {
    if (!(node->reduced_distance > 0 || node->far_distance > 0 || node->reduce_when_unseen))
        return MM_DETAIL_FULL;
    if (node->reduce_when_unseen && !gd_get_bool(&Node3D_is_visible_in_tree, skeleton))
        return MM_DETAIL_HIDDEN;
    void *viewport = NULL, *camera = NULL;
    gd_call(&Node_get_viewport, skeleton, NULL, &viewport);
    gd_call(&Viewport_get_camera_3d, viewport, NULL, &camera);
    if (!camera)
        return MM_DETAIL_FULL;
    gd_transform eye = scene_transform(camera);
    mm_vec3 offset = place_offset((mm_place){eye.origin.x, eye.origin.y, eye.origin.z, 0}, node->body.seen);
    float behind = vec3_dot(offset, vec3_normalize(gd_transform_vector(&eye, (mm_vec3){0, 0, 1})));
    if (node->reduce_when_unseen &&
        behind > BEHIND * node->character->database->rig.leg_length * node->body.scale)
        return MM_DETAIL_HIDDEN;
    return mm_detail_at(vec3_length(offset), node->reduced_distance, node->far_distance);
}

bool detail_update(matcher_node *node, void *skeleton, uint32_t turn) {
    int32_t detail = detail_of(node, skeleton), earlier = node->detail;
    /* The game's rules hang on an action's events, so they are never late. */
    if (detail > MM_DETAIL_REDUCED && node->character->state.actions.busy)
        detail = MM_DETAIL_REDUCED;
    node->detail = detail;
    node->character->input.coarse = detail != MM_DETAIL_FULL;
    return !node->has_skeleton || mm_detail_animates(detail, earlier, turn);
}
