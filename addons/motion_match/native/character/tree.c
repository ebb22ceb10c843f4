/* Plays a matcher's clips inside an AnimationTree. We advance the tree by hand, so that it has this frame's
 * clip. */
#include <string.h>

#include "character/node.h"

GD_METHOD(AnimationMixer, advance);
GD_METHOD(AnimationMixer, is_active);
GD_METHOD(AnimationNode, blend_animation);
GD_METHOD(Node, set_physics_process_internal);
GD_METHOD(Node, set_process_internal);

/* Many trees may share one animation node, so this is how it knows its matcher. */
static const matcher_node *driving;
static bool has_strays; /* one has run in a tree that no matcher drives */
enum { FRAMES_A_LOOK = 30 };

bool tree_should_be_looked_for(void) {
    static int32_t wait;
    bool due = has_strays && wait == 0;
    wait = due ? FRAMES_A_LOOK : wait - (wait > 0);
    has_strays = false;
    return due;
}

void tree_advance(matcher_node *node, void *tree) {
    static const uint8_t NO = 0;
    if (!gd_get_bool(&AnimationMixer_is_active, tree)) {
        node->tree_weight = 0;
        return;
    }
    gd_call(&Node_set_process_internal, tree, GD_ARGS(&NO), NULL);
    gd_call(&Node_set_physics_process_internal, tree, GD_ARGS(&NO), NULL);
    double delta = node->selected_seconds;
    node->tree_weight = 0;
    driving = node;
    gd_call(&AnimationMixer_advance, tree, GD_ARGS(&delta), NULL);
    driving = NULL;
}

static void blend(void *animation_node, const gd_name *animation, double time, double delta, double weight) {
    uint8_t no = 0;
    int64_t not_looped = 0;
    gd_call(&AnimationNode_blend_animation, animation_node,
            GD_ARGS(animation, &time, &delta, &no, &no, &weight, &not_looped), NULL);
}

void tree_node_process(gd_instance *self, const void *const *arguments, void *result) {
    /* Its length, position, step and loop mode, whether it will end, and whether it is endless. */
    static const float ENDLESS[] = {1, 0, 0, 1, 0, 1};
    gd_resize(GDEXTENSION_VARIANT_TYPE_PACKED_FLOAT32_ARRAY, result, sizeof ENDLESS / sizeof *ENDLESS);
    memcpy(gd.packed_float32_array_operator_index(result, 0), ENDLESS, sizeof ENDLESS);
    const matcher_node *node = driving;
    has_strays |= !node;
    if (!node || *(const uint8_t *)arguments[1])
        return;
    const mm_character_state *state = &node->character->state;
    const matcher_clip *clips = node->binding.names->clips;
    mm_playhead at = state->matcher.at;
    float left = 1, seconds = node->selected_seconds > 0 ? state->last_seconds : 0;
    for (int32_t i = state->transition.fade_count - 1; i >= 0; i--) {
        const mm_fade *fade = &state->transition.fades[i];
        float share = left * mm_fade_weight(fade->seconds, node->character->settings.blend_time);
        blend(self->object, &clips[at.clip].animation, at.time, seconds, share);
        at = fade->at, left -= share, seconds = 0; /* What fades fires no keys. */
    }
    blend(self->object, &clips[at.clip].animation, at.time, seconds, left);
    blend(self->object, &node->binding.weighing, 0, 0, 1);
}
