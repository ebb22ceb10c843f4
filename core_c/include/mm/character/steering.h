/* From what the game wants to how a body speeds up, slows down and turns. Predicting a trajectory is
 * advancing a copy. Vectors are on the ground plane, along the world's axes. */
#ifndef MM_STEERING_H
#define MM_STEERING_H

#include "mm/base/settings.h"

typedef struct mm_goal {
    mm_vec3 velocity;
    mm_vec3 facing; /* zero faces the way of travel */
} mm_goal;

/* Yaw is a spring toward `aim`, which moves toward `goal_yaw` at the turn rate. */
typedef struct mm_steering {
    mm_vec3 velocity, acceleration;
    float yaw, yaw_velocity, aim, goal_yaw;
} mm_steering;

/* Points in the world to walk through, in order, stopping at the last. */
typedef struct mm_route {
    const mm_vec3 *points;
    int32_t count; /* 0 for no route */
    float speed;
} mm_route;

/* At rest, facing `yaw`. */
mm_steering mm_steering_at_rest(float yaw);

/* Returns how far it moved and turned. Exact for any span, so one long step equals many short ones. */
mm_frame mm_steering_advance(mm_steering *steering, const mm_settings *settings, mm_goal goal, float seconds);

/* How far it would go on if it were asked to stop. */
mm_vec3 mm_steering_coast(const mm_steering *steering, const mm_settings *settings);

/* The velocity to want at `position` in order to follow a route. `next` is the point being walked to: start
 * it at 0, and it advances. */
mm_vec3 mm_route_velocity(const mm_route *route, const mm_steering *steering, const mm_settings *settings,
                          mm_place position, int32_t *next);

/* The point to walk to after a teleport: the end of the nearest leg of the route that had been begun. */
int32_t mm_route_rejoin(const mm_route *route, mm_place position, int32_t next);

#endif
