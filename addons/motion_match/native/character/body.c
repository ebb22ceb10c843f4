/* Tells the core what the game wants and what the body really did. Games move bodies in physics steps or in
 * drawn frames, and a velocity measured on the wrong clock stutters, so this watches for which it is. */
#include "character/node.h"

GD_METHOD(CharacterBody3D, get_platform_angular_velocity);
GD_METHOD(CharacterBody3D, get_platform_velocity);
GD_METHOD(CharacterBody3D, get_velocity);
GD_METHOD(CharacterBody3D, is_on_floor);

static const float FASTEST = 1000;
static const float PIVOT_ANGLE = 0.7f;
static const float UNEXPECTED_SPEED = 1;

static mm_place place_of(const matcher_node *node, const gd_transform *skeleton) {
    mm_vec3 origin = tilt_point_in(node, gd_transform_point(skeleton, node->binding.link->origin));
    mm_vec3 forward = tilt_in(node, gd_transform_vector(skeleton, node->binding.link->forward));
    return (mm_place){origin.x, origin.y, origin.z, vec3_yaw(forward)};
}

static mm_place for_core(const matcher_node *node, mm_place place) {
    double scale = node->body.scale;
    return (mm_place){place.x / scale, place.y / scale, place.z / scale, place.yaw};
}

mm_place body_place_now(const matcher_node *node, void *skeleton) {
    gd_transform transform = scene_transform(skeleton);
    return for_core(node, place_of(node, &transform));
}

static bool has_moved(mm_place from, mm_place to) {
    return vec3_length(vec3_flat(place_offset(from, to))) > 1e-6f;
}

static float scale_of(const matcher_node *node, const gd_transform *skeleton) {
    float scale = vec3_length(gd_transform_vector(skeleton, node->binding.link->forward));
    return scale > 1e-4f && fabsf(scale - 1) > 1e-3f ? scale : 1;
}

void body_place(matcher_node *node, void *skeleton) {
    gd_transform transform = scene_transform(skeleton);
    mm_place place = place_of(node, &transform);
    if (!isfinite(place.x + place.y + place.z + (double)place.yaw))
        place = (mm_place){0};
    node->body = (matcher_body){
        .observed = place, .seen = place, .scale = scale_of(node, &transform), .just_placed = true};
    memset(node->rays, 0, sizeof node->rays);
}

void body_reset(matcher_node *node, void *skeleton) {
    gd_transform transform = scene_transform(skeleton);
    tilt_follow_up(node, gd_transform_point(&transform, node->binding.link->origin));
    body_place(node, skeleton);
    mm_request_make(node->character,
                    &(mm_request){.kind = MM_CALL_RESET, .place = for_core(node, node->body.seen)});
    memset(node->character->input.ground, 0, sizeof node->character->input.ground);
}

void body_pass_input(matcher_node *node) {
    node->character->input.look = tilt_in(node, node->look_direction);
    node->character->input.uses_arms |= vec3_dot(node->aim_direction, node->aim_direction) > 0;
    if (node->character->input.uses_arms)
        node->character->input.aim = tilt_in(node, node->aim_direction);
    node->character->input.route.speed = clampf(node->path_speed, 0, FASTEST) / node->body.scale;
    node->character->input.goal = (mm_goal){
        vec3_scale(tilt_in(node, vec3_limit(node->desired_velocity, FASTEST)), 1 / node->body.scale),
        tilt_in(node, vec3_limit(node->desired_facing, 1))};
}

/* Without this, the next answer would turn a model back that the game has just turned. */
static void adopt_turn(matcher_node *node, float yaw) {
    float turn = wrap_angle(yaw - node->body.observed.yaw);
    if (fabsf(turn) > 1e-4f)
        mm_movement_turn(&node->character->state.movement, turn);
}

void body_step(matcher_node *node, void *skeleton, bool physics, float dt) {
    matcher_body *body = &node->body;
    /* A display that reads the velocity between physics steps must not advance it. */
    if (body->stepped || (!physics && body->busy_in_physics))
        return;
    body->stepped = true;
    gd_transform transform = scene_transform(skeleton);
    mm_place place = place_of(node, &transform);
    adopt_turn(node, place.yaw);
    /* The model is still turned as it was for the last up. */
    tilt_follow_up(node, gd_transform_point(&transform, node->binding.link->origin));
    node->character->input.has_body = true;
    node->character->input.body = for_core(node, place);
    body_pass_input(node);
    /* With no animation of ours playing, there is no root motion. */
    mm_settings *settings = &node->character->settings;
    int32_t movement = settings->movement;
    if (!node->active)
        settings->movement = MM_MOVEMENT_CONTROLLER;
    mm_character_move(node->character, dt * matcher_time_scale(node));
    settings->movement = movement;
}

/* A body that is never given gravity is never on a floor either, so being in the air takes a vertical speed.
 */
static void observe_footing(matcher_node *node, float vertical_speed) {
    mm_input *input = &node->character->input;
    void *body = gd_object(node->binding.body);
    bool on_floor = body && gd_get_bool(&CharacterBody3D_is_on_floor, body);
    float fall_speed =
        body && !on_floor ? -tilt_in(node, gd_get_vec3(&CharacterBody3D_get_velocity, body)).y : 0;
    input->airborne = node->airborne || (!on_floor && (fall_speed != 0 || node->body.fall_speed != 0));
    input->vertical_speed = vertical_speed;
    node->body.fall_speed = fall_speed;
    node->body.platform = (mm_frame){0};
    if (on_floor)
        node->body.platform =
            (mm_frame){tilt_in(node, gd_get_vec3(&CharacterBody3D_get_platform_velocity, body)),
                       tilt_in(node, gd_get_vec3(&CharacterBody3D_get_platform_angular_velocity, body)).y};
}

/* A game may give the yaw to a pivot that holds the model turned about. Left alone, the model would then jump
 * by that angle in every step. Two such jumps reveal the angle, and get_yaw allows for it. */
static void learn_pivot(matcher_node *node, float yaw) {
    matcher_body *body = &node->body;
    float error = body->yaw_asked ? wrap_angle(yaw - node->character->state.movement.yaw) : 0;
    bool jumped = fabsf(error) > PIVOT_ANGLE && fabsf(wrap_angle(yaw - body->observed.yaw)) > PIVOT_ANGLE;
    bool again = jumped && fabsf(wrap_angle(error - body->yaw_error)) < 1e-3f;
    node->model_yaw += again ? error : 0;
    body->yaw_error = jumped && !again ? error : 0;
}

static void observe_velocity(matcher_node *node, mm_vec3 velocity, float yaw, float dt) {
    const matcher_body *body = &node->body;
    mm_movement *movement = &node->character->state.movement;
    mm_vec3 expected = body->stepped ? movement->velocity : movement->steering.velocity;
    /* Where the game put it while it was not ours says nothing of its speed. */
    if (body->unwatched && node->active && vec3_length(vec3_sub(velocity, expected)) > UNEXPECTED_SPEED)
        velocity = expected;
    mm_character_observe(node->character, velocity, yaw, dt);
    /* A game that takes only the yaw still has its own controller. */
    if (body->stepped && !body->velocity_asked && movement->held_seconds == 0)
        movement->steering.velocity = movement->real_velocity;
}

static void observe(matcher_node *node, mm_place place, float dt) {
    matcher_body *body = &node->body;
    mm_vec3 step = place_offset(body->observed, place);
    float own_dt = dt * matcher_time_scale(node);
    if (own_dt > 0 && vec3_is_finite(step)) {
        observe_footing(node, step.y / (own_dt * body->scale));
        body->carried = frame_add_scaled(body->carried, body->platform, dt);
        step = vec3_add_scaled(step, body->platform.position, -dt);
        mm_vec3 velocity = vec3_scale(vec3_flat(step), 1 / (own_dt * body->scale));
        learn_pivot(node, place.yaw);
        body_pass_input(node);
        observe_velocity(node, velocity, place.yaw, own_dt);
    }
    body->observed = place;
    body->unwatched = !node->active;
    body->stepped = body->velocity_asked = body->yaw_asked = false;
}

void body_observe_physics(matcher_node *node, void *skeleton, float dt) {
    matcher_body *body = &node->body;
    gd_transform transform = scene_transform(skeleton);
    if (!body->stepped && !body->moves_in_process)
        tilt_follow_up(node, gd_transform_point(&transform, node->binding.link->origin));
    mm_place place = place_of(node, &transform);
    body->busy_in_physics = body->stepped || has_moved(body->seen, place);
    body->just_placed = false;
    body->moves_in_process &= !body->busy_in_physics;
    body->seen = place;
    if (!body->moves_in_process)
        observe(node, place, dt);
}

/* The core's places are in its own lengths, so they all move when the character grows. */
static void follow_scale(matcher_node *node, const gd_transform *skeleton) {
    float scale = scale_of(node, skeleton);
    if (fabsf(scale / node->body.scale - 1) < 0.01f)
        return;
    mm_place *place = &node->character->state.place;
    double ratio = node->body.scale / scale;
    *place = (mm_place){place->x * ratio, place->y * ratio, place->z * ratio, place->yaw};
    node->body.scale = scale;
}

mm_place body_observe_frame(matcher_node *node, void *skeleton, float dt, bool interpolated) {
    matcher_body *body = &node->body;
    gd_transform transform = scene_transform(skeleton);
    mm_place place = place_of(node, &transform);
    follow_scale(node, &transform);
    body->moves_in_process |= !body->busy_in_physics && (body->stepped || has_moved(body->seen, place));
    body->seen = place;
    if (body->moves_in_process)
        observe(node, place, dt);

    mm_frame carried = interpolated ? frame_scale(body->platform, dt) : body->carried;
    mm_character_carry(node->character,
                       (mm_frame){vec3_scale(carried.position, 1 / body->scale), carried.yaw});
    body->carried = (mm_frame){0};
    if (interpolated && !body->just_placed) {
        transform = scene_drawn_transform(skeleton);
        place = place_of(node, &transform);
    }
    return for_core(node, place);
}
