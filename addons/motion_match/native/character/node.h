/* The parts of a matcher's frame, each file using only those after it. Most need the node bound. */
#ifndef CHARACTER_NODE_H
#define CHARACTER_NODE_H

#include "api/matcher_node.h"
#include "mm/crowd/schedule.h"
#include "mm/record/recorder.h"
#include "scene/tick_list.h"
#include "scene/view.h"

/* matchers.c and pose_reader.c, for the ticker */
void matchers_tick_physics(float dt);
void matchers_tick(float dt, bool interpolated);
void pose_readers_tick(float dt);

/* frame.c. A drawn frame is binding_update, begin, the schedule, and end, each for all nodes before the next.
 * The game's code may run in the first and the last, but not between them. */
void matcher_physics_tick(gd_instance *self, float dt);
mm_slot matcher_begin_frame(gd_instance *self, float dt, bool interpolated, uint32_t turn, scene_view *view);
void matcher_end_frame(gd_instance *self);

/* binding.c. The two halves of matcher_ready: what may wake Python, and what does not. */
void binding_update(gd_instance *self);
void *binding_skeleton(matcher_node *node);

/* handover.c */
void handover_watch(matcher_node *node, void *skeleton, float dt);
void handover_resume(matcher_node *node, void *skeleton);

/* pose.c. Bones that are not `wanted` are read from the character; NULL wants all. */
const mm_transform *pose_read(const matcher_node *node, void *skeleton, const bool *wanted,
                              mm_transform *pose);
const mm_transform *pose_for_search(matcher_node *node, void *skeleton,
                                    float dt); /* or NULL for the core's own */
void pose_set_influence(matcher_node *node, float dt);
void pose_write(matcher_node *node, void *skeleton);
void pose_show(const matcher_node *node, void *skeleton);

/* body.c. The core works at the size of the bake, so its lengths and places are the world's over body.scale.
 */
void body_reset(matcher_node *node, void *skeleton);
void body_place(matcher_node *node, void *skeleton);
void body_pass_input(matcher_node *node);
void body_step(matcher_node *node, void *skeleton, bool physics, float dt);
void body_observe_physics(matcher_node *node, void *skeleton, float dt);
mm_place body_observe_frame(matcher_node *node, void *skeleton, float dt, bool interpolated); /* as drawn */
mm_place body_place_now(const matcher_node *node, void *skeleton);

/* player.c. Brings a player to the character's clip and time, of which `seconds` are new. That may run the
 * game's method tracks, so afterwards the node may be unbound or freed. */
void player_follow(matcher_node *node, void *player, float seconds);
void player_follow_layer(matcher_node *node, int32_t track);
float matcher_time_scale(const matcher_node *node); /* the node's own, times its player's */

/* tilt.c. Where up is not +Y, the core works in a world that is turned so that it is. Lengths stay. */
void tilt_follow_up(matcher_node *node, mm_vec3 pivot);

static inline bool is_tilted(const matcher_node *node) {
    return node->character && node->character->input.tilt.rotation.w != 0;
}

static inline mm_vec3 tilt_in(const matcher_node *node, mm_vec3 vector) {
    return is_tilted(node) ? quat_rotate(node->character->input.tilt.rotation, vector) : vector;
}

static inline mm_vec3 tilt_out(const matcher_node *node, mm_vec3 vector) {
    return is_tilted(node) ? quat_rotate(quat_inverse(node->character->input.tilt.rotation), vector) : vector;
}

static inline mm_vec3 tilt_point_in(const matcher_node *node, mm_vec3 point) {
    return is_tilted(node) ? transform_point(node->character->input.tilt, point) : point;
}

static inline mm_vec3 tilt_point_out(const matcher_node *node, mm_vec3 point) {
    return is_tilted(node) ? tilt_out(node, vec3_sub(point, node->character->input.tilt.translation)) : point;
}

/* senses.c, with physics */
void senses_look_for_wall(matcher_node *node);
void senses_ask_agent(matcher_node *node, void *agent);

/* ties.c: to what its hands hold, and to its partner in a paired move. This may wake Python. */
void ties_update(gd_instance *self);
const matcher_node *ties_partner(const matcher_node *node); /* while the two play their moves; or NULL */

/* tree.c. It may run the game's code, as a player may. */
void tree_advance(matcher_node *node, void *tree);
bool tree_should_be_looked_for(void); /* once a frame: the game may have added one */

/* ground.c, path.c, tags.c and signals.c */
void ground_probe(matcher_node *node, float dt);
bool path_is_due(const gd_instance *self); /* for Python to look at again */
void path_place(matcher_node *node);
void tags_update(matcher_node *node, bool changed);
void tags_pass(const matcher_node *node);
void signals_collect(matcher_node *node, float dt); /* see mm_event_queue_collect */
void signals_note_clip(matcher_node *node);

/* lookahead.c. The engine's work on hundreds of characters empties the caches. It and the game mostly take
 * them in the list's order, so the parts that those after `slot` will need are fetched meanwhile. */
extern tick_list matchers;
enum { FETCH_BODY = 1, FETCH_POSE = 2, FETCH_FEET = 4 };
void lookahead_fetch(int32_t slot, uint32_t parts);

#endif
