/* The frame of a MotionMatcherNode. Python binds the node to its scene and owns all the memory. */
#ifndef MATCHER_NODE_H
#define MATCHER_NODE_H

#include "detail_options.h"
#include "mm/character/event_queue.h"
#include "mm/crowd/detail.h"
#include "skeleton_link.h"
#include "ticker.h"

/* What C wakes Python for. */
enum { MATCHER_BIND = -2, MATCHER_READ_ROUTE = -3, MATCHER_FILTER_UNMET = -5 };

typedef struct matcher_clip {
    gd_name name;
    gd_name animation; /* what the player calls it */
    bool player_loops;
    bool fires_keys;         /* it has a method or an audio track */
    gd_name layer_animation; /* what a layer's player calls it, or empty */
} matcher_clip;

/* One database's names, by the core's numbers. They last until shutdown, since queued events outlive a
 * binding. */
typedef struct matcher_names {
    const gd_name *signals; /* for each kind of the core's events, then clip_changed */
    const gd_name *events, *actions;
    const matcher_clip *clips;
} matcher_names;

/* A hidden player for what a layer's clips have besides bones: method keys, sounds and properties. */
typedef struct matcher_layer {
    uint64_t player;
    int32_t track; /* of the core's actions */
    uint32_t moves_begun;
    bool playing;
} matcher_layer;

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

/* The Path3D that the character's route lies on. */
typedef struct matcher_path {
    uint64_t id;           /* or 0 */
    const mm_vec3 *points; /* in the path's own space, one for each of the route's */
    const void *awaited;   /* the NodePath of a path or an agent that is not there yet, or NULL */
    bool due;              /* Python must look at it again */
    bool placed;           /* the route is where this transform and scale put it */
    float transform[12], scale;
} matcher_path;

typedef struct matcher_ray {
    mm_vec3 at;
    float seconds_left; /* before the same place is worth another look */
} matcher_ray;

typedef struct matcher_node {
    ticked tick;
    mm_vec3 desired_velocity, desired_facing, look_direction;
    float time_scale, path_speed;
    bool active, airborne;
    detail_options detail_options;

    bool never_waits; /* its searches never wait for the budget */
    bool selected;    /* in this frame, and the scene has not been given the result yet */
    mm_detail detail;
    float selected_seconds;

    float yaw, model_yaw; /* the last answer, and the way that the model faces in its own file */
    bool needs_binding, needs_reset, needs_placing;
    float retry_seconds; /* before a binding that failed is tried again */
    bool resuming;       /* blend from the recorded poses */

    mm_character *character; /* NULL while it is not bound */
    const skeleton_link *link;
    const matcher_names *names;
    matcher_layer *layers;
    int32_t layer_count;
    uint64_t skeleton, player, body_node, ray, agent; /* ids; all but the first may be 0 */
    mm_transform *written;                            /* the last pose that we gave the skeleton */
    mm_transform *played;                             /* the player's, read for a search */
    mm_transform *recorded[2];                        /* the last two shown while it was not active */
    mm_place recorded_at[2];
    mm_place earlier_place; /* of the character's previous pose */

    const void *skeleton_place; /* where it last was; only to prefetch, since it may be gone */
    size_t pose_size;
    matcher_body body;
    matcher_path path;
    uint64_t own_colliders; /* the id of a node: no collider at or below it is ground */
    mm_event_queue events;
    gd_name last_clip; /* that clip_changed told of */
    uint32_t last_switches;
    uint32_t played_switches;
    gd_name last_played;           /* by the player */
    bool has_skeleton, has_player; /* the pose and the clip there are ours */
    bool fires_keys;               /* the clip that the player has */
    bool fade_is_ours;             /* the player has cut, and the core is crossfading */
    bool filter_unmet;
    float recorded_dt;
    matcher_ray rays[8][2]; /* by leg and probe; last, since few are used */
} matcher_node;

typedef struct matcher_modifier {
    matcher_node *matcher;
} matcher_modifier;

/* Binds and resets the node if that is due. Returns its skeleton, or NULL if it cannot play. */
void *matcher_ready(gd_instance *self);

/* Moves the route's points if their Path3D has moved. */
void matcher_place_path(matcher_node *node);

/* See mm_event_queue_collect. */
void matcher_collect(matcher_node *node, float dt);

/* Collects, and emits the signals. Afterwards the node may be unbound or freed. */
void matcher_deliver(gd_instance *self);

/* Records the skeleton's pose as the one to blend from. */
void matcher_hold_pose(matcher_node *node);

/* Leaves the pose that is being shown on the skeleton, for whatever takes it over. */
void matcher_hand_over(matcher_node *node);

/* Stands a newly bound character where its skeleton is. If it replaces an `earlier` one on that skeleton, it
 * blends from that one's pose, and keeps its momentum unless it has been moved. */
void matcher_start(matcher_node *node, const mm_character *earlier);

/* Sets how the matchers share a frame; see mm_schedule. False if the threads cannot be started. */
bool matchers_schedule(int32_t threads, int32_t search_budget);

void matcher_notify(gd_instance *self, int32_t what);
void matcher_get_velocity(gd_instance *self, const void *const *arguments, void *result);
void matcher_get_yaw(gd_instance *self, const void *const *arguments, void *result);
void matcher_get_clip(gd_instance *self, const void *const *arguments, void *result);
void matcher_get_time(gd_instance *self, const void *const *arguments, void *result);
void matcher_get_cost(gd_instance *self, const void *const *arguments, void *result);
void matcher_get_switch_count(gd_instance *self, const void *const *arguments, void *result);
void matcher_set_time_scale(gd_instance *self, const void *const *arguments, void *result);

void modifier_process(gd_instance *self, const void *const *arguments, void *result);
void modifier_record_pose(gd_instance *self, const void *const *arguments, void *result);

#endif
