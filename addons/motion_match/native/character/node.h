/* The parts of a matcher's frame. Those that take a matcher_node need it bound. */
#ifndef CHARACTER_NODE_H
#define CHARACTER_NODE_H

#include "api/matcher_node.h"
#include "mm/crowd/schedule.h"
#include "mm/record/recorder.h"
#include "scene/tick_list.h"
#include "scene/view.h"

extern tick_list matchers;

/* The ticker calls these. */
void matchers_tick_physics(float dt);
void matchers_tick(float dt, bool interpolated);
void pose_readers_tick(float dt);

void matcher_physics_tick(gd_instance *self, float dt);

/* A drawn frame. Each step is taken for all nodes before the next, and the schedule runs before the last. The
 * game's code may run in the first and the last, but not between them. */
void matcher_bind_if_due(gd_instance *self);
mm_slot matcher_begin_frame(gd_instance *self, float dt, bool interpolated, uint32_t turn, scene_view *view);
void matcher_end_frame(gd_instance *self);

/* The engine's work on hundreds of characters empties the caches. It and the game mostly take them in the
 * list's order, so the parts that those after `slot` will need are fetched meanwhile. */
enum { FETCH_BODY = 1, FETCH_POSE = 2, FETCH_FEET = 4 };
void lookahead_fetch(int32_t slot, uint32_t parts);

/* The node's own, times its player's. */
float matcher_time_scale(const matcher_node *node);

/* The core works at the size that the database was baked at, so its lengths are the world's over body.scale.
 */
void body_reset(matcher_node *node, void *skeleton);
void body_place(matcher_node *node, void *skeleton);
void body_pass_input(matcher_node *node);
void body_step(matcher_node *node, void *skeleton, bool physics, float dt);
void body_observe_physics(matcher_node *node, void *skeleton, float dt);
/* Returns where the character is drawn, for the core. */
mm_place body_observe_frame(matcher_node *node, void *skeleton, float dt, bool interpolated);

/* In the core's lengths. */
mm_place body_place_now(const matcher_node *node, void *skeleton);

/* Whether Python must look at the route's node again. */
bool path_is_due(const gd_instance *self);

void ground_probe(matcher_node *node, float dt);

/* Brings the player to the character's clip and time, of which `seconds` are new. It may run the game's
 * method tracks, so afterwards the node may be unbound or freed. */
void player_follow(matcher_node *node, void *player, float seconds);
/* The same for the player of one of `layers`. */
void player_follow_layer(matcher_node *node, int32_t index);

void signals_note_clip(matcher_node *node);

#endif
