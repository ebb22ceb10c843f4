#include "mm/pose/warp.h"

#include "mm/base/spring.h"

static const float HALFLIFE = 0.08f, RATE_HALFLIFE = 0.15f, TOLD_HALFLIFE = 0.03f;
/* In leg lengths a second. Under this the speed and direction of a root say little, and warps fade out. */
static const float CREEPING = 0.3f;
static const float STRIDE_ON_STAIRS = 0.72f;
/* Turning the pelvis at all makes an engine work out every bone again. */
static const float UNSEEN_TURN = 1e-3f;

mm_warp mm_warp_none(void) {
    return (mm_warp){.rate = 1, .stride = 1};
}

static float within_change(float factor, float change) {
    return clampf(factor, 1 / (1 + change), 1 + change);
}

static float orientation_for(mm_vec3 animated, mm_vec3 wanted, float creeping, float limit) {
    if (limit == 0)
        return 0;
    float angle = angle_of(vec3_cross(animated, wanted).y, vec3_dot(animated, wanted));
    float moving = smoothstep(minf(vec3_length(animated), vec3_length(wanted)) / (2 * creeping));
    /* Going the opposite way, neither side is better, and the legs must not whip from one to the other. */
    float sided = smoothstep((MM_PI - fabsf(angle)) / (MM_PI / 3));
    return clampf(angle, -limit, limit) * moving * sided;
}

/* Wanted over animated, going to 1 as the animation comes to a stand. */
static float speed_ratio(float wanted, float animated, float creeping) {
    float doubt = creeping * creeping * creeping * creeping, cubed = animated * animated * animated;
    return (wanted * cubed + doubt) / (animated * cubed + doubt);
}

static float rate_for(const mm_mismatch *mismatch, float creeping, float rate_change, float stride_change) {
    /* A stop that was slowed would leave its last step hanging in the air. */
    if (mismatch->wanted_speed_later < creeping / 4)
        return 1;
    /* People go faster by quicker and by longer steps in about equal measure. */
    float ratio = speed_ratio(mismatch->wanted_speed_later, mismatch->animated_speed_later, creeping);
    /* Nor does it hurry for a speed that the body has yet to reach, since another clip will play by then. */
    float now =
        speed_ratio(vec3_length(mismatch->wanted), vec3_length(vec3_flat(mismatch->animated)), creeping);
    ratio = clampf(ratio, minf(now, 1), maxf(now, 1));
    float stride = sqrtf(ratio) * lerpf(1, STRIDE_ON_STAIRS, mismatch->unevenness);
    return within_change(ratio / within_change(stride, stride_change), rate_change);
}

void mm_warp_update(mm_warp *warp, const mm_settings *settings, const mm_rig *rig,
                    const mm_mismatch *mismatch, float dt) {
    mm_vec3 animated = vec3_flat(mismatch->animated), wanted = mismatch->wanted;
    float creeping = CREEPING * rig->leg_length, speed = vec3_length(animated);
    creeping = mismatch->slowest_gait > 0 ? minf(creeping, 0.4f * mismatch->slowest_gait) : creeping;
    float stride_change = settings->stride_warping && rig->legs_bend ? settings->max_stride_change : 0;
    float rate =
        rate_for(mismatch, creeping, settings->rate_warping ? settings->max_rate_change : 0, stride_change);
    float stride =
        within_change(speed_ratio(vec3_length(wanted), speed, creeping) / warp->rate, stride_change);
    float turning = settings->orientation_warping ? settings->max_orientation_change : 0;

    spring_step easing = spring_over(HALFLIFE, dt);
    bool is_told = mismatch->rate >= 0;
    spring_toward(spring_over(is_told ? TOLD_HALFLIFE : RATE_HALFLIFE, dt), &warp->rate, &warp->rate_velocity,
                  is_told ? mismatch->rate : rate);
    warp->rate = maxf(warp->rate, 1e-3f);
    spring_toward(easing, &warp->stride, &warp->stride_velocity, stride);
    spring_toward(easing, &warp->orientation, &warp->orientation_velocity,
                  orientation_for(animated, wanted, creeping, turning));
    spring_toward_vec3(easing, &warp->direction, &warp->direction_velocity,
                       vec3_scale(animated, 1 / maxf(speed, creeping)));
}

mm_vec3 mm_warp_step(const mm_warp *warp, mm_vec3 step) {
    return vec3_turn(vec3_scale(step, warp->stride), warp->orientation);
}

mm_vec3 mm_warp_foot(const mm_warp *warp, mm_vec3 pelvis, mm_vec3 foot) {
    mm_vec3 reach = vec3_sub(foot, pelvis);
    reach = vec3_add_scaled(reach, warp->direction, vec3_dot(reach, warp->direction) * (warp->stride - 1));
    return vec3_add(pelvis, vec3_turn(reach, warp->orientation));
}

void mm_warp_pose(const mm_warp *warp, const mm_rig *rig, mm_transform *pose) {
    if (fabsf(warp->orientation) < UNSEEN_TURN)
        return;
    mm_pose_adjust(rig, pose, rig->pelvis, quat_from_yaw(warp->orientation), VEC3_ZERO);
    mm_quat back = quat_from_yaw(-warp->orientation / maxf((float)rig->spine_count, 1));
    for (int32_t i = 0; i < rig->spine_count; i++)
        mm_pose_adjust(rig, pose, rig->spine[i], back, VEC3_ZERO);
}
