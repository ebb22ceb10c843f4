#include "mm/pose/transition.h"

#include "mm/base/simd.h"
#include "mm/base/spring.h"

static const float COASTING_HALFLIFE = 0.06f;
static const float HALFLIVES_TO_VANISH = 7.5f; /* a spring then has 1 / 20,000 left */
static const float SHORTEST_DT = 1e-3f;        /* rounding would swamp a velocity measured over less */

/* The pose that `to` would have shown `seconds` earlier, extrapolated if that is before the clip's start. */
static void sample_before(const mm_database *database, mm_playhead to, float seconds, float dt,
                          const mm_transform *pose, mm_transform *before) {
    bool exists = database->clips[to.clip].loop || to.time >= seconds;
    mm_playhead_smooth_pose(database, mm_playhead_after(database, to, exists ? -seconds : seconds), dt,
                            before);
    if (!exists)
        mm_pose_crossfade(before, pose, database->rig.bone_count, 2);
}

static void start_inertialization(mm_bone_blend *blends, const mm_database *database, const mm_shown *shown,
                                  mm_playhead to) {
    mm_transform pose[MM_MAX_BONES], before[MM_MAX_BONES];
    mm_playhead_smooth_pose(database, to, shown->dt, pose);
    sample_before(database, to, shown->seconds, shown->dt, pose, before);
    float per_second = 1 / maxf(shown->dt, SHORTEST_DT);
    for (int32_t i = 0; i < database->rig.bone_count; i++) {
        mm_quat now = quat_beside(quat_multiply(shown->pose[i].rotation, quat_inverse(pose[i].rotation)),
                                  QUAT_IDENTITY);
        mm_quat then =
            quat_beside(quat_multiply(shown->previous[i].rotation, quat_inverse(before[i].rotation)), now);
        mm_vec3 rotation = quat_to_rodrigues(now),
                offset = vec3_sub(shown->pose[i].translation, pose[i].translation);
        mm_vec3 old_offset = vec3_sub(shown->previous[i].translation, before[i].translation);
        blends[i] =
            (mm_bone_blend){rotation, vec3_scale(vec3_sub(rotation, quat_to_rodrigues(then)), per_second),
                            offset, vec3_scale(vec3_sub(offset, old_offset), per_second)};
    }
}

static void start_dead_blend(mm_bone_blend *blends, int32_t bone_count, const mm_shown *shown) {
    float per_second = 1 / maxf(shown->dt, SHORTEST_DT);
    for (int32_t i = 0; i < bone_count; i++) {
        mm_transform now = shown->pose[i], then = shown->previous[i];
        mm_quat turned = quat_beside(quat_multiply(now.rotation, quat_inverse(then.rotation)), QUAT_IDENTITY);
        blends[i] = (mm_bone_blend){quat_to_rodrigues(quat_beside(now.rotation, QUAT_IDENTITY)),
                                    vec3_scale(quat_to_rodrigues(turned), per_second), now.translation,
                                    vec3_scale(vec3_sub(now.translation, then.translation), per_second)};
    }
}

void mm_transition_start(mm_transition *transition, mm_bone_blend *blends, const mm_database *database,
                         const mm_settings *settings, const mm_shown *shown, const mm_playhead *from,
                         mm_playhead to) {
    transition->root_offset = frame_add_scaled(shown->root_velocity, mm_playhead_velocity(database, to), -1);
    transition->root_seconds = 0;
    if (settings->transition == MM_TRANSITION_CROSSFADE && from && transition->fade_count < MM_MAX_FADES) {
        transition->fades[transition->fade_count++] = (mm_fade){*from, 0};
        return;
    }
    transition->fade_count = 0;
    transition->blending = true;
    transition->blend_kind = settings->transition;
    transition->blend_seconds = 0;
    if (settings->transition == MM_TRANSITION_INERTIALIZATION)
        start_inertialization(blends, database, shown, to);
    else
        start_dead_blend(blends, database->rig.bone_count, shown);
}

float mm_fade_weight(float seconds, float blend_time) {
    return seconds < blend_time ? smoothstep(seconds / blend_time) : 1;
}

int32_t mm_fades_advance(mm_fade *fades, int32_t count, const mm_database *database, float blend_time,
                         float dt, float seconds) {
    int32_t kept = 0;
    for (int32_t i = 0; i < count; i++) {
        mm_playhead at =
            fades[i].at.clip < 0 ? fades[i].at : mm_playhead_after(database, fades[i].at, seconds);
        if (fades[i].seconds + dt < blend_time)
            fades[kept++] = (mm_fade){at, fades[i].seconds + dt};
    }
    return kept;
}

static float blend_lifetime(int32_t kind, const mm_settings *settings) {
    return kind == MM_TRANSITION_INERTIALIZATION ? HALFLIVES_TO_VANISH * settings->blend_halflife
                                                 : settings->blend_time;
}

void mm_transition_advance(mm_transition *transition, const mm_database *database,
                           const mm_settings *settings, float dt, float seconds) {
    transition->root_seconds += dt;
    transition->blend_seconds += dt;
    if (transition->blend_seconds >= blend_lifetime(transition->blend_kind, settings))
        transition->blending = false;
    transition->fade_count = mm_fades_advance(transition->fades, transition->fade_count, database,
                                              settings->blend_time, dt, seconds);
}

void mm_transition_sample(const mm_transition *transition, const mm_database *database,
                          const mm_settings *settings, mm_playhead at, float dt, mm_transform *pose) {
    int32_t count = transition->fade_count;
    mm_playhead_smooth_pose(database, count > 0 ? transition->fades[0].at : at, dt, pose);
    for (int32_t i = 0; i < count; i++) {
        mm_transform successor[MM_MAX_BONES];
        mm_playhead_smooth_pose(database, i + 1 < count ? transition->fades[i + 1].at : at, dt, successor);
        mm_pose_crossfade(pose, successor, database->rig.bone_count,
                          mm_fade_weight(transition->fades[i].seconds, settings->blend_time));
    }
}

static void apply_inertialization(const mm_bone_blend *blends, int32_t bone_count, spring_step decay,
                                  mm_transform *pose) {
    for (int32_t i = 0; i < bone_count; i++) {
        const float *r = &blends[i].rotation.x;
        f4 rotation = f4_load(r) * decay.x_from_x + f4_load(r + 3) * decay.x_from_v;
        f4 offset = f4_load(r + 6) * decay.x_from_x + LANES(f4_load(r + 8), 1, 2, 3, 3) * decay.x_from_v;
        wide bone = wide_load(&pose[i]);
        wide_store(&pose[i], (wide){f4_multiply(f4_from_rodrigues(rotation), bone.rotation),
                                    bone.translation + offset});
    }
}

static void apply_dead_blend(const mm_bone_blend *blends, int32_t bone_count, float seconds, float weight,
                             mm_transform *pose) {
    float coasted = damping_over(COASTING_HALFLIFE, seconds) * COASTING_HALFLIFE / (float)MM_LN2;
    for (int32_t i = 0; i < bone_count; i++) {
        const mm_bone_blend *r = &blends[i];
        mm_transform old = {quat_multiply(quat_from_rodrigues(vec3_scale(r->rotation_rate, coasted)),
                                          quat_from_rodrigues(r->rotation)),
                            vec3_add_scaled(r->translation, r->velocity, coasted)};
        pose[i] = transform_lerp(old, pose[i], weight);
    }
}

void mm_transition_apply(const mm_transition *transition, const mm_bone_blend *blends, int32_t bone_count,
                         const mm_settings *settings, mm_transform *pose) {
    float seconds = transition->blend_seconds;
    if (!transition->blending)
        return;
    if (transition->blend_kind == MM_TRANSITION_INERTIALIZATION)
        apply_inertialization(blends, bone_count, spring_over(settings->blend_halflife, seconds), pose);
    else
        apply_dead_blend(blends, bone_count, seconds, mm_fade_weight(seconds, settings->blend_time), pose);
}

mm_frame mm_transition_root_offset(const mm_transition *transition, const mm_settings *settings,
                                   float later) {
    float seconds = transition->root_seconds + later;
    float left = settings->transition == MM_TRANSITION_INERTIALIZATION
                     ? spring_over(settings->blend_halflife, seconds).x_from_x
                     : 1 - mm_fade_weight(seconds, settings->blend_time);
    return frame_scale(transition->root_offset, left);
}
