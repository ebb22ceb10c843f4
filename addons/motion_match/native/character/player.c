/* Keeps an AnimationPlayer on the character's clip and time. We advance the player by hand, so it follows the
 * character's play rate exactly, and has run by the time that the pose is read. */
#include "character/node.h"

GD_METHOD(AnimationMixer, advance);
GD_METHOD(AnimationPlayer, get_assigned_animation);
GD_METHOD(AnimationPlayer, get_current_animation_position);
GD_METHOD(AnimationPlayer, get_speed_scale);
GD_METHOD(AnimationPlayer, is_playing);
GD_METHOD(AnimationPlayer, play);
GD_METHOD(AnimationPlayer, play_section);
GD_METHOD(AnimationPlayer, reset_section);
GD_METHOD(AnimationPlayer, seek);
GD_METHOD(Node, set_physics_process_internal);
GD_METHOD(Node, set_process_internal);

/* A player that reaches the end of a clip stops, and drops its fades and sounds. */
static const float END_MARGIN = 2e-4f;
static const float LOST_SECONDS = 0.05f;
static const uint8_t YES = 1, NO = 0;

float player_speed(void *player) {
    return maxf(gd_get_float(&AnimationPlayer_get_speed_scale, player), 0);
}

static bool is_assigned(void *player, const gd_name *animation) {
    gd_name assigned = {0};
    gd_call(&AnimationPlayer_get_assigned_animation, player, NULL, &assigned);
    bool same = assigned.interned == animation->interned;
    gd_name_free(&assigned);
    return same;
}

static void seek(void *player, double time, bool fire_keys) {
    gd_call(&AnimationPlayer_seek, player, GD_ARGS(&time, &YES, fire_keys ? &NO : &YES), NULL);
}

/* `play` then `seek` would fire the keys at the start of the clip, and a key before the landing time. */
static void land(void *player, const gd_name *animation, double time, double blend) {
    double speed = 1, end = -1;
    if (is_assigned(player, animation)) {
        gd_call(&AnimationPlayer_play, player, GD_ARGS(animation, &blend, &speed, &NO), NULL);
        seek(player, time, false);
    } else {
        gd_call(&AnimationPlayer_play_section, player, GD_ARGS(animation, &time, &end, &blend, &speed, &NO),
                NULL);
        gd_call(&AnimationPlayer_reset_section, player, NULL, NULL);
    }
}

/* The manual callback mode would do this too, but a copy of the player would inherit it. */
static void stop_own_clock(void *player) {
    gd_call(&Node_set_process_internal, player, GD_ARGS(&NO), NULL);
    gd_call(&Node_set_physics_process_internal, player, GD_ARGS(&NO), NULL);
}

/* A clip that the player is fading out goes on firing its keys. So it cuts from one that has any, and the
 * skeleton gets the core's crossfade. */
static double players_blend(matcher_node *node, bool switched) {
    bool fading = node->has_player && node->character->state.transition.fade_count > 0;
    node->fade_is_ours = fading && (node->fade_is_ours || (switched && node->fires_keys));
    return fading && switched && !node->fade_is_ours ? node->character->settings.blend_time : 0;
}

static void advance(void *player, float seconds, float speed) {
    double delta = speed > 0 ? maxf(seconds, 0) / speed : 0;
    gd_call(&AnimationMixer_advance, player, GD_ARGS(&delta), NULL);
}

void player_follow(matcher_node *node, void *player, float seconds) {
    const mm_character_state *state = &node->character->state;
    mm_playhead at = state->matcher.at;
    mm_clip clip = node->character->database->clips[at.clip];
    matcher_clip names = node->clips[at.clip];
    bool switched = node->played_switches != state->matcher.switches;
    float end = maxf(clip.duration - END_MARGIN, 0), speed = player_speed(player);

    /* How far the player has to go. Asking it where it is keeps rounding from adding up. */
    float from = 0, step = INFINITY;
    if (node->has_player && !switched && gd_get_bool(&AnimationPlayer_is_playing, player) &&
        is_assigned(player, &names.animation)) {
        from = gd_get_float(&AnimationPlayer_get_current_animation_position, player);
        step = clip.loop ? seconds + remainderf(at.time - from - seconds, clip.duration) : at.time - from;
    }
    double blend = players_blend(node, switched);
    node->fires_keys = names.fires_keys;
    node->played_switches = state->matcher.switches;
    node->has_player = true;
    node->last_played = names.animation;
    float error = fabsf(step - seconds);
    if (error > LOST_SECONDS) {
        step = clip.loop ? fmodf(seconds, clip.duration) : minf(seconds, at.time);
        from = minf(at.time - step + (at.time < step ? clip.duration : 0), end);
        land(player, &names.animation, from, blend);
    }
    if (error > END_MARGIN)
        stop_own_clock(player);
    if (!names.player_loops && from + step > end) {
        advance(player, end - from, speed);
        if (!clip.loop || at.time > from)
            return;
        seek(player, 0, true);
        step = at.time;
    }
    advance(player, step, speed);
}
