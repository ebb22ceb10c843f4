#include "mm/character/trail.h"

#include "mm/base/algebra.h"

static const float STEP_SECONDS = 1.0f / 15;

mm_frame mm_place_step(mm_place from, mm_place to) {
    return (mm_frame){vec3_turn(place_offset(from, to), -from.yaw), wrap_angle(to.yaw - from.yaw)};
}

void mm_trail_add(mm_trail *trail, mm_frame step, float dt) {
    if (trail->seconds[trail->newest] >= STEP_SECONDS) {
        trail->newest = (trail->newest + 1) % MM_TRAIL_STEPS;
        trail->steps[trail->newest] = (mm_frame){0};
        trail->seconds[trail->newest] = 0;
    }
    trail->steps[trail->newest] = frame_compose(trail->steps[trail->newest], step);
    trail->seconds[trail->newest] += dt;
}

mm_frame mm_trail_before(const mm_trail *trail, float seconds_ago, mm_vec3 *velocity) {
    mm_frame then = {0};
    for (int32_t age = 0; age < MM_TRAIL_STEPS; age++) {
        int32_t i = (trail->newest - age + MM_TRAIL_STEPS) % MM_TRAIL_STEPS;
        mm_frame back = frame_inverse(trail->steps[i]);
        if (trail->seconds[i] > 0 && seconds_ago <= trail->seconds[i]) {
            *velocity = vec3_turn(vec3_scale(back.position, -1 / trail->seconds[i]), then.yaw);
            return frame_compose(then, frame_scale(back, seconds_ago / trail->seconds[i]));
        }
        then = frame_compose(then, back);
        seconds_ago -= trail->seconds[i];
    }
    *velocity = VEC3_ZERO;
    return then;
}
