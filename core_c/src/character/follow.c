#include "mm/character/follow.h"

#include "mm/base/spring.h"

static const float USUAL_INTERVAL = 0.1f, LONGEST_INTERVAL = 0.3f;
static const float LAG = 1.5f, LEAST_LAG = 0.1f; /* intervals, and seconds: one lost position goes unseen */
static const float HALFLIFE = 0.07f, CATCHING_UP = 2.5f;
static const float NEAR_ENOUGH = 0.04f; /* metres that are not worth a step */

void mm_follow_receive(mm_follow *follow, mm_place position, mm_place body) {
    if (!follow->follows)
        *follow = (mm_follow){.follows = true, .guide = body, .interval = USUAL_INTERVAL};
    else if (follow->age < LONGEST_INTERVAL)
        follow->interval = lerpf(follow->interval, follow->age, 0.1f);
    follow->target = position;
    follow->age = 0;
}

void mm_follow_advance(mm_follow *follow, float dt) {
    /* It would arrive when the position after next is due. */
    float left = maxf(LAG * follow->interval + LEAST_LAG - follow->age, maxf(LEAST_LAG / 2, dt));
    mm_vec3 velocity = vec3_scale(place_offset(follow->guide, follow->target), 1 / left);
    follow->guide = place_moved(follow->guide, vec3_scale(velocity, dt));
    spring_toward_vec3(spring_over(HALFLIFE, dt), &follow->velocity, &follow->acceleration, velocity);
    follow->age += dt;
}

mm_vec3 mm_follow_velocity(const mm_follow *follow, mm_place coasting) {
    mm_vec3 behind = vec3_flat(place_offset(coasting, follow->guide)), velocity = vec3_flat(follow->velocity);
    mm_vec3 to_end = vec3_flat(place_offset(coasting, follow->target));
    /* It never goes past the newest position, and so never has to come back. */
    if (vec3_length(to_end) < NEAR_ENOUGH ||
        (vec3_dot(to_end, velocity) < 0 && vec3_length(to_end) < 5 * NEAR_ENOUGH))
        return VEC3_ZERO;
    return vec3_limit(vec3_add_scaled(velocity, behind, CATCHING_UP),
                      vec3_length(to_end) / (LEAST_LAG * 0.7f));
}
