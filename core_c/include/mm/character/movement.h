/* What a character asks of its body, and what it learns from what the body really did. Vectors are on the
 * ground plane, along the world's axes, and relative to the ground if that moves. */
#ifndef MM_MOVEMENT_H
#define MM_MOVEMENT_H

#include "mm/character/follow.h"
#include "mm/character/steering.h"

/* The plane at which the body would be stopped, if it went on as it wants to. */
typedef struct mm_wall {
    bool found;
    mm_place point;
    mm_vec3 normal;
} mm_wall;

typedef struct mm_movement {
    mm_vec3 velocity; /* asked of the body for the last step */
    float yaw;        /* asked of it too */
    mm_vec3 real_velocity, real_acceleration;
    float real_yaw;

    mm_steering steering; /* how it would move with nothing in the way */
    mm_vec3 gap;          /* in the blend mode, from the body to where the steering would have it */
    mm_vec3 obstacle;     /* the direction in which it has been held back for `held_seconds` */
    float held_seconds;
    float unturned_seconds; /* for how long it has ignored the yaw that was asked */
    bool was_sudden;        /* the last step may have been a teleport */
    bool awaiting_body;     /* a step has been asked for, and not yet observed */
    /* The host writes the rest. */
    mm_vec3 detour; /* added to the wanted velocity, to get round others */
    mm_wall wall;
    mm_follow follow;
} mm_movement;

/* One point of a trajectory. */
typedef struct mm_forecast {
    mm_vec3 offset, velocity;
    float yaw;
} mm_forecast;

mm_movement mm_movement_at_rest(float yaw);

/* Sets `velocity` and `yaw` for the next dt > 0 seconds, in which the animation's root makes `root_step`. */
void mm_movement_step(mm_movement *movement, const mm_settings *settings, mm_goal goal, mm_frame root_step,
                      float dt);

/* The same, for a step along the world's axes that is not up to the steering, which takes up from it. */
void mm_movement_drive(mm_movement *movement, mm_frame step, float dt);

/* Something else, such as a platform, has turned the body by `angle`. The steering will not undo it. */
void mm_movement_turn(mm_movement *movement, float angle);

/* Takes in what the body did in the last dt > 0 seconds. If no step came first, the game has its own
 * controller, and the steering follows the body. */
void mm_movement_observe(mm_movement *movement, const mm_settings *settings, mm_goal goal, mm_vec3 velocity,
                         float yaw, float dt);

/* What becomes of a wanted velocity at `place`: it slows for the wall, or turns along it. */
mm_vec3 mm_wall_allows(const mm_wall *wall, const mm_steering *steering, const mm_settings *settings,
                       mm_place place, mm_vec3 velocity);

/* Where the body will be `seconds` from now. With a route, that takes the place of the goal's velocity. */
mm_forecast mm_movement_predict(const mm_movement *movement, const mm_settings *settings, mm_goal goal,
                                const mm_route *route, int32_t next_point, mm_place place, float seconds);

#endif
