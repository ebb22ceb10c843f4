#include "mm/character/movement.h"

#include "mm/base/spring.h"

static const float YAW_STEERING_HALFLIFE = 0.15f; /* root motion rarely holds the exact turn that is wanted */
static const float GAP_HALFLIFE = 0.4f;
static const float HELD_SECONDS = 0.15f; /* a body that is held back for less has only met a stair */
static const float UNTURNED_SECONDS = 0.25f;
static const float BRAKING_SECONDS = 0.2f, AT_THE_WALL = 0.02f, HEAD_ON = 0.93f;
static const float TELEPORT_SPEED = 100;
static const float SUDDEN_GAIN = 1; /* of speed, in one step */

mm_movement mm_movement_at_rest(float yaw) {
    mm_steering steering = mm_steering_at_rest(yaw);
    return (mm_movement){.yaw = steering.yaw, .real_yaw = steering.yaw, .steering = steering};
}

/* Draws a step of root motion toward the steering, and returns it. */
static mm_vec3 close_gap(mm_movement *movement, const mm_settings *settings, mm_vec3 steered,
                         mm_vec3 animated, float dt) {
    mm_vec3 gap = vec3_add(movement->gap, vec3_sub(steered, animated));
    movement->gap = vec3_limit(vec3_scale(gap, 1 - damping_over(GAP_HALFLIFE, dt)), settings->max_distance);
    return vec3_add(animated, vec3_sub(gap, movement->gap));
}

void mm_movement_step(mm_movement *movement, const mm_settings *settings, mm_goal goal, mm_frame root_step,
                      float dt) {
    mm_vec3 step = mm_steering_advance(&movement->steering, settings, goal, dt).position;
    float behind = 0;
    if (settings->movement != MM_MOVEMENT_CONTROLLER) {
        mm_vec3 animated = vec3_flat(vec3_turn(root_step.position, movement->yaw));
        behind = wrap_angle(movement->steering.yaw - movement->yaw - root_step.yaw);
        behind *= 1 - damping_over(YAW_STEERING_HALFLIFE, dt);
        if (settings->movement == MM_MOVEMENT_BLEND) {
            animated = close_gap(movement, settings, step, animated, dt);
            behind = clampf(behind, -settings->max_angle, settings->max_angle);
        }
        /* At a wall the animation stands still. The body keeps pressing, to learn when the way is clear. */
        if (movement->held_seconds == 0)
            step = animated;
    }
    if (settings->movement != MM_MOVEMENT_BLEND || movement->held_seconds > 0)
        movement->gap = VEC3_ZERO;
    movement->velocity = vec3_scale(step, 1 / dt);
    movement->yaw = wrap_angle(movement->steering.yaw - behind);
    movement->awaiting_body = true;
}

void mm_movement_drive(mm_movement *movement, mm_frame step, float dt) {
    movement->steering = mm_steering_at_rest(movement->yaw + step.yaw);
    movement->velocity = vec3_scale(step.position, 1 / dt);
    movement->steering.velocity = vec3_flat(movement->velocity);
    movement->yaw = movement->steering.yaw;
    movement->gap = VEC3_ZERO;
    movement->awaiting_body = true;
}

void mm_movement_turn(mm_movement *movement, float angle) {
    movement->yaw += angle;
    movement->steering.yaw += angle;
    movement->steering.aim += angle;
    movement->steering.goal_yaw += angle;
}

static mm_vec3 without(mm_vec3 v, mm_vec3 direction, float allowed) {
    return vec3_add_scaled(v, direction, -maxf(vec3_dot(v, direction) - allowed, 0));
}

static bool is_sudden(const mm_movement *movement, mm_goal goal, mm_vec3 velocity) {
    float known = maxf(vec3_length(movement->real_velocity), vec3_length(movement->velocity));
    return vec3_length(velocity) > maxf(known, vec3_length(goal.velocity)) + SUDDEN_GAIN;
}

static void observe_velocity(mm_movement *movement, mm_goal goal, mm_vec3 velocity, bool own_controller,
                             float dt) {
    mm_steering *steering = &movement->steering;
    bool sudden = is_sudden(movement, goal, velocity), is_shove = movement->was_sudden;
    /* A body that was put somewhere else has not walked there. One that was shoved goes on for a second step.
     */
    movement->was_sudden = sudden && !is_shove;
    if (movement->was_sudden)
        return;
    mm_vec3 change = vec3_scale(vec3_sub(velocity, movement->real_velocity), 1 / dt);
    movement->real_acceleration = vec3_lerp(movement->real_acceleration, change, damping_over(0.05f, dt));
    movement->real_velocity = velocity;

    mm_vec3 shortfall = vec3_sub(vec3_flat(movement->velocity), velocity),
            direction = vec3_normalize(shortfall);
    bool pressing = vec3_dot(direction, goal.velocity) > 0.1f * vec3_length(goal.velocity);
    if (pressing && vec3_length(shortfall) > 0.03f + 0.1f * vec3_length(movement->velocity)) {
        movement->obstacle = direction;
        movement->held_seconds += dt;
        return;
    }
    if (own_controller && !pressing) {
        steering->velocity = velocity;
    } else if (movement->held_seconds > 0 && !pressing) {
        /* The speed that the obstacle took is gone, and need not be braked away. */
        steering->velocity =
            without(steering->velocity, movement->obstacle, vec3_dot(velocity, movement->obstacle));
    }
    movement->held_seconds = 0;
}

static void observe_yaw(mm_movement *movement, mm_goal goal, float yaw, float dt) {
    mm_steering *steering = &movement->steering;
    float surprise = wrap_angle(yaw - movement->yaw);
    bool turned = fabsf(wrap_angle(yaw - movement->real_yaw)) > 1e-5f;
    movement->yaw = movement->real_yaw = yaw;
    if (fabsf(surprise) < 1e-5f || turned)
        movement->unturned_seconds = 0;
    else
        movement->unturned_seconds += dt;
    if (fabsf(surprise) < 1e-5f)
        return;
    steering->yaw += surprise;
    steering->aim += surprise;
    if (vec3_length(goal.velocity) + vec3_length(goal.facing) < 0.01f) {
        steering->yaw = steering->aim = steering->goal_yaw = yaw;
        steering->yaw_velocity = 0;
    }
}

void mm_movement_observe(mm_movement *movement, const mm_settings *settings, mm_goal goal, mm_vec3 velocity,
                         float yaw, float dt) {
    bool own_controller = !movement->awaiting_body;
    if (own_controller) {
        mm_settings controller = *settings;
        controller.movement = MM_MOVEMENT_CONTROLLER;
        mm_movement_step(movement, &controller, goal, (mm_frame){0}, dt);
    }
    movement->awaiting_body = false;
    if (vec3_length(vec3_flat(velocity)) < TELEPORT_SPEED + vec3_length(movement->velocity))
        observe_velocity(movement, goal, vec3_flat(velocity), own_controller, dt);
    if (isfinite(yaw))
        observe_yaw(movement, goal, wrap_angle(yaw), dt);
}

mm_vec3 mm_wall_allows(const mm_wall *wall, const mm_steering *steering, const mm_settings *settings,
                       mm_place place, mm_vec3 velocity) {
    mm_place coasting = place_moved(place, mm_steering_coast(steering, settings));
    float room = maxf(vec3_dot(place_offset(wall->point, coasting), wall->normal), 0);
    float allowed = room < AT_THE_WALL ? 0 : room / BRAKING_SECONDS,
          toward = -vec3_dot(velocity, wall->normal);
    if (toward <= allowed)
        return velocity;
    /* What is left of a way that leads nearly straight at it would be a crawl along it. */
    return toward > HEAD_ON * vec3_length(velocity)
               ? vec3_scale(velocity, allowed / toward)
               : vec3_add_scaled(velocity, wall->normal, toward - allowed);
}

static mm_vec3 advance_along(const mm_movement *movement, mm_steering *steering, const mm_settings *settings,
                             mm_goal goal, const mm_route *route, int32_t next_point, mm_place place,
                             float seconds) {
    int32_t steps = route->count > 0 || movement->wall.found ? 1 + (int32_t)(seconds / 0.1f) : 1;
    mm_vec3 offset = VEC3_ZERO;
    for (int32_t i = 0; i < steps; i++) {
        if (route->count > 0)
            goal.velocity =
                vec3_add(movement->detour, mm_route_velocity(route, steering, settings,
                                                             place_moved(place, offset), &next_point));
        if (movement->wall.found)
            goal.velocity = mm_wall_allows(&movement->wall, steering, settings, place_moved(place, offset),
                                           goal.velocity);
        offset =
            vec3_add(offset, mm_steering_advance(steering, settings, goal, seconds / (float)steps).position);
    }
    return offset;
}

mm_forecast mm_movement_predict(const mm_movement *movement, const mm_settings *settings, mm_goal goal,
                                const mm_route *route, int32_t next_point, mm_place place, float seconds) {
    mm_steering steering = movement->steering;
    mm_vec3 offset = advance_along(movement, &steering, settings, goal, route, next_point, place, seconds);
    mm_vec3 velocity = steering.velocity;
    if (movement->held_seconds > 0) {
        /* Toward the obstacle it will do no better than it is doing now. */
        mm_vec3 direction = movement->obstacle;
        float speed = vec3_dot(movement->real_velocity, direction);
        float gain = maxf(vec3_dot(movement->real_acceleration, direction), 0) * seconds;
        float certainty = smoothstep(movement->held_seconds / HELD_SECONDS);
        offset = vec3_lerp(offset, without(offset, direction, (speed + gain / 2) * seconds), certainty);
        velocity = vec3_lerp(velocity, without(velocity, direction, speed + gain), certainty);
    }
    offset = vec3_add_scaled(offset, movement->gap, damping_over(GAP_HALFLIFE, seconds));
    float yaw = movement->unturned_seconds > UNTURNED_SECONDS ? movement->real_yaw : steering.yaw;
    return (mm_forecast){offset, velocity, yaw};
}
