/* How an action moves the body: its clip's root motion, turned to the direction asked for, and bent inside
 * each warp window so that the window's end lands on a target. */
#ifndef MM_ACTION_MOTION_H
#define MM_ACTION_MOTION_H

#include "mm/database/database.h"

/* It may move from one step to the next. */
typedef struct mm_target {
    bool has_position, has_yaw;
    mm_place place;
    mm_span span; /* if it has a length, the body itself is brought there in this, and no window is used */
} mm_target;

typedef struct mm_action_motion {
    float time;   /* of the clip, up to which the body has been moved */
    float swerve; /* the path is turned by this, and the body is not */
    float turn;   /* the body is turned by this, as the move begins */
    float seconds;
    mm_frame warped; /* so far, along the world's axes */
    mm_target last_target;
    mm_vec3 target_velocity;
    float last_dt;
    int32_t window; /* the one that `warped` is of */
    /* A climb onto something lower than its clip's would start under the floor. The body stays on the floor,
     * `sunk` above where it would be, and the hands make up for that. */
    float risen, sunk;
} mm_action_motion;

/* For a move that begins at `time`, on a body that faces `yaw`. `direction` is in the world, or zero. */
mm_action_motion mm_action_motion_start(const mm_move *move, float time, float yaw, mm_vec3 direction);

/* The step, along the world's axes, for `seconds` more of the clip, which take dt. `drift` is a step that the
 * body makes besides, along its own axes. */
mm_frame mm_action_motion_step(mm_action_motion *motion, const mm_database *database, const mm_move *move,
                               const mm_target *const targets[MM_MAX_WINDOWS], mm_place body, mm_frame drift,
                               float seconds, float dt);

#endif
