/* What a matcher does in each physics step and each drawn frame. */
#include "character/node.h"

GD_METHOD(NavigationAgent3D, get_next_path_position);

void matcher_physics_tick(gd_instance *self, float dt) {
    matcher_node *node = self->state;
    void *skeleton = matcher_ready(self);
    if (!skeleton)
        return;
    body_observe_physics(node, skeleton, dt);
    if (node->active && node->detail.level == MM_DETAIL_FULL)
        ground_probe(node, dt);
    if (node->sees_obstacles || node->character->state.movement.wall.found)
        senses_look_for_wall(node);
    /* An agent finds its path only when it is asked for it. This may run the game's signals. */
    void *agent = scene_node(node->route.agent);
    if (agent) {
        senses_ask_agent(node, agent);
        gd_get_vec3(&NavigationAgent3D_get_next_path_position, agent);
    }
}

static mm_slot begin_select(matcher_node *node, void *skeleton, mm_place shown, float dt) {
    mm_character *character = node->character;
    body_pass_input(node);
    signals_collect(node, dt);
    const mm_transform *played = pose_for_search(node, skeleton, dt);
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

static void warn_of_unmet_filter(gd_instance *self) {
    matcher_node *node = self->state;
    bool unmet = node->character->state.matcher.filter_unmet;
    if (unmet && !node->filter_unmet)
        gd_wake(self, MATCHER_FILTER_UNMET);
    node->filter_unmet = unmet;
}

static int32_t detail_level(const matcher_node *node, void *skeleton, scene_view *view) {
    view_look_at(view, skeleton, &node->detail_options);
    mm_vec3 at = tilt_point_out(node, place_offset((mm_place){0}, node->body.seen));
    if (!view_shows(view, at, node->binding.link->radius * node->body.scale))
        return MM_DETAIL_HIDDEN;
    float distance = vec3_length(vec3_sub(at, view->eye.origin));
    return mm_detail_at(distance, view->options.reduced_distance, view->options.far_distance);
}

mm_slot matcher_begin_frame(gd_instance *self, float dt, bool interpolated, uint32_t turn, scene_view *view) {
    matcher_node *node = self->state;
    void *skeleton = binding_skeleton(node);
    if (!skeleton) {
        /* The model may be added later, or be swapped for another. */
        node->needs_binding |= node->character || (node->retry_seconds -= dt) <= 0;
        return (mm_slot){0};
    }
    mm_place earlier = node->character->state.place;
    mm_place shown = body_observe_frame(node, skeleton, dt, interpolated);
    if (!node->active) {
        node->character->state.place = shown;
        handover_watch(node, skeleton, dt);
        pose_set_influence(node, dt);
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
    void *player = gd_object(node->binding.player), *tree = gd_object(node->binding.tree);
    node->has_player &= player != NULL;
    if (node->binding.tree && !tree)
        gd_wake(self, MATCHER_LOOK_FOR_TREE);
    if (!player && !tree)
        return true;
    uint64_t id = gd.object_get_instance_id(self->object);
    if (tree)
        tree_advance(node, tree);
    else
        player_follow(node, player, node->selected_seconds > 0 ? node->character->state.last_seconds : 0);
    for (int32_t track = 1; gd_object(id) && node->character && node->active; track++) {
        if (!node->binding.layer_players || track == MM_TRACKS)
            return true;
        player_follow_layer(node, track);
    }
    return false;
}

void matcher_end_frame(gd_instance *self) {
    matcher_node *node = self->state;
    if (node->selected) {
        node->selected = false;
        void *skeleton = drive_player(self) ? gd_object(node->binding.skeleton) : NULL;
        if (!skeleton)
            return;
        pose_write(node, skeleton);
        pose_set_influence(node, 0);
        warn_of_unmet_filter(self);
        signals_note_clip(node);
    }
    matcher_deliver(self);
}
