/* Keeps one leg from passing through another. */
#ifndef MM_LEG_SPACING_H
#define MM_LEG_SPACING_H

#include "mm/base/spring.h"
#include "posed_leg.h"

static const float KNEE_TWIST = 0.3f; /* a knee follows this much of its held foot's twist */
static const float DODGE_LEAD = 0.1f, YIELD_HALFLIFE = 0.03f; /* seconds */
/* In leg lengths: the gap that passing feet keep, how near they are while they pass, and the widest swing. */
static const float ROOM = 0.15f, PASSING = 0.6f, WIDEST_DODGE = 0.4f;

/* A foot that is held while the body turns is left on the other's side. So the other swings wide of it, and
 * the shins do not meet. Returns where the swinging foot should be, from where the animation has it. */
static inline mm_vec3 dodge(const mm_feet *feet, const mm_rig *rig, const posed_leg *legs, int32_t leg) {
    int32_t twin = leg ^ 1;
    if (twin >= rig->leg_count)
        return VEC3_ZERO;
    const mm_foot_lock *other = &feet->feet[twin].lock;
    mm_vec3 hips = vec3_flat(vec3_sub(legs[leg].hip, legs[twin].hip)), outward = vec3_normalize(hips);
    mm_vec3 apart = vec3_sub(legs[leg].warped_ankle, legs[twin].warped_ankle);
    float gap = vec3_dot(apart, outward), room = maxf(ROOM * rig->leg_length, 0.6f * vec3_length(hips));
    /* Feet that the clip crosses, one well in front of the other, stay as it has them. */
    float passing = 1 - smoothstep(vec3_length(apart) / (PASSING * rig->leg_length));
    float wanted = gap > room ? room : lerpf(gap, room, passing);
    float taken = vec3_dot(vec3_add_scaled(other->offset, other->offset_velocity, DODGE_LEAD), outward);
    float lacking = minf(wanted - gap + (other->locked ? taken : taken / 2), WIDEST_DODGE * rig->leg_length);
    return vec3_scale(outward, maxf(lacking, 0));
}

/* Where IK will put it, near enough. */
static inline mm_shin shin_of(const mm_foot *foot, const posed_leg *leg, float orientation) {
    f4 upper = f4_from_vec3(leg->shin.knee) - leg->thigh, old = leg->ankle.translation - leg->thigh,
       hip = f4_from_vec3(leg->hip);
    f4 line = f4_from_vec3(foot->target.translation) - hip, axis = f4_unit3(old);
    float a = f4_length3(upper), b = f4_length3(old - upper),
          reach = clampf(f4_length3(line), 0.1f * (a + b), 0.99f * (a + b));
    f4 turn = f4_from_quat(quat_from_yaw(orientation + foot->lock.twist * KNEE_TWIST));
    f4 out =
        f4_rotate(f4_between(f4_rotate(turn, axis), line), f4_rotate(turn, f4_unit3(f4_across(upper, axis))));
    float along = (a * a - b * b + reach * reach) / (2 * reach);
    line = f4_unit3(line);
    return (mm_shin){f4_to_vec3(hip + line * along + out * sqrtf(maxf(a * a - along * along, 0))),
                     f4_to_vec3(hip + line * reach)};
}

/* The foot that is in the air gives way. */
static inline void part_shins(mm_feet *feet, const mm_rig *rig, const posed_leg *legs,
                              const mm_footing *footing) {
    mm_foot *first = &feet->feet[0], *second = &feet->feet[1];
    float orientation = footing->warp->orientation;
    mm_shin shown[] = {shin_of(first, &legs[0], orientation), shin_of(second, &legs[1], orientation)};
    mm_shin animated[] = {legs[0].shin, legs[1].shin};
    mm_shins_update(&feet->shins, shown, footing->acting ? NULL : animated, rig, footing->speed, footing->dt);
    float share = first->lock.locked == second->lock.locked ? 0.5f : second->lock.locked;
    first->yields = lerpf(first->yields, share, damping_over(YIELD_HALFLIFE, footing->dt));
    first->target.translation = vec3_add_scaled(first->target.translation, feet->shins.push, first->yields);
    second->target.translation =
        vec3_add_scaled(second->target.translation, feet->shins.push, first->yields - 1);
}

#endif
