/* Carries a matcher's pose to its skeleton and back. */
#include <string.h>

#include "api/monitors.h"
#include "character/node.h"

GD_METHOD(Node3D, set_transform);
GD_METHOD(SkeletonModifier3D, set_influence);
GD_METHOD(Skeleton3D, get_bone_pose);
GD_METHOD(Skeleton3D, get_bone_pose_scale);
GD_METHOD(Skeleton3D, set_bone_pose_scale);

static const float SCALE_SECONDS = 0.06f;

/* Whether the skeleton holds the player's pose. During a blend of the core's it holds ours. */
static bool player_has_the_pose(const matcher_node *node) {
    return node->has_player && !node->lacks_bones && !node->fade_is_ours &&
           !node->character->state.transition.blending;
}

/* Whether something else has the skeleton, and only the modifier lays our pose over that. */
static bool is_overlaid(const matcher_node *node) {
    return node->influence < 1 || node->binding.tree;
}

void pose_set_influence(matcher_node *node, float dt) {
    node->fade_left = node->active ? 0 : maxf(node->fade_left - dt, 0);
    float influence =
        clampf(node->influence, 0, 1) * (node->binding.tree ? clampf(node->tree_weight, 0, 1) : 1);
    if (node->fade_left > 0)
        influence *= smoothstep(node->fade_left / maxf(node->fade_time, node->fade_left));
    else if (!node->active)
        influence = 1; /* It does nothing, and Godot need not blend. */
    void *modifier = influence != node->shown_influence ? gd_object(node->binding.modifier) : NULL;
    double value = node->shown_influence = influence;
    if (modifier)
        gd_call(&SkeletonModifier3D_set_influence, modifier, GD_ARGS(&value), NULL);
}

void matcher_fade_out(matcher_node *node) {
    void *skeleton = gd_object(node->binding.skeleton);
    if (!skeleton || !node->character || node->binding.tree || node->binding.piece_count ||
        !node->character->state.placed)
        return;
    if (is_overlaid(node))
        mm_character_show(node->character, NULL, node->written);
    else
        pose_read(node, skeleton, NULL, node->written);
    node->fade_left = maxf(node->fade_time, 0);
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
    if (!is_overlaid(node) && (!player_has_the_pose(node) || !node->has_skeleton)) {
        link_write(node->binding.link, &node->character->database->rig, skeleton, pose,
                   node->has_skeleton && node->has_written ? node->written : NULL);
        memcpy(node->written, pose, node->pose_size);
    }
    node->has_written = !node->has_player || node->lacks_bones;
    if (!is_overlaid(node))
        write_scales(node, skeleton);
    if (node->detail.level >= MM_DETAIL_FAR)
        move_pieces(node, skeleton);
    node->has_skeleton = true;
}

void pose_show(const matcher_node *node, void *skeleton) {
    const mm_character *character = node->character;
    /* A skeleton that no modifier touches is not updated between its poses. */
    if (!skeleton || !node->has_skeleton || (node->detail.level >= MM_DETAIL_FAR && node->influence >= 1))
        return;
    mm_transform read[MM_MAX_BONES], shown[MM_MAX_BONES];
    const mm_transform *played = NULL;
    if (node->binding.tree) {
        played = pose_read(node, skeleton, NULL, read);
    } else if (player_has_the_pose(node)) {
        bool wanted[MM_MAX_BONES];
        mm_character_mark_bones(character, wanted);
        played = pose_read(node, skeleton, wanted, read);
    }
    mm_character_show(character, played, shown);
    link_write(node->binding.link, &character->database->rig, skeleton, shown,
               played              ? played
               : is_overlaid(node) ? NULL
                                   : node->written);
    move_pieces(node, skeleton);
}

void modifier_process(gd_instance *self, const void *const *arguments, void *result) {
    const matcher_node *node = ((matcher_modifier *)self->state)->matcher;
    if (!node)
        return;
    lookahead_fetch(node->tick.slot, FETCH_POSE | FETCH_FEET);
    uint64_t started = monitors_now();
    void *skeleton = gd_object(node->binding.skeleton);
    if (node->fade_left > 0 && !node->has_skeleton && skeleton)
        link_write(node->binding.link, &node->character->database->rig, skeleton, node->written, NULL);
    pose_show(node, skeleton);
    monitors_add(MONITORS_MATCHERS, started, 0);
}
