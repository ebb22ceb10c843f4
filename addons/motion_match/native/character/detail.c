/* Saves work on characters that are far from the camera or out of its sight, if the game asks for that. */
#include "character/node.h"

GD_METHOD(Node, get_viewport);
GD_METHOD(Node3D, is_visible_in_tree);
GD_METHOD(Viewport, get_camera_3d);

static const uint32_t FRAMES_A_POSE[] = {
    [DETAIL_FULL] = 1, [DETAIL_REDUCED] = 1, [DETAIL_FAR] = 3, [DETAIL_UNSEEN] = 8};
static const float BEHIND = 4; /* leg lengths behind the camera, past which not even a limb can show */

static matcher_detail detail_of(const matcher_node *node, void *skeleton) {
    if (!(node->reduced_distance > 0 || node->far_distance > 0 || node->reduce_when_unseen))
        return DETAIL_FULL;
    if (node->reduce_when_unseen && !gd_get_bool(&Node3D_is_visible_in_tree, skeleton))
        return DETAIL_UNSEEN;
    void *viewport = NULL, *camera = NULL;
    gd_call(&Node_get_viewport, skeleton, NULL, &viewport);
    gd_call(&Viewport_get_camera_3d, viewport, NULL, &camera);
    if (!camera)
        return DETAIL_FULL;
    gd_transform eye = scene_transform(camera);
    mm_vec3 offset = place_offset((mm_place){eye.origin.x, eye.origin.y, eye.origin.z, 0}, node->body.seen);
    float behind = vec3_dot(offset, vec3_normalize(gd_transform_vector(&eye, (mm_vec3){0, 0, 1})));
    if (node->reduce_when_unseen &&
        behind > BEHIND * node->character->database->rig.leg_length * node->body.scale)
        return DETAIL_UNSEEN;
    float distance = vec3_length(offset);
    if (node->far_distance > 0 && distance > node->far_distance)
        return DETAIL_FAR;
    return node->reduced_distance > 0 && distance > node->reduced_distance ? DETAIL_REDUCED : DETAIL_FULL;
}

bool detail_update(matcher_node *node, void *skeleton, uint32_t turn) {
    matcher_detail detail = detail_of(node, skeleton), earlier = node->detail;
    /* The game's rules hang on an action's events, so they are never late. */
    if (detail > DETAIL_REDUCED && node->character->state.actions.busy)
        detail = DETAIL_REDUCED;
    node->detail = detail;
    node->character->input.coarse = detail != DETAIL_FULL;
    return detail < earlier || !node->has_skeleton || turn % FRAMES_A_POSE[detail] == 0;
}
