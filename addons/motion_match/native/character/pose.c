/* Carries a matcher's pose to its skeleton and back. */
#include <string.h>

#include "character/node.h"

/* Whether the skeleton holds the player's pose. During a blend of the core's it holds ours. */
static bool player_has_the_pose(const matcher_node *node) {
    return node->has_player && !node->fade_is_ours && !node->character->state.transition.blending;
}

const mm_transform *pose_read(const matcher_node *node, void *skeleton, const bool *wanted,
                              mm_transform *pose) {
    memcpy(pose, mm_character_pose(node->character), node->pose_size);
    link_read(node->binding.link, &node->character->database->rig, skeleton, wanted, pose);
    return pose;
}

const mm_transform *pose_for_search(matcher_node *node, void *skeleton, float dt) {
    bool reads = player_has_the_pose(node) && mm_character_will_search(node->character, dt);
    return reads ? pose_read(node, skeleton, NULL, node->played) : NULL;
}

void pose_write(matcher_node *node, void *skeleton) {
    const mm_transform *pose = mm_character_pose(node->character);
    if (!player_has_the_pose(node) || !node->has_skeleton) {
        link_write(node->binding.link, &node->character->database->rig, skeleton, pose,
                   node->has_skeleton ? node->written : NULL);
        memcpy(node->written, pose, node->pose_size);
    }
    node->has_skeleton = true;
}

void pose_show(const matcher_node *node, void *skeleton) {
    const mm_character *character = node->character;
    /* A skeleton that no modifier touches is not updated between its poses. */
    if (!skeleton || !node->has_skeleton || node->detail.level >= MM_DETAIL_FAR)
        return;
    mm_transform read[MM_MAX_BONES], shown[MM_MAX_BONES];
    const mm_transform *played = NULL;
    if (player_has_the_pose(node)) {
        bool wanted[MM_MAX_BONES];
        mm_character_mark_bones(character, wanted);
        played = pose_read(node, skeleton, wanted, read);
    }
    mm_character_show(character, played, shown);
    link_write(node->binding.link, &character->database->rig, skeleton, shown,
               played ? played : node->written);
}

void modifier_process(gd_instance *self, const void *const *arguments, void *result) {
    const matcher_node *node = ((matcher_modifier *)self->state)->matcher;
    if (!node)
        return;
    lookahead_fetch(node->tick.slot, FETCH_POSE | FETCH_FEET);
    pose_show(node, gd_object(node->binding.skeleton));
}
