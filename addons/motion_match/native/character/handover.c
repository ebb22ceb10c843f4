/* Gives a matcher's skeleton to a cutscene or a ragdoll, watches what that does with it, and takes it back.
 */
#include <string.h>

#include "character/node.h"
#include "mm/pose/pose.h"

void matcher_interrupt(matcher_node *node) {
    if (!node->character)
        return;
    mm_request_make(node->character, &(mm_request){.kind = MM_CALL_INTERRUPT});
    signals_collect(node, 0);
    for (int32_t track = 1; node->binding.layer_players && track < MM_TRACKS; track++)
        player_follow_layer(node, track);
}

void matcher_hand_over(matcher_node *node) {
    matcher_interrupt(node);
    if (node->influence >= 1 && !node->binding.tree)
        pose_show(node, gd_object(node->binding.skeleton));
    node->has_skeleton = node->has_player = node->selected = false;
}

void matcher_hold_pose(matcher_node *node) {
    void *skeleton = gd_object(node->binding.skeleton);
    if (!skeleton)
        return;
    pose_read(node, skeleton, NULL, node->recorded[1]);
    memcpy(node->recorded[0], node->recorded[1], node->pose_size);
    if (scene_node(node->binding.skeleton))
        node->recorded_at[1] = body_place_now(node, skeleton);
    node->recorded_at[0] = node->recorded_at[1];
    node->recorded_dt = 0;
    node->resuming = true;
}

void modifier_record_pose(gd_instance *self, const void *const *arguments, void *result) {
    matcher_node *node = ((matcher_modifier *)self->state)->matcher;
    void *skeleton = node ? scene_node(node->binding.skeleton) : NULL;
    if (!skeleton)
        return;
    link_read(node->binding.link, &node->character->database->rig, skeleton, NULL, node->recorded[1]);
    node->recorded_at[1] = body_place_now(node, skeleton);
}

void handover_watch(matcher_node *node, void *skeleton, float dt) {
    memcpy(node->recorded[0], node->recorded[1], node->pose_size);
    node->recorded_at[0] = node->recorded_at[1];
    node->recorded_at[1] = body_place_now(node, skeleton); /* A skeleton that is still is not recorded. */
    node->recorded_dt = dt;
}

/* Leaves the bones above the pelvis as in `own`, and the rest where they are. Otherwise a root and a pelvis
 * that each blend back would swing the body about. */
static void fold_roots(const mm_rig *rig, mm_transform *pose, const mm_transform *own, int32_t bone) {
    if (bone < 0)
        return;
    fold_roots(rig, pose, own, rig->parents[bone]);
    mm_quat back = quat_inverse(own[bone].rotation);
    mm_transform change = {quat_multiply(back, pose[bone].rotation),
                           quat_rotate(back, vec3_sub(pose[bone].translation, own[bone].translation))};
    for (int32_t child = bone + 1; child < rig->bone_count; child++)
        if (rig->parents[child] == bone)
            pose[child] = transform_compose(change, pose[child]);
    pose[bone] = own[bone];
}

/* A game may have brought the body to where a ragdoll lies. Its pose then stays where it was in the world. */
static void keep_in_place(const mm_rig *rig, mm_transform *pose, mm_place then, mm_place now) {
    mm_frame back = mm_place_step(now, then);
    mm_vec3 pelvis = mm_pose_bone(rig, pose, rig->pelvis).translation, kept = frame_point(back, pelvis);
    if (vec3_length(vec3_flat(kept)) < vec3_length(vec3_flat(pelvis)) - 0.1f * rig->leg_length ||
        (mm_pose_lies(rig, pose) && vec3_length(vec3_flat(kept)) < 1.5f * rig->leg_length))
        mm_pose_adjust(rig, pose, rig->pelvis, quat_from_yaw(back.yaw), vec3_sub(kept, pelvis));
}

void handover_resume(matcher_node *node, void *skeleton) {
    mm_place now = body_place_now(node, skeleton);
    const mm_rig *rig = &node->character->database->rig;
    for (int32_t i = 0; i < 2; i++) {
        if (mm_pose_lies(rig, node->recorded[i]))
            fold_roots(rig, node->recorded[i], mm_character_pose(node->character), rig->parents[rig->pelvis]);
        keep_in_place(rig, node->recorded[i], node->recorded_at[i], now);
    }
    mm_request_make(node->character, &(mm_request){.kind = MM_CALL_BLEND_FROM,
                                                   .seconds = node->recorded_dt,
                                                   .pose = node->recorded[1],
                                                   .previous_pose = node->recorded[0]});
    node->resuming = false;
}
