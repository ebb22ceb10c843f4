#include "mm/crowd/errand.h"

#include "mm/base/algebra.h"

static const float PATIENCE = 2, HELD_BACK = 0.3f, BRAKING_SECONDS = 0.5f;
static const float CROWDED_GOAL = 5; /* times `near`: one that is held up this close has arrived */

void mm_errand_start(mm_errand *errand, mm_vec3 goal, float speed) {
    *errand = (mm_errand){true, true, .count = 1, .speed = speed, .goal = goal, .points = {goal}};
}

void mm_errand_take_path(mm_errand *errand, const mm_vec3 *points, int32_t count) {
    mm_errand_start(errand, errand->goal, errand->speed);
    errand->wants_path = false;
    if (count < 2)
        return;
    errand->is_partial = count - 1 > MM_ERRAND_POINTS;
    errand->count = errand->is_partial ? MM_ERRAND_POINTS : count - 1;
    memcpy(errand->points, points + 1, (size_t)errand->count * sizeof *points);
}

/* It is at the corner, or already beyond it and near enough not to have a wall between. */
static bool has_passed(const mm_errand *errand, mm_vec3 to, float near) {
    mm_vec3 onward = vec3_flat(vec3_sub(errand->points[errand->next + 1], errand->points[errand->next]));
    float distance = vec3_length(to);
    return distance < near || (distance < 4 * near && vec3_dot(to, onward) < 0);
}

mm_vec3 mm_errand_velocity(mm_errand *errand, mm_vec3 position, mm_vec3 real_velocity, float near, float dt) {
    mm_vec3 to = vec3_flat(vec3_sub(errand->points[errand->next], position));
    if (errand->next + 1 < errand->count && has_passed(errand, to, near))
        to = vec3_flat(vec3_sub(errand->points[++errand->next], position));
    float distance = vec3_length(to);
    bool is_last = errand->next + 1 == errand->count;
    bool is_held = vec3_dot(real_velocity, to) < HELD_BACK * errand->speed * distance;
    errand->held_seconds = maxf(errand->held_seconds + (is_held ? dt : -dt), 0);
    bool gives_up = errand->held_seconds > PATIENCE;
    if (is_last && !errand->is_partial && !errand->wants_path &&
        distance < (gives_up ? CROWDED_GOAL : 0.5f) * near) {
        errand->active = false;
        errand->arrived = true;
        return VEC3_ZERO;
    }
    errand->wants_path |= gives_up || (is_last && errand->is_partial);
    float speed =
        is_last && !errand->is_partial ? minf(errand->speed, distance / BRAKING_SECONDS) : errand->speed;
    return vec3_scale(to, speed / maxf(distance, 1e-6f));
}
