#include "mm/pose/terrain.h"

#include <string.h>

#include "mm/base/spring.h"

static const float FOOT_HALFLIFE = 0.05f, BODY_HALFLIFE = 0.16f, CLIMB_HALFLIFE = 0.1f,
                   ROUGHNESS_HALFLIFE = 0.4f;
static const float STAIR = 0.15f;    /* leg lengths */
static const float STEEPEST = 0.64f; /* the least y of a normal that a foot will lie along: 50 degrees */

mm_ground mm_ground_under_foot(const mm_ground probes[MM_PROBES], const mm_vec3 to_toe[MM_PROBES],
                               float level, float reach) {
    mm_ground best = {.normal = VEC3_UP};
    for (int32_t probe = 0; probe < MM_PROBES; probe++) {
        mm_ground it = probes[probe];
        if (!it.found || !(fabsf(it.height - level) < reach))
            continue;
        it.normal = it.normal.y > STEEPEST ? it.normal : VEC3_UP;
        it.height -= vec3_dot(vec3_flat(it.normal), to_toe[probe]) / it.normal.y;
        if (!best.found || it.height > best.height)
            best = it;
    }
    return best;
}

float mm_terrain_unevenness(const mm_terrain *terrain, float leg_length) {
    return minf(terrain->roughness / (STAIR * leg_length), 1);
}

static bool is_level(const mm_terrain *terrain, const mm_ground *under_feet, int32_t leg_count) {
    float off = fabsf(terrain->body) + fabsf(terrain->climb) + terrain->roughness;
    for (int32_t leg = 0; leg < leg_count; leg++)
        off += fabsf(terrain->feet[leg].height) + fabsf(under_feet[leg].height) +
               fabsf(terrain->feet[leg].slope.x) + fabsf(terrain->feet[leg].slope.z) + 1 -
               under_feet[leg].normal.y;
    return off < 1e-5f;
}

void mm_terrain_update(mm_terrain *terrain, const mm_ground *under_feet, int32_t leg_count, mm_frame step,
                       float dt) {
    /* With no ground under any foot, the legs go up and down with the character. */
    float rise = 0;
    for (int32_t leg = 0; leg < leg_count; leg++)
        rise = under_feet[leg].found ? step.position.y : rise;
    if (rise == 0 && is_level(terrain, under_feet, leg_count)) {
        memset(terrain, 0, offsetof(mm_terrain, feet) + (size_t)leg_count * sizeof *terrain->feet);
        return;
    }
    spring_step quickly = spring_over(FOOT_HALFLIFE, dt);
    float sum = 0, lowest = INFINITY, highest = -INFINITY;
    for (int32_t leg = 0; leg < leg_count; leg++) {
        mm_foothold *foot = &terrain->feet[leg];
        foot->height -= rise;
        spring_toward(quickly, &foot->height, &foot->height_velocity, under_feet[leg].height);
        foot->slope = vec3_turn(foot->slope, -step.yaw);
        spring_toward_vec3(quickly, &foot->slope, &foot->slope_velocity, vec3_flat(under_feet[leg].normal));
        sum += foot->height;
        lowest = minf(lowest, foot->height);
        highest = maxf(highest, foot->height);
    }

    /* The body climbs at the character's recent pace, whether that glides up a ramp or jumps from stair to
     * stair. So it can follow the feet slowly enough to miss each stair, and still not lag on a long flight.
     */
    spring_toward(spring_over(CLIMB_HALFLIFE, dt), &terrain->climb, &terrain->climb_acceleration, rise / dt);
    terrain->body += terrain->climb * dt - rise;
    spring_toward(spring_over(BODY_HALFLIFE, dt), &terrain->body, &terrain->body_velocity,
                  sum / (float)leg_count);
    terrain->roughness =
        maxf(terrain->roughness * (1 - damping_over(ROUGHNESS_HALFLIFE, dt)), highest - lowest);
}
