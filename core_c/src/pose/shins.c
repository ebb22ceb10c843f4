/* They meet as two padded rods do, and slide round each other. */
#include "mm/pose/shins.h"

#include "mm/base/spring.h"

static const float TOUCHING = 0.125f, CLOSEST = 0.08f, MOST_PUSH = 0.6f; /* leg lengths */
/* The hardest push, in gravities: standing, and more for each unit of speed. */
static const float STANDING_PUSH = 2, PUSH_BY_SPEED = 15;
static const float HALFLIFE = 0.06f, CARRIED = 0.6f;

/* From the second to the first, where they are nearest. `lever` is how far that point goes as an ankle does.
 */
static mm_vec3 nearest(mm_shin a, mm_shin b, float *lever) {
    mm_vec3 u = vec3_sub(a.ankle, a.knee), v = vec3_sub(b.ankle, b.knee), w = vec3_sub(a.knee, b.knee);
    float uu = maxf(vec3_dot(u, u), 1e-12f), vv = maxf(vec3_dot(v, v), 1e-12f), uv = vec3_dot(u, v);
    float uw = vec3_dot(u, w), vw = vec3_dot(v, w);
    float s = clampf((uv * vw - vv * uw) / maxf(uu * vv - uv * uv, 1e-4f * uu * vv), 0, 1);
    float t = clampf((uv * s + vw) / vv, 0, 1);
    s = clampf((uv * t - uw) / uu, 0, 1);
    *lever = 0.5f + (s + t) / 4;
    return vec3_sub(vec3_add_scaled(w, u, s), vec3_scale(v, t));
}

void mm_shins_update(mm_shins *shins, const mm_shin shown[2], const mm_shin animated[2], const mm_rig *rig,
                     float speed, float dt) {
    float leg_length = rig->leg_length;
    mm_shin first = shown[0], second = shown[1];
    if (vec3_length(shins->push) > 0)
        spring_toward_vec3(spring_over(HALFLIFE, dt), &shins->push, &shins->push_velocity, VEC3_ZERO);
    if (!animated)
        return;
    mm_shin pushed = {vec3_add_scaled(first.knee, shins->push, 0.5f), vec3_add(first.ankle, shins->push)};
    float lever;
    mm_vec3 gap = nearest(pushed, second, &lever), normal = vec3_normalize(gap);
    float depth = TOUCHING * leg_length - vec3_length(gap);
    if (depth <= 0)
        return;
    /* Some gaits pass closer than that of their own accord. */
    float own = vec3_length(nearest(animated[0], animated[1], &(float){0}));
    depth = minf(depth, maxf(0.9f * own, CLOSEST * leg_length) - vec3_length(gap));
    if (depth <= 0)
        return;
    /* A push is level, so it does less where one shin lies over the other. */
    mm_vec3 more = vec3_scale(vec3_flat(normal), depth / (lever * maxf(1 - normal.y * normal.y, 0.3f)));
    /* It firms up at the same pace at any frame rate. */
    float hardest = mm_rig_gravity(rig) * (STANDING_PUSH + PUSH_BY_SPEED * speed / rig->unit_speed);
    more = vec3_limit(vec3_scale(more, minf(3600 * dt * dt, 1)), hardest * dt * dt);
    shins->push = vec3_limit(vec3_add(shins->push, more), MOST_PUSH * leg_length);
    shins->push_velocity = vec3_add_scaled(shins->push_velocity, more, CARRIED / dt);
}
