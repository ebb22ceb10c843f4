/* What a matcher does in each physics step and each drawn frame. */
#include <string.h>

#include "character/link.h"
#include "character/node.h"

GD_METHOD(NavigationAgent3D, get_next_path_position);

/* Whether the skeleton holds the player's pose. During a blend of the core's it holds ours. */
static bool player_has_the_pose(const matcher_node *node) {
    return node->has_player && !node->fade_is_ours && !node->character->state.transition.blending;
}

static const mm_transform *read_played(const matcher_node *node, void *skeleton, const bool *wanted,
                                       mm_transform *pose) {
    memcpy(pose, mm_character_pose(node->character), node->pose_size);
    link_read(node->link, &node->character->database->rig, skeleton, wanted, pose);
    return pose;
}

void matcher_bind_if_due(gd_instance *self) {
    const matcher_node *node = self->state;
    gd_notice_edits(self);
    if (node->needs_binding)
        gd_wake(self, MATCHER_BIND);
    else if (path_is_due(self))
        gd_wake(self, MATCHER_READ_ROUTE);
}

/* A game may have brought the body to where a ragdoll lies. Its pose then stays where it was in the world. */
static void keep_in_place(const mm_rig *rig, mm_transform *pose, mm_place then, mm_place now) {
    mm_frame back = mm_place_step(now, then);
    mm_vec3 pelvis = mm_pose_bone(rig, pose, rig->pelvis).translation, kept = frame_point(back, pelvis);
    if (vec3_length(vec3_flat(kept)) < vec3_length(vec3_flat(pelvis)) - 0.1f * rig->leg_length)
        mm_pose_adjust(rig, pose, rig->pelvis, quat_from_yaw(back.yaw), vec3_sub(kept, pelvis));
}

static void resume(matcher_node *node, void *skeleton) {
    mm_place now = body_place_now(node, skeleton);
    for (int32_t i = 0; i < 2; i++)
        keep_in_place(&node->character->database->rig, node->recorded[i], node->recorded_at[i], now);
    mm_request_make(node->character, &(mm_request){.kind = MM_CALL_BLEND_FROM,
                                                   .seconds = node->recorded_dt,
                                                   .pose = node->recorded[1],
                                                   .previous_pose = node->recorded[0]});
    node->resuming = false;
}

static void *ready_if_bound(matcher_node *node) {
    if (!node->character)
        return NULL;
    void *skeleton = scene_node(node->skeleton);
    node->skeleton_place = skeleton;
    if (!skeleton)
        return NULL;
    if (node->path.id)
        matcher_place_path(node);
    if (node->needs_reset) {
        body_reset(node, skeleton);
        node->has_player = node->resuming = false;
    } else if (node->needs_placing) {
        body_place(node, skeleton);
    }
    node->needs_reset = node->needs_placing = false;
    if (node->resuming && node->active)
        resume(node, skeleton);
    return skeleton;
}

void *matcher_ready(gd_instance *self) {
    matcher_bind_if_due(self);
    return ready_if_bound(self->state);
}

void matcher_start(matcher_node *node, const mm_character *earlier) {
    const mm_database *database = node->character->database;
    node->pose_size = (size_t)database->rig.bone_count * sizeof(mm_transform);
    matcher_body body = node->body;
    body_reset(node, gd_object(node->skeleton));
    node->needs_reset = !earlier; /* The game may yet move it into place. */
    if (!earlier)
        return;
    matcher_hold_pose(node);
    if (vec3_length(place_offset(body.seen, node->body.seen)) <
        earlier->database->rig.leg_length * body.scale) {
        node->body = body;
        node->character->state.movement = earlier->state.movement;
    }
}

void matcher_physics_tick(gd_instance *self, float dt) {
    matcher_node *node = self->state;
    void *skeleton = matcher_ready(self);
    if (!skeleton)
        return;
    body_observe_physics(node, skeleton, dt);
    if (node->active && node->detail.level == MM_DETAIL_FULL)
        ground_probe(node, dt);
    /* An agent finds its path only when it is asked for it. This may run the game's signals. */
    void *agent = scene_node(node->agent);
    if (agent)
        gd_get_vec3(&NavigationAgent3D_get_next_path_position, agent);
}

void matcher_hold_pose(matcher_node *node) {
    void *skeleton = gd_object(node->skeleton);
    if (!skeleton)
        return;
    read_played(node, skeleton, NULL, node->recorded[1]);
    memcpy(node->recorded[0], node->recorded[1], node->pose_size);
    if (scene_node(node->skeleton))
        node->recorded_at[1] = body_place_now(node, skeleton);
    node->recorded_at[0] = node->recorded_at[1];
    node->recorded_dt = 0;
    node->resuming = true;
}

void modifier_record_pose(gd_instance *self, const void *const *arguments, void *result) {
    (void)arguments, (void)result;
    matcher_node *node = ((matcher_modifier *)self->state)->matcher;
    void *skeleton = node ? scene_node(node->skeleton) : NULL;
    if (!skeleton)
        return;
    link_read(node->link, &node->character->database->rig, skeleton, NULL, node->recorded[1]);
    node->recorded_at[1] = body_place_now(node, skeleton);
}

static void post_process(const matcher_node *node, void *skeleton) {
    const mm_character *character = node->character;
    /* A skeleton that no modifier touches is not updated between its poses. */
    if (!skeleton || !node->has_skeleton || node->detail.level >= MM_DETAIL_FAR)
        return;
    mm_transform read[MM_MAX_BONES], shown[MM_MAX_BONES];
    const mm_transform *played = NULL;
    if (player_has_the_pose(node)) {
        bool wanted[MM_MAX_BONES];
        mm_character_mark_bones(character, wanted);
        played = read_played(node, skeleton, wanted, read);
    }
    mm_character_show(character, played, shown);
    link_write(node->link, &character->database->rig, skeleton, shown, played ? played : node->written);
}

void modifier_process(gd_instance *self, const void *const *arguments, void *result) {
    (void)arguments, (void)result;
    const matcher_node *node = ((matcher_modifier *)self->state)->matcher;
    if (!node)
        return;
    lookahead_fetch(node->tick.slot, FETCH_POSE | FETCH_FEET);
    post_process(node, gd_object(node->skeleton));
}

void matcher_hand_over(matcher_node *node) {
    post_process(node, gd_object(node->skeleton));
    node->has_skeleton = node->has_player = node->selected = false;
}

static mm_slot begin_select(matcher_node *node, void *skeleton, mm_place shown, float dt) {
    mm_character *character = node->character;
    body_pass_input(node);
    matcher_collect(node, dt);
    bool reads = player_has_the_pose(node) && mm_character_will_search(character, dt);
    const mm_transform *played = reads ? read_played(node, skeleton, NULL, node->played) : NULL;
    /* One that is being recorded selects at once, since its replay will have no others to wait for. */
    if (character->recorder) {
        mm_request_make(character,
                        &(mm_request){.kind = MM_CALL_SELECT, .seconds = dt, .place = shown, .pose = played});
        return (mm_slot){0};
    }
    mm_slot slot = mm_slot_begin(character, shown, dt, played);
    if (node->never_waits && slot.selecting.urgency == MM_SEARCH_DUE)
        slot.selecting.urgency = MM_SEARCH_FORCED;
    return slot;
}

static void write_pose(matcher_node *node, void *skeleton) {
    const mm_transform *pose = mm_character_pose(node->character);
    if (!player_has_the_pose(node) || !node->has_skeleton) {
        link_write(node->link, &node->character->database->rig, skeleton, pose,
                   node->has_skeleton ? node->written : NULL);
        memcpy(node->written, pose, node->pose_size);
    }
    node->has_skeleton = true;
}

static void warn_of_unmet_filter(gd_instance *self) {
    matcher_node *node = self->state;
    bool unmet = node->character->state.matcher.filter_unmet;
    if (unmet && !node->filter_unmet)
        gd_wake(self, MATCHER_FILTER_UNMET);
    node->filter_unmet = unmet;
}

static int32_t detail_level(const matcher_node *node, void *skeleton, scene_view *view) {
    view_look_at(view, skeleton, &node->detail_options);
    mm_vec3 at = place_offset((mm_place){0}, node->body.seen);
    if (!view_shows(view, at, node->link->radius * node->body.scale))
        return MM_DETAIL_HIDDEN;
    float distance = vec3_length(vec3_sub(at, view->eye.origin));
    return mm_detail_at(distance, view->options.reduced_distance, view->options.far_distance);
}

mm_slot matcher_begin_frame(gd_instance *self, float dt, bool interpolated, uint32_t turn, scene_view *view) {
    matcher_node *node = self->state;
    void *skeleton = ready_if_bound(node);
    if (!skeleton) {
        /* The model may be added later, or be swapped for another. */
        node->needs_binding |= node->character || (node->retry_seconds -= dt) <= 0;
        return (mm_slot){0};
    }
    mm_place earlier = node->character->state.place;
    mm_place shown = body_observe_frame(node, skeleton, dt, interpolated);
    if (!node->active) {
        node->character->state.place = shown;
        memcpy(node->recorded[0], node->recorded[1], node->pose_size);
        node->recorded_at[0] = node->recorded_at[1];
        node->recorded_at[1] = body_place_now(node, skeleton); /* A skeleton that is still is not recorded. */
        node->recorded_dt = dt;
        return (mm_slot){0};
    }
    int32_t level = detail_level(node, skeleton, view);
    if (!mm_detail_update(&node->detail, node->character, level, dt * matcher_time_scale(node), turn) &&
        node->has_skeleton)
        return (mm_slot){0};
    dt = node->selected_seconds = node->detail.unanimated_seconds;
    node->detail.unanimated_seconds = 0;
    /* While its time stands still, the pose that it is to blend from stays. */
    node->selected = dt > 0 || !node->character->state.foreign_pose;
    if (dt > 0)
        node->earlier_place = node->character->state.placed ? earlier : shown;
    return begin_select(node, skeleton, shown, dt);
}

/* False if the player's method tracks have freed the node or stopped it. */
static bool drive_player(gd_instance *self) {
    matcher_node *node = self->state;
    void *player = gd_object(node->player);
    node->has_player &= player != NULL;
    if (!player)
        return true;
    uint64_t id = gd.object_get_instance_id(self->object);
    player_follow(node, player, node->selected_seconds > 0 ? node->character->state.last_seconds : 0);
    for (int32_t i = 0; gd_object(id) && node->character && node->active; i++) {
        if (i >= node->layer_count)
            return true;
        player_follow_layer(node, i);
    }
    return false;
}

void matcher_end_frame(gd_instance *self) {
    matcher_node *node = self->state;
    if (node->selected) {
        node->selected = false;
        void *skeleton = drive_player(self) ? gd_object(node->skeleton) : NULL;
        if (!skeleton)
            return;
        write_pose(node, skeleton);
        warn_of_unmet_filter(self);
        signals_note_clip(node);
    }
    matcher_deliver(self);
}
