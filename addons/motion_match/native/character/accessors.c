/* The methods that a game calls every frame. */
#include "character/node.h"

/* Returns whether the node is bound and in play. */
static bool step(gd_instance *self) {
    const matcher_node *node = self->state;
    if (node->tick.can_process && node->body.stepped && node->character && !node->needs_reset)
        return true;
    lookahead_fetch(node->tick.slot, FETCH_BODY);
    void *skeleton = node->tick.can_process ? matcher_ready(self) : NULL;
    if (!skeleton)
        return false;
    bool physics = scene_in_physics();
    body_step(self->state, skeleton, physics, (float)scene_delta(self->object, physics));
    return true;
}

void matcher_get_velocity(gd_instance *self, const void *const *arguments, void *result) {
    matcher_node *node = self->state;
    mm_vec3 velocity = VEC3_ZERO;
    if (step(self)) {
        node->body.velocity_asked |= node->body.stepped;
        velocity = vec3_scale(tilt_out(node, node->character->state.movement.velocity),
                              node->body.scale * matcher_time_scale(node));
    } else if (node->tick.can_process) {
        velocity =
            vec3_flat(node->desired_velocity); /* With a broken set-up, the game can still be played. */
    }
    *(mm_vec3 *)result = velocity;
}

void matcher_get_yaw(gd_instance *self, const void *const *arguments, void *result) {
    matcher_node *node = self->state;
    if (step(self))
        node->body.yaw_asked |= node->body.stepped;
    mm_vec3 facing =
        vec3_flat(vec3_length(node->desired_facing) > 0 ? node->desired_facing : node->desired_velocity);
    if (node->character && !node->needs_reset)
        node->yaw = node->character->state.movement.yaw;
    else if (vec3_length(facing) > 0)
        node->yaw = vec3_yaw(facing);
    *(double *)result = wrap_angle(node->yaw - node->model_yaw);
}

void matcher_get_orientation(gd_instance *self, const void *const *arguments, void *result) {
    const matcher_node *node = self->state;
    double yaw;
    matcher_get_yaw(self, arguments, &yaw);
    mm_quat level = is_tilted(node) ? quat_inverse(node->character->input.tilt.rotation) : QUAT_IDENTITY;
    *(mm_quat *)result = quat_multiply(level, quat_from_yaw((float)yaw));
}

void matcher_is_climbing(gd_instance *self, const void *const *arguments, void *result) {
    const matcher_node *node = self->state;
    *(uint8_t *)result = node->character && node->active && mm_character_is_climbing(node->character);
}

void matcher_get_action(gd_instance *self, const void *const *arguments, void *result) {
    const matcher_node *node = self->state;
    const gd_name *layer = arguments[0], none = {0}, *action = &none;
    if (!node->character || node->needs_binding || node->needs_reset || node->resuming)
        matcher_ready(self);
    const mm_repertoire *repertoire = node->character ? &node->character->database->repertoire : NULL;
    for (int32_t i = 0; repertoire && i <= repertoire->layer_count; i++) {
        const mm_track *track = &node->character->state.actions.tracks[i];
        if (track->playing && layer->interned == (i ? node->binding.names->layers[i - 1].interned : 0))
            action = &node->binding.names->actions[repertoire->moves[track->move].action];
    }
    gd_name_copy(result, action);
}

static const mm_matcher *matcher_of(gd_instance *self) {
    static const mm_matcher none;
    matcher_node *node = self->state;
    matcher_ready(self);
    return node->character ? &node->character->state.matcher : &none;
}

void matcher_get_clip(gd_instance *self, const void *const *arguments, void *result) {
    const matcher_node *node = self->state;
    const mm_matcher *matcher = matcher_of(self);
    gd_name clip = node->character ? node->binding.names->clips[matcher->at.clip].name : (gd_name){0};
    /* A new context has chosen nothing until the next frame. */
    if (matcher->must_search && matcher->switches == node->last_switches)
        clip = node->last_clip;
    gd_name_to_string(result, &clip);
}

void matcher_get_time(gd_instance *self, const void *const *arguments, void *result) {
    *(double *)result = matcher_of(self)->at.time;
}

void matcher_get_cost(gd_instance *self, const void *const *arguments, void *result) {
    *(double *)result = matcher_of(self)->cost;
}

void matcher_get_switch_count(gd_instance *self, const void *const *arguments, void *result) {
    *(int64_t *)result = matcher_of(self)->switches;
}

void matcher_reset(gd_instance *self, const void *const *arguments, void *result) {
    ((matcher_node *)self->state)->needs_reset = true;
}

void matcher_set_time_scale(gd_instance *self, const void *const *arguments, void *result) {
    double scale = *(const double *)arguments[0];
    if (scale >= 0 && scale <= 100)
        ((matcher_node *)self->state)->time_scale = (float)scale;
    else
        gd_error("MotionMatcherNode.time_scale is %g, and is ignored. Pass a number from 0 to 100.", scale);
}
