/* A matcher's life: being bound to a character, and catching up with what the game has asked for since. */
#include "character/node.h"

static const float RETRY_SECONDS = 0.5f;

void matcher_request_binding(matcher_node *node) {
    node->needs_binding = node->tick.slot != 0;
}

void binding_update(gd_instance *self) {
    matcher_node *node = self->state;
    gd_notice_edits(self);
    if (node->needs_binding) {
        node->needs_binding = false;
        node->retry_seconds = RETRY_SECONDS;
        gd_wake(self, MATCHER_BIND);
    } else if (path_is_due(self)) {
        gd_wake(self, MATCHER_READ_ROUTE);
    }
    tags_update(node, false);
    if (node->has_ties)
        ties_update(self);
}

void *binding_skeleton(matcher_node *node) {
    if (!node->character)
        return NULL;
    tags_pass(node);
    void *skeleton = scene_node(node->binding.skeleton);
    node->skeleton_place = skeleton;
    if (!skeleton)
        return NULL;
    if (node->route.points)
        path_place(node);
    if (node->needs_reset) {
        body_reset(node, skeleton);
        node->has_player = node->resuming = false;
    } else if (node->needs_placing) {
        body_place(node, skeleton);
    }
    node->needs_reset = node->needs_placing = false;
    if (node->resuming && node->active)
        handover_resume(node, skeleton);
    return skeleton;
}

void *matcher_ready(gd_instance *self) {
    binding_update(self);
    return binding_skeleton(self->state);
}

bool matcher_start(matcher_node *node, mm_character *character, const mm_character *earlier) {
    int32_t bones = character->database->rig.bone_count;
    node->character = character;
    node->pose_size = (size_t)bones * sizeof(mm_transform);
    node->written = node->binding.poses;
    node->played = node->written + bones;
    node->recorded[0] = node->played + bones;
    node->recorded[1] = node->recorded[0] + bones;
    node->has_skeleton = node->has_player = node->resuming = false;
    node->shown_influence = 1;
    node->fade_left = 0;
    if (earlier)
        character->input.tilt = earlier->input.tilt;
    matcher_follow_database(node);
    matcher_body body = node->body;
    mm_movement movement = (earlier ? earlier : character)->state.movement;
    body_reset(node, gd_object(node->binding.skeleton));
    node->needs_reset |= !earlier; /* The game may yet move it into place. */
    if (node->needs_reset) {
        node->model_yaw = node->binding.model_yaw;
        return false;
    }
    matcher_hold_pose(node);
    if (vec3_length(place_offset(body.seen, node->body.seen)) <
        earlier->database->rig.leg_length * body.scale) {
        node->body = body;
        character->state.movement = movement;
    }
    return true;
}

void matcher_stop(matcher_node *node) {
    if (node->character)
        node->character->log = (mm_event_log){0};
    node->character = NULL;
}

void matcher_follow_database(matcher_node *node) {
    signals_collect(node, 0);
    tags_update(node, true);
}

void matcher_prepare_rollback(matcher_node *node) {
    node->never_waits =
        true; /* A wait would depend on other characters, which are not rolled back with it. */
    signals_collect(node, 0);
}

void matcher_follow_restored(matcher_node *node) {
    node->needs_placing = true;
    node->has_player = false;
}
