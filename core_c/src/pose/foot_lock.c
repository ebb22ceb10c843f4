/* The toe's position and velocity are continuous through every change of state: a foot that is planted brakes
 * to a stop, and one that is let go springs back to the animation. */
#include "foot_lock.h"

#include "mm/base/spring.h"

/* The most that a toe speeds up or slows down, in gravities: standing, and more for each unit of speed. A
 * switch or a sharp turn would otherwise whip it. */
static const float STANDING_PULL = 2.5f, PULL_BY_SPEED = 3.6f;
static const float RELEASE_PULL = 8;        /* gravities */
static const float LONGEST_BRAKING = 0.12f; /* seconds */
static const float RELEASE_HALFLIFE = 0.07f, STEP_HEIGHT = 0.05f;
static const float STEP_TIME = 0.94f; /* times leg length over unit speed: legs swing as pendulums do */

/* How far the animation may leave a held foot before that takes a step, in leg lengths. */
static const float WHILE_STANDING = 0.14f, WHILE_SUPPORTED = 0.3f, AT_MOST = 0.75f;
static const float STANDING_SECONDS = 0.9f; /* longer than a walk keeps a foot down */
/* In radians. A foot that is twisted further pivots on its toe, or steps round if the character is standing.
 */
static const float MOST_TWIST = 0.7f, STANDING_TWIST = 0.4f;
static const float LINGER_SECONDS = 0.05f;

static bool must_step(const mm_foot_lock *lock, const foot_lock_frame *frame) {
    float distance = vec3_length(lock->offset) / frame->rig->leg_length;
    if (!frame->others_still || !frame->others_stay)
        return distance > AT_MOST;
    if (lock->locked_seconds < STANDING_SECONDS)
        return distance > WHILE_SUPPORTED;
    return distance > WHILE_STANDING || fabsf(lock->twist) > STANDING_TWIST;
}

/* Into the character's new frame. */
static void carry(mm_foot_lock *lock, mm_frame step) {
    mm_quat turn = quat_from_yaw(-step.yaw);
    lock->toe = quat_rotate(turn, vec3_sub(lock->toe, vec3_flat(step.position)));
    lock->velocity = quat_rotate(turn, lock->velocity);
    lock->offset = quat_rotate(turn, lock->offset);
    lock->offset_velocity = quat_rotate(turn, lock->offset_velocity);
}

static float most_pull(const foot_lock_frame *frame) {
    return mm_rig_gravity(frame->rig) *
           (STANDING_PULL + PULL_BY_SPEED * frame->speed / frame->rig->unit_speed);
}

static void hold(mm_foot_lock *lock, const foot_lock_frame *frame) {
    float dt = frame->dt;
    float braking = most_pull(frame);
    lock->velocity = vec3_limit(
        lock->velocity, clampf(vec3_length(lock->velocity) - braking * dt, 0, braking * LONGEST_BRAKING));
    lock->toe = vec3_add_scaled(lock->toe, lock->velocity, dt);
    mm_vec3 offset = vec3_sub(lock->toe, frame->toe);
    lock->offset_velocity = vec3_scale(vec3_sub(offset, lock->offset), 1 / dt);
    lock->offset = offset;
    float give = frame->slip * lock->twist < 0 ? smoothstep(2 * fabsf(lock->twist) / MOST_TWIST - 1) : 0;
    lock->twist_velocity =
        lerpf(lock->twist_velocity, (give - 1) * frame->slip / dt, damping_over(0.015f, dt));
    lock->twist += lock->twist_velocity * dt;
    lock->locked_seconds += dt;
}

static void let_go(mm_foot_lock *lock, const foot_lock_frame *frame) {
    /* A spring pulls hardest when it is longest, so a long one is made softer. */
    float pull = maxf(vec3_length(lock->offset) / (RELEASE_PULL * mm_rig_gravity(frame->rig)), 1e-9f);
    spring_step spring = spring_over(maxf(RELEASE_HALFLIFE, spring_stiffness(1) * sqrtf(pull)), frame->dt);
    spring_toward_vec3(spring, &lock->offset, &lock->offset_velocity, frame->dodge);
    spring_toward(spring, &lock->twist, &lock->twist_velocity, 0);
    float dt = frame->dt;
    mm_vec3 wanted = vec3_scale(vec3_sub(vec3_add(frame->toe, lock->offset), lock->toe), 1 / dt);
    mm_vec3 change = vec3_sub(frame->waits ? VEC3_ZERO : wanted, lock->velocity);
    lock->velocity =
        vec3_add(lock->velocity, frame->is_free ? change : vec3_limit(change, most_pull(frame) * dt));
    lock->toe = vec3_add_scaled(lock->toe, lock->velocity, dt);
    lock->offset = vec3_sub(lock->toe, frame->toe);
    lock->offset_velocity = vec3_add(lock->offset_velocity, vec3_sub(lock->velocity, wanted));
    lock->locked_seconds = 0;
}

void foot_lock_update(mm_foot_lock *lock, const foot_lock_frame *frame) {
    carry(lock, frame->step);
    lock->step_left =
        maxf(lock->step_left - frame->dt / (STEP_TIME * frame->rig->leg_length / frame->rig->unit_speed), 0);
    if (lock->locked && frame->contact && must_step(lock, frame))
        lock->step_left = 1;
    /* Weight passes from foot to foot: one stays down a moment longer while the other is coming to rest. */
    lock->late_seconds = frame->contact ? 0 : lock->late_seconds + frame->dt;
    bool lingers =
        lock->locked && frame->others_stay && !frame->others_still && lock->late_seconds <= LINGER_SECONDS;
    lock->locked = (frame->contact || lingers) && lock->step_left == 0;
    if (lock->locked)
        hold(lock, frame);
    else
        let_go(lock, frame);
}

float foot_lock_lift(const mm_foot_lock *lock, float leg_length) {
    float arc = 4 * lock->step_left * (1 - lock->step_left);
    return STEP_HEIGHT * leg_length * arc * arc;
}
