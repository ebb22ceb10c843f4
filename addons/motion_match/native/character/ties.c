/* Keeps a matcher's hands on the nodes that they hold, and its paired move in step with its partner's. */
#include "character/node.h"

/* With no scale. */
static mm_quat rotation_of(const gd_transform *transform) {
    mm_vec3 y = vec3_normalize(gd_transform_vector(transform, VEC3_UP));
    mm_vec3 z = gd_transform_vector(transform, (mm_vec3){0, 0, 1});
    mm_quat tip = y.y > -0.9999f ? quat_normalize((mm_quat){y.z, 0, -y.x, 1 + y.y}) : (mm_quat){1, 0, 0, 0};
    return quat_multiply(tip, quat_from_yaw(vec3_yaw(quat_rotate(quat_inverse(tip), z))));
}

bool matcher_pass_grip(matcher_node *node, int32_t hand) {
    const matcher_grip *tie = &node->grips[hand];
    void *target = scene_node(tie->target), *attachment = scene_node(tie->attachment);
    if (!target || (tie->attachment && !attachment))
        return false;
    /* An attachment is a frame behind its bone, so only the way from it to the target is used. */
    gd_transform world = attachment ? scene_transform(target) : scene_drawn_transform(target);
    mm_transform at = {rotation_of(&world), matcher_point_in(node, world.origin)};
    if (attachment) {
        gd_transform carrier = scene_transform(attachment);
        at = transform_compose(
            tie->into_carrier,
            (mm_transform){quat_multiply(quat_inverse(rotation_of(&carrier)), at.rotation),
                           vec3_scale(gd_transform_into(&carrier, world.origin), tie->carrier_scale)});
    } else if (is_tilted(node)) {
        at.rotation = quat_multiply(node->character->input.tilt.rotation, at.rotation);
    }
    if (!vec3_is_finite(at.translation) || !isfinite(quat_dot(at.rotation, at.rotation)))
        return false;
    mm_grip *grip = &node->character->input.grips[hand];
    grip->place = place_moved((mm_place){0}, at.translation);
    grip->rotation = quat_multiply(at.rotation, tie->into_hand);
    return true;
}

static const matcher_node *bound_partner(const matcher_node *node) {
    return node->character && gd_object(node->pair.id) && node->pair.partner->character ? node->pair.partner
                                                                                        : NULL;
}

const matcher_node *ties_partner(const matcher_node *node) {
    const matcher_node *partner = bound_partner(node);
    const mm_track *track = partner ? &node->character->state.actions.tracks[0] : NULL;
    return track && track->playing && track->move == node->pair.move ? partner : NULL;
}

void ties_update(gd_instance *self) {
    matcher_node *node = self->state;
    bool lost = false;
    for (int32_t hand = 0; hand < MM_HANDS && node->character; hand++)
        if (node->grips[hand].target && node->character->input.grips[hand].holds &&
            !matcher_pass_grip(node, hand)) {
            node->character->input.grips[hand].holds = false;
            lost = true;
        }
    if (lost)
        gd_wake(self, MATCHER_LOST_GRIP);
    const matcher_node *partner = ties_partner(node);
    if (partner && mm_character_lost_partner(node->character, node->pair.move, partner->character,
                                             node->pair.other_move))
        gd_wake(self, MATCHER_LOST_PARTNER);
}
