/* Keeps an AnimationPlayer on the character's clip and time. We advance the player by hand, so it follows the
 * character's play rate exactly, and has run by the time that the pose is read. */
#include "character/node.h"

GD_METHOD(AnimationMixer, advance);
GD_METHOD(AnimationPlayer, get_assigned_animation);
GD_METHOD(AnimationPlayer, get_current_animation_position);
GD_METHOD(AnimationPlayer, get_speed_scale);
GD_METHOD(AnimationPlayer, is_playing);
GD_METHOD(AnimationPlayer, pause);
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

static float player_speed(void *player) {
    return maxf(gd_get_float(&AnimationPlayer_get_speed_scale, player), 0);
}

float matcher_time_scale(const matcher_node *node) {
    const matcher_node *partner = node->has_ties && !node->pair.leads ? ties_partner(node) : NULL;
    node = partner ? partner : node;
    void *player = node->active ? gd_object(node->binding.player) : NULL;
    return node->time_scale * (player ? player_speed(player) : 1);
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
        bool restarts = time < (double)END_MARGIN;
        seek(player, restarts ? 0 : time, restarts);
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

/* One frame's work for a player. It is a copy, since the player may run code that rebinds the node. */
typedef struct player_step {
    gd_name animation;
    mm_clip clip;
    float time, seconds;
    bool continues; /* from where the player was left */
    bool player_loops;
    double blend;
} player_step;

static void follow(void *player, player_step to) {
    float duration = to.clip.duration, end = maxf(duration - END_MARGIN, 0), speed = player_speed(player);

    /* How far the player has to go. Asking it where it is keeps rounding from adding up. */
    float from = 0, step = INFINITY;
    if (to.continues && gd_get_bool(&AnimationPlayer_is_playing, player) &&
        is_assigned(player, &to.animation)) {
        from = gd_get_float(&AnimationPlayer_get_current_animation_position, player);
        step = to.clip.loop ? to.seconds + remainderf(to.time - from - to.seconds, duration) : to.time - from;
    }
    float error = fabsf(step - to.seconds);
    if (error > LOST_SECONDS) {
        step = to.clip.loop ? fmodf(to.seconds, duration) : minf(to.seconds, to.time);
        from = minf(to.time - step + (to.time < step ? duration : 0), end);
        land(player, &to.animation, from, to.blend);
    }
    if (error > END_MARGIN)
        stop_own_clock(player);
    if (!to.player_loops && from + step > end) {
        advance(player, end - from, speed);
        if (!to.clip.loop || to.time > from)
            return;
        seek(player, 0, true);
        step = to.time;
    }
    advance(player, step, speed);
}

void player_follow(matcher_node *node, void *player, float seconds) {
    const mm_matcher *matcher = &node->character->state.matcher;
    const matcher_clip *names = &node->binding.names->clips[matcher->at.clip];
    bool switched = node->played_switches != matcher->switches;
    player_step to = {.animation = names->animation,
                      .clip = node->character->database->clips[matcher->at.clip],
                      .time = matcher->at.time,
                      .seconds = seconds,
                      .continues = node->has_player && !switched,
                      .player_loops = names->player_loops,
                      .blend = players_blend(node, switched)};
    node->fires_keys = names->fires_keys;
    node->lacks_bones = names->lacks_bones;
    node->has_written &= names->lacks_bones;
    node->played_switches = matcher->switches;
    node->has_player = true;
    node->last_played = names->animation;
    follow(player, to);
}

void player_follow_layer(matcher_node *node, int32_t index) {
    const mm_track *track = &node->character->state.actions.tracks[index];
    bool played = node->layer_plays[index];
    bool plays = track->playing && node->binding.names->clips[track->at.clip].layer_animation.interned;
    bool continues = played && node->layer_moves_begun[index] == track->moves_begun;
    node->layer_plays[index] = plays;
    node->layer_moves_begun[index] = track->moves_begun;
    void *player = played || plays ? gd_object(node->binding.layer_players[index]) : NULL;
    if (player && plays) {
        mm_clip clip = node->character->database->clips[track->at.clip];
        follow(player, (player_step){.animation = node->binding.names->clips[track->at.clip].layer_animation,
                                     .clip = clip,
                                     .time = track->at.time,
                                     .seconds = node->selected_seconds,
                                     .continues = continues,
                                     .player_loops = clip.loop});
    } else if (player) {
        gd_call(&AnimationPlayer_pause, player, NULL, NULL);
    }
}
