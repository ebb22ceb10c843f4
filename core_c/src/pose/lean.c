#include "mm/pose/lean.h"

#include "mm/base/spring.h"

/* A game's body speeds up far faster than a real one, so it gets only this share of the true lean. */
static const float SHARE = 0.3f;
static const float HALFLIFE = 0.11f, PITCH_HALFLIFE = 0.06f, MOST = 0.22f, UNSEEN = 1e-3f;
static const float SHIFT = 0.3f; /* leg lengths a radian */

void mm_lean_update(mm_lean *lean, const mm_rig *rig, mm_vec3 pull, float pitch, float dt) {
    float gravity = mm_rig_gravity(rig);
    spring_toward_vec3(spring_over(HALFLIFE, dt), &lean->tilt, &lean->tilt_velocity,
                       vec3_limit(vec3_scale(vec3_flat(pull), SHARE / gravity), MOST));
    spring_toward(spring_over(PITCH_HALFLIFE, dt), &lean->pitch, &lean->pitch_velocity, pitch);
    if (vec3_length(lean->tilt) < UNSEEN && vec3_length(lean->tilt_velocity) < UNSEEN &&
        fabsf(lean->pitch) + fabsf(pitch) < UNSEEN) {
        *lean = (mm_lean){0};
        return;
    }
    lean->pelvis = (mm_transform){quat_from_rodrigues(vec3_scale(vec3_cross(VEC3_UP, lean->tilt), 0.25f)),
                                  vec3_scale(lean->tilt, SHIFT * rig->leg_length)};
    if (lean->pitch != 0) { /* about the middle of its feet, at the height of the pelvis */
        mm_quat turn = quat_from_axis((mm_vec3){1, 0, 0}, -lean->pitch);
        mm_vec3 pelvis = mm_pose_bone(rig, rig->rest, rig->pelvis).translation;
        mm_vec3 arm = {0, 0, pelvis.z - rig->middle};
        lean->pelvis.rotation = quat_multiply(turn, lean->pelvis.rotation);
        lean->pelvis.translation = vec3_add(lean->pelvis.translation, vec3_sub(quat_rotate(turn, arm), arm));
    }
}

void mm_lean_pose(const mm_lean *lean, const mm_rig *rig, mm_transform *pose) {
    if (lean->pelvis.rotation.w != 0)
        mm_pose_adjust(rig, pose, rig->pelvis, lean->pelvis.rotation, lean->pelvis.translation);
}
