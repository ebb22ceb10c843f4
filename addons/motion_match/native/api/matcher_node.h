/* The state of a MotionMatcherNode, and what Python may ask of its C. Each field has one writer. */
#ifndef MATCHER_NODE_H
#define MATCHER_NODE_H

#include "detail_options.h"
#include "mm/character/event_queue.h"
#include "mm/crowd/detail.h"
#include "skeleton_link.h"
#include "ticker.h"

/* What C wakes Python for. */
enum {
    MATCHER_BIND = -2,
    MATCHER_READ_ROUTE = -3,
    MATCHER_LEARN_TAGS = -4,
    MATCHER_FILTER_UNMET = -5,
    MATCHER_LOST_GRIP = -6,
    MATCHER_LOST_PARTNER = -7,
    MATCHER_LOOK_FOR_TREE = -8
};

typedef struct matcher_clip {
    gd_name name;
    gd_name animation; /* what the player calls it */
    bool player_loops;
    bool fires_keys;         /* it has a method or an audio track */
    gd_name layer_animation; /* what a layer's player calls it, or empty */
    bool lacks_bones;        /* its animation has only the other tracks */
} matcher_clip;

/* One database's names, by the core's numbers. They last until shutdown, since queued events outlive a
 * binding. */
typedef struct matcher_names {
    const gd_name *signals; /* for each kind of the core's events, then clip_changed */
    const gd_name *events, *actions, *layers;
    const matcher_clip *clips;
} matcher_names;

/* What Python has found and made for the node. It owns the memory. */
typedef struct matcher_binding {
    const skeleton_link *link;
    mm_transform *poses;                  /* room for four */
    uint64_t skeleton, player, body, ray; /* ids; the player's and the CharacterBody3D's may be 0 */
    uint64_t modifier, collision; /* ids of our SkeletonModifier3D, and of a KinematicCollision3D or 0 */
    uint64_t tree;    /* the id of an AnimationTree that plays us through a MotionMatchAnimationNode, or 0 */
    gd_name weighing; /* its animation by which it tells us `tree_weight` */
    uint64_t own_colliders; /* the id of a node: no collider at or below it is ground */
    float model_yaw;        /* the way that the model faces in its own file */

    /* For a model that is made of nodes, the id of the one that each bone of a hidden skeleton moves. */
    const uint64_t *pieces;
    int32_t piece_count;
    /* These are of the database that plays. */
    const matcher_names *names;
    gd_table tags; /* the bit of each spelling that has been met */
    /* By track, hidden players for what a layer's clips have besides bones; or NULL. */
    const uint64_t *layer_players;
} matcher_binding;

/* Where Python got the character's route from. */
typedef struct matcher_route {
    uint64_t path, agent;  /* ids, or 0 */
    const mm_vec3 *points; /* in the path's own space or else the world's, one for each of the route's */
    const void *awaited;   /* the NodePath of a path or an agent that is not there yet, or NULL */
    bool due;              /* Python must look at it again */
} matcher_route;

/* What has been seen of the body. Lengths are the world's. */
typedef struct matcher_body {
    mm_place observed, seen; /* at the last observation, and at the last look */
    float scale;             /* of the character in the world */
    bool moves_in_process;   /* rather than in physics */
    bool busy_in_physics;    /* the last physics step moved it, or asked how to */
    bool stepped, velocity_asked, yaw_asked;
    float yaw_error;  /* how far the model faced from the yaw that it was last given */
    bool just_placed; /* until a physics step has passed, interpolation may still give the old place */
    bool unwatched;   /* it was paused, or was another's, until the next observation */
    float fall_speed;
    mm_frame platform; /* its velocity */
    mm_frame carried;  /* since the last frame was drawn */
} matcher_body;

/* A node that a hand is held on. */
typedef struct matcher_grip {
    uint64_t target, attachment; /* ids; the second is of the BoneAttachment3D that carries the first, or 0 */
    mm_transform into_carrier;   /* from that attachment's space to its bone's in the database */
    float carrier_scale;
    mm_quat into_hand; /* from the axes of Godot's hand to the database's */
} matcher_grip;

typedef struct matcher_pair {
    uint64_t id; /* of the partner's node, or 0 */
    const struct matcher_node *partner;
    int32_t move, other_move;
    bool leads;
} matcher_pair;

typedef struct matcher_ray {
    mm_vec3 at;
    float seconds_left; /* before the same place is worth another look */
} matcher_ray;

typedef struct matcher_node {
    ticked tick;

    /* The game writes these, as properties. */
    mm_vec3 desired_velocity, desired_facing, look_direction;
    mm_vec3 aim_direction, up_direction;
    float time_scale, path_speed, influence, fade_time, tree_weight;
    bool active, airborne, sees_obstacles;
    detail_options detail_options;
    gd_collection required_tags, excluded_tags, favoured_tags;

    /* Python writes these. */
    matcher_binding binding;
    matcher_route route;
    bool has_ties; /* it has ever had a grip or a pair */

    /* Only C writes the rest. */
    mm_character *character;               /* NULL while it is not bound */
    uint64_t required, excluded, favoured; /* the tags, as bits */
    bool needs_binding, needs_reset, needs_placing;
    bool never_waits; /* for the search budget */
    bool selected;    /* in this frame, and the scene has not been given the result yet */
    bool filter_unmet;
    float selected_seconds;
    float yaw, model_yaw; /* the last answer, and how far the model is turned from what is given that yaw */
    mm_detail detail;
    matcher_body body;
    float fade_left, shown_influence; /* seconds; and what the modifier was last given */
    mm_place earlier_place;           /* of the character's previous pose */

    bool has_written;              /* nothing else has posed the skeleton since `written` */
    bool lacks_bones;              /* the clip that the player has */
    bool has_skeleton, has_player; /* the pose and the clip there are ours */
    bool fires_keys;               /* the clip that the player has */
    bool fade_is_ours;             /* the player has cut, and the core is crossfading */
    bool resuming;                 /* blend from the recorded poses */
    uint32_t played_switches, last_switches;
    gd_name last_played, last_clip; /* by the player, and as clip_changed told */
    mm_transform *written;          /* the last pose that we gave the skeleton */
    mm_transform *played;           /* the player's, read for a search */
    size_t pose_size;
    const void *skeleton_place; /* where it last was; only to prefetch, since it may be gone */
    mm_event_queue events;
    matcher_ray rays[MM_MAX_LEGS][2]; /* by leg and probe; nothing after the first few is prefetched */

    float retry_seconds;       /* before a binding that failed is tried again */
    mm_transform *recorded[2]; /* the last two shown while it was not active */
    mm_place recorded_at[2];
    float recorded_dt;
    float path_transform[12], path_scale; /* by which the route was last placed */
    bool layer_plays[MM_TRACKS];
    matcher_grip grips[MM_HANDS]; /* Python writes these too */
    matcher_pair pair;
    mm_vec3 asked_of_agent;
    uint32_t layer_moves_begun[MM_TRACKS];
} matcher_node;

typedef struct matcher_modifier {
    matcher_node *matcher;
} matcher_modifier;

/* Has Python woken to bind the node when it is next needed, if it is in a running game's tree. */
void matcher_request_binding(matcher_node *node);

/* Binds the node, and does whatever else is due. Returns its skeleton, or NULL if it cannot play. */
void *matcher_ready(gd_instance *self);

/* Once `binding` is filled in, stands the character where its skeleton is. If it takes over from an `earlier`
 * one on that skeleton, it blends from that one's pose, keeps its momentum unless it has been moved, and
 * returns true. */
bool matcher_start(matcher_node *node, mm_character *character, const mm_character *earlier);
void matcher_stop(matcher_node *node);

/* Call the first before the character changes its database, and the second once `binding` has followed it. */
void matcher_interrupt(matcher_node *node);
void matcher_follow_database(matcher_node *node);

/* Call the first before the character is saved or restored, and the second after it is restored. */
void matcher_prepare_rollback(matcher_node *node);
void matcher_follow_restored(matcher_node *node);

/* Puts the route's points where their Path3D is, and keeps them there. */
void matcher_follow_path(matcher_node *node);

/* Emits the signals that are waiting. Afterwards the node may be unbound or freed. */
void matcher_deliver(gd_instance *self);

/* Leaves the pose that is being shown on the skeleton, for whatever takes it over. */
void matcher_hand_over(matcher_node *node);

/* After that, lets the pose fade over `fade_time`. */
void matcher_fade_out(matcher_node *node);

/* From the world to the core's lengths and axes, and back. */
mm_vec3 matcher_vector_in(const matcher_node *node, mm_vec3 vector);
mm_vec3 matcher_point_in(const matcher_node *node, mm_vec3 point);
mm_vec3 matcher_vector_out(const matcher_node *node, mm_vec3 vector);
mm_vec3 matcher_point_out(const matcher_node *node, mm_vec3 point);

/* Gives the character the place of a hand's target. False if that is gone, or is not finite. */
bool matcher_pass_grip(matcher_node *node, int32_t hand);

/* Records the skeleton's pose as the one to blend from. */
void matcher_hold_pose(matcher_node *node);

/* Sets how the matchers share a frame; see mm_schedule. False if the threads cannot be started. */
bool matchers_schedule(int32_t threads, int32_t search_budget);

void matcher_notify(gd_instance *self, int32_t what);
void matcher_get_velocity(gd_instance *self, const void *const *arguments, void *result);
void matcher_get_yaw(gd_instance *self, const void *const *arguments, void *result);
void matcher_get_orientation(gd_instance *self, const void *const *arguments, void *result);
void matcher_is_climbing(gd_instance *self, const void *const *arguments, void *result);
void matcher_get_action(gd_instance *self, const void *const *arguments, void *result);
void matcher_take_safe_velocity(gd_instance *self, const void *const *arguments, void *result);
void tree_node_process(gd_instance *self, const void *const *arguments, void *result);
void matcher_get_clip(gd_instance *self, const void *const *arguments, void *result);
void matcher_get_time(gd_instance *self, const void *const *arguments, void *result);
void matcher_get_cost(gd_instance *self, const void *const *arguments, void *result);
void matcher_get_switch_count(gd_instance *self, const void *const *arguments, void *result);
void matcher_reset(gd_instance *self, const void *const *arguments, void *result);
void matcher_set_time_scale(gd_instance *self, const void *const *arguments, void *result);

void modifier_process(gd_instance *self, const void *const *arguments, void *result);
void modifier_record_pose(gd_instance *self, const void *const *arguments, void *result);

#endif
