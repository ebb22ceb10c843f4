#include "mm/character/air.h"

#include "mm/base/spring.h"

static const float GRAVITY_HALFLIFE = 0.08f, UNKNOWN = 1e3f;
static const float LATE = 0.05f; /* seconds past that height, after which it has missed the ground */
static const float FASTEST = 2.5f, FASTEST_START = 1.3f;
static const float NEW_RISE = 0.35f; /* of the unit speed, gained in one frame: a second jump */

void mm_air_update(mm_air *air, const mm_rig *rig, float vertical_speed, float clearance, float dt) {
    float usual = mm_rig_gravity(rig), lost = air->vertical_speed - vertical_speed;
    if (air->gravity == 0)
        air->gravity = usual;
    else if (lost < -NEW_RISE * rig->unit_speed)
        air->has_jumped = false;
    else
        air->gravity = lerpf(air->gravity, lost / dt, damping_over(GRAVITY_HALFLIFE, dt));
    air->gravity = clampf(air->gravity, usual / 20, usual * 20);
    air->vertical_speed = vertical_speed;
    air->height += vertical_speed * dt;
    /* With nothing to say otherwise, it comes down where it went up. */
    float above = clearance > 0 ? clearance : air->height;
    float at_landing = sqrtf(maxf(vertical_speed * vertical_speed + 2 * air->gravity * above, 0));
    air->time_to_land = above > LATE * minf(vertical_speed, 0)
                            ? maxf(vertical_speed + at_landing, 0) / air->gravity
                            : UNKNOWN;
}

float mm_air_rate(const mm_air *air, mm_flight flight) {
    float rising = air->vertical_speed / air->gravity;
    if (rising > 0 && flight.rising > 0)
        return minf(flight.rising / rising, flight.descends ? FASTEST : FASTEST_START);
    return minf(flight.left / maxf(air->time_to_land, 1e-3f), FASTEST);
}
