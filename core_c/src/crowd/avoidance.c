#include "mm/crowd/avoidance.h"

#include "mm/base/algebra.h"

static const float SIGHT = 8, TALL = 6, BERTH = 1.25f; /* radii; the last is of the two together */
static const float FORESIGHT = 1.6f, SHOVE_SECONDS = 0.12f, KEEP_RIGHT = 0.35f, MOST_HURRY = 1.1f;
static const float FASTEST_SHOVE = 5;     /* radii a second */
static const int32_t MOST_LOOKED_AT = 48; /* in a cell, so that a heap costs no more than a throng */

static int32_t cell_along(const mm_avoidance *avoidance, float at) {
    return (int32_t)floorf(clampf(at / (SIGHT * avoidance->radius), -1e9f, 1e9f));
}

static int32_t cell_of(const mm_avoidance *avoidance, int32_t x, int32_t z) {
    return (z & (avoidance->side - 1)) * avoidance->side + (x & (avoidance->side - 1));
}

void mm_avoidance_sort(mm_avoidance *avoidance, const mm_agent *agents, size_t stride, int32_t count) {
    int32_t cells = avoidance->side * avoidance->side, *starts = avoidance->starts;
    memset(starts, 0, (size_t)(cells + 1) * sizeof *starts);
    for (int32_t filling = 0; filling < 2; filling++) {
        for (int32_t i = 0; i < count; i++) {
            const mm_agent *agent = (const mm_agent *)((const char *)agents + (size_t)i * stride);
            int32_t *start = &starts[cell_of(avoidance, cell_along(avoidance, agent->position.x),
                                             cell_along(avoidance, agent->position.z))];
            if (agent->index >= 0 && filling)
                avoidance->agents[--*start] = *agent;
            else if (agent->index >= 0)
                ++*start;
        }
        for (int32_t i = 0; i < cells && !filling; i++)
            starts[i + 1] += starts[i];
    }
}

/* It turns away from where the two would touch, the more the sooner that is. */
static inline void meet(mm_dodge *dodge, const mm_agent *agent, const mm_agent *other, mm_vec3 wanted,
                        float apart) {
    mm_vec3 to = vec3_flat(vec3_sub(other->position, agent->position));
    mm_vec3 closing = vec3_sub(wanted, other->velocity);
    float squared = vec3_dot(to, to), nearing = vec3_dot(to, closing);
    if (squared < apart * apart) {
        float distance = sqrtf(squared);
        mm_vec3 away = distance > 1e-4f ? vec3_scale(to, -1 / distance)
                                        : vec3_turn((mm_vec3){0, 0, 1}, 2.4f * (float)(agent->index % 1024));
        dodge->shove = vec3_add_scaled(dodge->shove, away, (apart - distance) / (2 * SHOVE_SECONDS));
    }
    float rate = vec3_dot(closing, closing);
    float room = nearing * nearing - rate * (squared - BERTH * BERTH * apart * apart);
    if (minf(nearing, room) <= 1e-6f)
        return;
    float seconds = maxf((nearing - sqrtf(room)) / rate, 0), urgency = maxf(1 - seconds / FORESIGHT, 0);
    mm_vec3 away = vec3_normalize(vec3_sub(vec3_scale(closing, seconds), to));
    away = vec3_add_scaled(away, (mm_vec3){away.z, 0, -away.x}, -KEEP_RIGHT);
    dodge->detour = vec3_add_scaled(dodge->detour, away, urgency * urgency);
}

mm_dodge mm_avoidance_dodge(const mm_avoidance *avoidance, const mm_agent *agent, mm_vec3 wanted) {
    mm_dodge dodge = {0};
    float radius = avoidance->radius, sight = SIGHT * radius;
    int32_t x = cell_along(avoidance, agent->position.x), z = cell_along(avoidance, agent->position.z);
    wanted = vec3_flat(wanted);
    for (int32_t near = 0; near < 9; near++) {
        const int32_t *cell = &avoidance->starts[cell_of(avoidance, x + near % 3 - 1, z + near / 3 - 1)];
        for (int32_t i = cell[0]; i < cell[1] && i < cell[0] + MOST_LOOKED_AT; i++) {
            const mm_agent *other = &avoidance->agents[i];
            mm_vec3 to = vec3_sub(other->position, agent->position);
            if (vec3_dot(to, to) < sight * sight && fabsf(to.y) < TALL * radius &&
                other->index != agent->index)
                meet(&dodge, agent, other, wanted, 2 * radius);
        }
    }
    mm_vec3 by_others = vec3_limit(dodge.shove, FASTEST_SHOVE * radius);
    dodge.shove = VEC3_ZERO;
    for (int32_t i = 0; i < avoidance->obstacle_count; i++)
        if (fabsf(avoidance->obstacles[i].position.y - agent->position.y) < TALL * radius)
            meet(&dodge, agent, &avoidance->obstacles[i], wanted, radius + avoidance->obstacle_radius);
    /* It gives way more by stepping aside than by slowing, or a throng would stand still. */
    float speed = vec3_length(wanted);
    mm_vec3 way = vec3_normalize(wanted);
    float ahead = speed > 0 ? vec3_dot(dodge.detour, way) : 0;
    mm_vec3 aside = vec3_limit(vec3_add_scaled(dodge.detour, way, -ahead), 0.9f);
    mm_vec3 chosen = vec3_add_scaled(aside, way, 1 + maxf(0.5f * ahead, -0.7f));
    dodge.detour = vec3_sub(vec3_scale(vec3_limit(chosen, MOST_HURRY), speed), wanted);
    /* An obstacle does not give way, and outweighs any press of others. */
    dodge.shove = vec3_add(by_others, vec3_limit(vec3_scale(dodge.shove, 3), 3 * FASTEST_SHOVE * radius));
    return dodge;
}
