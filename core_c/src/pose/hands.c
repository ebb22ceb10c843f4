#include "mm/pose/hands.h"

#include "mm/base/spring.h"
#include "mm/pose/two_bone_ik.h"

static const float HALFLIFE = 0.05f, UNSEEN = 1e-3f;
static const float FURTHEST = 1.35f; /* arm lengths from the shoulder */

static const mm_limb *arm_of(const mm_rig *rig, int32_t hand) {
    const mm_limb *arm = &rig->limbs[rig->leg_count + hand];
    return rig->leg_count + hand < rig->limb_count && arm->upper >= 0 ? arm : NULL;
}

mm_transform mm_grip_target(const mm_grip *grip, const mm_rig *rig, const mm_transform *pose,
                            mm_place place) {
    if (grip->carrier)
        return transform_compose(mm_pose_bone(rig, pose, grip->carrier - 1),
                                 (mm_transform){grip->rotation, place_offset((mm_place){0}, grip->place)});
    return (mm_transform){quat_multiply(quat_from_yaw(-place.yaw), grip->rotation),
                          vec3_turn(place_offset(place, grip->place), -place.yaw)};
}

bool mm_grip_is_in_reach(const mm_grip *grip, const mm_rig *rig, int32_t hand, const mm_transform *pose,
                         mm_place place) {
    const mm_limb *arm = arm_of(rig, hand);
    mm_vec3 target = mm_grip_target(grip, rig, pose, place).translation;
    return arm && vec3_length(vec3_sub(target, mm_pose_bone(rig, pose, arm->upper).translation)) <
                      FURTHEST * arm->length;
}

void mm_hand_update(mm_hand *state, const mm_grip *grip, const mm_rig *rig, int32_t hand,
                    const mm_transform *pose, mm_place place, float dt) {
    bool holds = grip->holds && mm_grip_is_in_reach(grip, rig, hand, pose, place);
    if (holds)
        state->grip = *grip;
    spring_toward(spring_over(HALFLIFE, dt), &state->weight, &state->weight_velocity, holds);
    if (!holds && state->weight < UNSEEN)
        *state = (mm_hand){0};
}

void mm_hand_pose(const mm_hand *state, const mm_rig *rig, int32_t hand, mm_place place, mm_vec3 shift,
                  mm_transform *pose) {
    const mm_limb *arm = arm_of(rig, hand);
    if (!arm)
        return;
    mm_transform own = mm_pose_bone(rig, pose, arm->end), origin = {QUAT_IDENTITY, VEC3_ZERO};
    own.translation = vec3_add(own.translation, shift);
    if (state->weight > 0) {
        mm_transform target = mm_grip_target(&state->grip, rig, pose, place);
        target.rotation = state->grip.turns ? target.rotation : own.rotation;
        own = transform_lerp(own, target, state->weight);
    }
    mm_two_bone_ik(rig, arm, pose, -1, &origin, &own, 0);
}
