/* Carries a matcher's pose to its skeleton and back. */
#include <string.h>

#include "character/node.h"

GD_METHOD(Node3D, set_transform);
GD_METHOD(Skeleton3D, get_bone_pose);
GD_METHOD(Skeleton3D, get_bone_pose_scale);
GD_METHOD(Skeleton3D, set_bone_pose_scale);

static const float SCALE_SECONDS = 0.06f;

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

static void move_pieces(const matcher_node *node, void *skeleton) {
    for (int64_t bone = 0; bone < node->binding.piece_count; bone++) {
        float transform[12];
        void *piece = gd_object(node->binding.pieces[bone]);
        gd_call(&Skeleton3D_get_bone_pose, skeleton, GD_ARGS(&bone), transform);
        if (piece)
            gd_call(&Node3D_set_transform, piece, GD_ARGS(transform), NULL);
    }
}

/* While the pose blends, the scales ease from what they were. */
static void write_scales(const matcher_node *node, void *skeleton) {
    const mm_character *character = node->character;
    const mm_pose_table *table = &character->database->poses;
    bool eases = character->state.transition.blending || character->state.transition.fade_count;
    for (int32_t i = 0; i < table->scaling_count; i++) {
        const bone_link *link = &node->binding.link->bones[table->scaling[i]];
        int64_t bone = link->bone;
        if (bone < 0)
            continue;
        mm_vec3 before,
            scale = vec3_scale(mm_playhead_scale(character->database, character->state.matcher.at, i),
                               link->rest_scale);
        if (eases) {
            gd_call(&Skeleton3D_get_bone_pose_scale, skeleton, GD_ARGS(&bone), &before);
            scale = vec3_lerp(before, scale, minf(node->selected_seconds / SCALE_SECONDS, 1));
        }
        gd_call(&Skeleton3D_set_bone_pose_scale, skeleton, GD_ARGS(&bone, &scale), NULL);
    }
}

void pose_write(matcher_node *node, void *skeleton) {
    const mm_transform *pose = mm_character_pose(node->character);
    if (!player_has_the_pose(node) || !node->has_skeleton) {
        link_write(node->binding.link, &node->character->database->rig, skeleton, pose,
                   node->has_skeleton ? node->written : NULL);
        memcpy(node->written, pose, node->pose_size);
    }
    write_scales(node, skeleton);
    if (node->detail.level >= MM_DETAIL_FAR)
        move_pieces(node, skeleton);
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
    move_pieces(node, skeleton);
}

void modifier_process(gd_instance *self, const void *const *arguments, void *result) {
    const matcher_node *node = ((matcher_modifier *)self->state)->matcher;
    if (!node)
        return;
    lookahead_fetch(node->tick.slot, FETCH_POSE | FETCH_FEET);
    pose_show(node, gd_object(node->binding.skeleton));
}
