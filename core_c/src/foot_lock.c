/* The toe's position and velocity are continuous through every change of state: a foot that is planted brakes
 * to a stop, and one that is let go springs back to the animation. */
#include "foot_lock.h"

#include "spring.h"

static const float BRAKING = 45, STRONGEST_PULL = 25; /* metres a second, each second */
static const float RELEASE_HALFLIFE = 0.08f, STEP_SECONDS = 0.3f, STEP_HEIGHT = 0.05f;

/* How far the animation may leave a held foot: in leg lengths, and in radians. */
typedef struct leash {
    float distance, twist;
} leash;
static const leash WHILE_STANDING = {0.14f, 0.4f}, WHILE_SUPPORTED = {0.29f, 0.8f}, AT_MOST = {0.55f, 1.5f};
static const float STANDING_SECONDS = 0.9f; /* longer than a walk keeps a foot down */

static bool must_step(const mm_foot_lock *lock, const foot_lock_frame *frame) {
    leash limit = !frame->other_locked                      ? AT_MOST
                  : lock->locked_seconds > STANDING_SECONDS ? WHILE_STANDING
                                                            : WHILE_SUPPORTED;
    return vec3_length(lock->offset) > limit.distance * frame->leg_length || fabsf(lock->twist) > limit.twist;
}

/* Into the character's new frame. */
static void carry(mm_foot_lock *lock, mm_frame step) {
    mm_quat turn = quat_from_yaw(-step.yaw);
    lock->toe = quat_rotate(turn, vec3_sub(lock->toe, vec3_flat(step.position)));
    lock->velocity = quat_rotate(turn, lock->velocity);
    lock->offset = quat_rotate(turn, lock->offset);
    lock->offset_velocity = quat_rotate(turn, lock->offset_velocity);
}

static void hold(mm_foot_lock *lock, const foot_lock_frame *frame) {
    float dt = frame->dt;
    lock->velocity = vec3_limit(lock->velocity, maxf(vec3_length(lock->velocity) - BRAKING * dt, 0));
    lock->toe = vec3_add_scaled(lock->toe, lock->velocity, dt);
    mm_vec3 offset = vec3_sub(lock->toe, frame->toe);
    lock->offset_velocity = vec3_scale(vec3_sub(offset, lock->offset), 1 / dt);
    lock->offset = offset;
    lock->twist_velocity = lerpf(lock->twist_velocity, -frame->slip / dt, damping_over(0.015f, dt));
    lock->twist += lock->twist_velocity * dt;
    lock->locked_seconds += dt;
}

static void let_go(mm_foot_lock *lock, const foot_lock_frame *frame) {
    /* A spring pulls hardest when it is longest, so a long one is made softer. */
    float pull = maxf(vec3_length(lock->offset) / STRONGEST_PULL, 1e-9f);
    spring_step spring = spring_over(maxf(RELEASE_HALFLIFE, spring_stiffness(1) * sqrtf(pull)), frame->dt);
    spring_toward_vec3(spring, &lock->offset, &lock->offset_velocity, VEC3_ZERO);
    spring_toward(spring, &lock->twist, &lock->twist_velocity, 0);
    mm_vec3 toe = vec3_add(frame->toe, lock->offset);
    lock->velocity = vec3_scale(vec3_sub(toe, lock->toe), 1 / frame->dt);
    lock->toe = toe;
    lock->locked_seconds = 0;
}

void foot_lock_update(mm_foot_lock *lock, const foot_lock_frame *frame) {
    carry(lock, frame->step);
    lock->step_left = maxf(lock->step_left - frame->dt / STEP_SECONDS, 0);
    if (lock->locked && frame->contact && must_step(lock, frame))
        lock->step_left = 1;
    lock->locked = frame->contact && lock->step_left == 0;
    if (lock->locked)
        hold(lock, frame);
    else
        let_go(lock, frame);
}

float foot_lock_lift(const mm_foot_lock *lock, float leg_length) {
    float arc = 4 * lock->step_left * (1 - lock->step_left);
    return STEP_HEIGHT * leg_length * arc * arc;
}
