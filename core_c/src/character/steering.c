#include "mm/character/steering.h"

#include "mm/base/spring.h"

mm_steering mm_steering_at_rest(float yaw) {
    yaw = wrap_angle(yaw);
    return (mm_steering){.yaw = yaw, .aim = yaw, .goal_yaw = yaw};
}

static float velocity_halflife(const mm_steering *steering, const mm_settings *settings, mm_vec3 wanted) {
    bool braking = vec3_length(wanted) < vec3_length(steering->velocity) - 1e-4f || vec3_length(wanted) == 0;
    return settings->inertia * (braking ? settings->braking_halflife : settings->acceleration_halflife);
}

/* The spring's equation, x'' + 2k x' + k^2 x = 0, gives the integral of x from the changes in x and x'. */
static mm_vec3 integral(mm_vec3 change, mm_vec3 change_of_rate, float halflife) {
    float k = spring_stiffness(halflife);
    return vec3_scale(vec3_add_scaled(change_of_rate, change, 2 * k), -1 / (k * k));
}

static mm_vec3 advance_velocity(mm_steering *steering, const mm_settings *settings, mm_vec3 wanted,
                                float seconds) {
    float halflife = velocity_halflife(steering, settings, wanted);
    mm_vec3 velocity = steering->velocity, acceleration = steering->acceleration;
    spring_toward_vec3(spring_over(halflife, seconds), &steering->velocity, &steering->acceleration, wanted);
    mm_vec3 lag = integral(vec3_sub(steering->velocity, velocity),
                           vec3_sub(steering->acceleration, acceleration), halflife);
    return vec3_add_scaled(lag, wanted, seconds);
}

static float advance_yaw(mm_steering *steering, const mm_settings *settings, float seconds) {
    float halflife = settings->inertia * settings->turn_halflife;
    float start = steering->yaw, left = steering->goal_yaw - steering->aim;
    float rate = copysignf(settings->turn_rate, left), needed = left / rate, sweeping = minf(needed, seconds);
    if (sweeping > 0) {
        /* A spring that chases a steadily moving aim settles a fixed lag behind it. */
        float lag = 2 * rate / spring_stiffness(halflife);
        float x = steering->yaw - steering->aim + lag, v = steering->yaw_velocity - rate;
        spring_toward(spring_over(halflife, sweeping), &x, &v, 0);
        steering->aim = sweeping < needed ? steering->aim + rate * sweeping : steering->goal_yaw;
        steering->yaw = steering->aim - lag + x;
        steering->yaw_velocity = v + rate;
    }
    spring_toward(spring_over(halflife, seconds - sweeping), &steering->yaw, &steering->yaw_velocity,
                  steering->aim);

    float turned = steering->yaw - start, whole_turns = wrap_angle(steering->yaw) - steering->yaw;
    steering->yaw += whole_turns;
    steering->aim += whole_turns;
    steering->goal_yaw += whole_turns;
    return turned;
}

mm_frame mm_steering_advance(mm_steering *steering, const mm_settings *settings, mm_goal goal,
                             float seconds) {
    mm_vec3 wanted = vec3_flat(goal.velocity), facing = vec3_flat(goal.facing);
    if (vec3_length(facing) < 1e-6f)
        facing = vec3_length(wanted) > 0.01f ? wanted : VEC3_ZERO;
    if (vec3_length(facing) > 0)
        steering->goal_yaw = steering->aim + wrap_angle(vec3_yaw(facing) - steering->aim);
    mm_vec3 moved = advance_velocity(steering, settings, wanted, seconds);
    return (mm_frame){moved, advance_yaw(steering, settings, seconds)};
}

mm_vec3 mm_steering_coast(const mm_steering *steering, const mm_settings *settings) {
    return integral(vec3_scale(steering->velocity, -1), vec3_scale(steering->acceleration, -1),
                    settings->inertia * settings->braking_halflife);
}

mm_vec3 mm_route_velocity(const mm_route *route, const mm_steering *steering, const mm_settings *settings,
                          mm_place position, int32_t *next) {
    static const float CORNER = 0.25f, ARRIVED = 0.02f, ARRIVAL_SECONDS = 0.12f;
    /* Steering the point where the body would coast to a stop, not the body, rounds corners without
     * overshoot. */
    mm_place from = place_moved(position, mm_steering_coast(steering, settings));
    int32_t last = route->count - 1;
    mm_vec3 ahead;
    for (*next = *next < last ? *next : last;; ++*next) {
        mm_vec3 point = route->points[*next];
        ahead = vec3_flat(place_offset(from, (mm_place){point.x, point.y, point.z, 0}));
        bool passed = *next > 0 && vec3_dot(ahead, vec3_sub(point, route->points[*next - 1])) < 0;
        if (*next == last || (vec3_length(ahead) > CORNER && !passed))
            break;
    }
    float distance = vec3_length(ahead);
    float speed = *next < last ? route->speed : minf(route->speed, distance / ARRIVAL_SECONDS);
    return distance < ARRIVED ? VEC3_ZERO : vec3_scale(ahead, speed / distance);
}

int32_t mm_route_rejoin(const mm_route *route, mm_place position, int32_t next) {
    int32_t nearest = 0;
    float least = INFINITY;
    for (int32_t i = 0; i <= next && i < route->count; i++) {
        mm_vec3 end = route->points[i], leg = vec3_sub(end, route->points[i > 0 ? i - 1 : 0]);
        mm_vec3 ahead = place_offset(position, (mm_place){end.x, end.y, end.z, 0});
        float left = clampf(vec3_dot(ahead, leg) / maxf(vec3_dot(leg, leg), 1e-12f), 0, 1);
        float distance = vec3_length(vec3_add_scaled(ahead, leg, -left));
        if (distance < least) {
            least = distance;
            nearest = i;
        }
    }
    return nearest;
}
