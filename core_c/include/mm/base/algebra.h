/* Vectors, rotations and frames, passed by value. */
#ifndef MM_ALGEBRA_H
#define MM_ALGEBRA_H

#include <math.h>

#include "mm/base/elementary.h"
#include "mm/base/geometry.h"

#define MM_PI 3.14159265358979f

static const mm_vec3 VEC3_ZERO = {0, 0, 0};
static const mm_vec3 VEC3_UP = {0, 1, 0};
static const mm_quat QUAT_IDENTITY = {0, 0, 0, 1};

/* Unlike fminf and fmaxf, these are one instruction. They give `b` if either is NaN. */
static inline float minf(float a, float b) {
    return a < b ? a : b;
}
static inline float maxf(float a, float b) {
    return a > b ? a : b;
}
static inline float clampf(float x, float low, float high) {
    return minf(maxf(x, low), high);
}
static inline float lerpf(float a, float b, float t) {
    return a + (b - a) * t;
}

static inline float smoothstep(float t) {
    t = clampf(t, 0, 1);
    return t * t * (3 - 2 * t);
}

/* The same direction, within a half turn of zero. */
static inline float wrap_angle(float angle) {
    return fabsf(angle) <= MM_PI ? angle : remainderf(angle, 2 * MM_PI);
}

/* The sine and cosine. Most angles here are a frame's turn or a small correction, for which a few terms of
 * the series are as exact as a float, and several times as quick as the general case. */
static inline void sine_cosine(float angle, float *sine, float *cosine) {
    float square = angle * angle;
    if (square < 0.25f) {
        *sine = angle + angle * square * (-1.0f / 6 + square * (1.0f / 120 - square * (1.0f / 5040)));
        *cosine =
            1 + square * (-0.5f + square * (1.0f / 24 + square * (-1.0f / 720 + square * (1.0f / 40320))));
    } else {
        any_sine_cosine(angle, sine, cosine);
    }
}

static inline mm_vec3 vec3_add(mm_vec3 a, mm_vec3 b) {
    return (mm_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}
static inline mm_vec3 vec3_sub(mm_vec3 a, mm_vec3 b) {
    return (mm_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}
static inline mm_vec3 vec3_scale(mm_vec3 v, float s) {
    return (mm_vec3){v.x * s, v.y * s, v.z * s};
}
static inline mm_vec3 vec3_flat(mm_vec3 v) {
    return (mm_vec3){v.x, 0, v.z};
}
static inline float vec3_dot(mm_vec3 a, mm_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
static inline float vec3_length(mm_vec3 v) {
    return sqrtf(vec3_dot(v, v));
}
static inline float vec3_yaw(mm_vec3 v) {
    return angle_of(v.x, v.z);
}
static inline bool vec3_is_finite(mm_vec3 v) {
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

/* a + b * s */
static inline mm_vec3 vec3_add_scaled(mm_vec3 a, mm_vec3 b, float s) {
    return vec3_add(a, vec3_scale(b, s));
}
static inline mm_vec3 vec3_lerp(mm_vec3 a, mm_vec3 b, float t) {
    return vec3_add_scaled(a, vec3_sub(b, a), t);
}

static inline mm_vec3 vec3_cross(mm_vec3 a, mm_vec3 b) {
    return (mm_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* Zero stays zero. */
static inline mm_vec3 vec3_normalize(mm_vec3 v) {
    return vec3_scale(v, 1 / maxf(vec3_length(v), 1e-12f));
}

static inline mm_vec3 vec3_limit(mm_vec3 v, float length) {
    float squared = vec3_dot(v, v);
    return squared > length * length ? vec3_scale(v, length / sqrtf(squared)) : v;
}

static inline mm_vec3 vec3_turn(mm_vec3 v, float yaw) {
    float s, c;
    sine_cosine(yaw, &s, &c);
    return (mm_vec3){c * v.x + s * v.z, v.y, c * v.z - s * v.x};
}

static inline mm_vec3 quat_vector(mm_quat q) {
    return (mm_vec3){q.x, q.y, q.z};
}
static inline mm_quat quat_inverse(mm_quat q) {
    return (mm_quat){-q.x, -q.y, -q.z, q.w};
}
static inline mm_quat quat_scale(mm_quat q, float s) {
    return (mm_quat){q.x * s, q.y * s, q.z * s, q.w * s};
}
static inline float quat_dot(mm_quat a, mm_quat b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}
static inline mm_quat quat_from_yaw(float yaw) {
    mm_quat q = {0};
    sine_cosine(yaw / 2, &q.y, &q.w);
    return q;
}

/* The axis has unit length, or is zero for no rotation. The angle is at most a half turn. */
static inline mm_quat quat_from_axis(mm_vec3 axis, float angle) {
    mm_vec3 v = vec3_scale(axis, quat_from_yaw(angle).y);
    return (mm_quat){v.x, v.y, v.z, sqrtf(maxf(1 - vec3_dot(v, v), 0))};
}

static inline mm_quat quat_normalize(mm_quat q) {
    return quat_scale(q, 1 / sqrtf(maxf(quat_dot(q, q), 1e-20f)));
}

/* The same rotation as `q`, with the sign that is nearer to `other`. */
static inline mm_quat quat_beside(mm_quat q, mm_quat other) {
    return quat_scale(q, copysignf(1, quat_dot(q, other)));
}

/* The rotation `b`, then `a`. */
static inline mm_quat quat_multiply(mm_quat a, mm_quat b) {
    return (mm_quat){
        a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
        a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

static inline mm_vec3 quat_rotate(mm_quat q, mm_vec3 v) {
    mm_vec3 twice = vec3_scale(vec3_cross(quat_vector(q), v), 2);
    return vec3_add(vec3_add_scaled(v, twice, q.w), vec3_cross(quat_vector(q), twice));
}

static inline mm_quat quat_nlerp(mm_quat a, mm_quat b, float t) {
    b = quat_beside(b, a);
    return quat_normalize(
        (mm_quat){lerpf(a.x, b.x, t), lerpf(a.y, b.y, t), lerpf(a.z, b.z, t), lerpf(a.w, b.w, t)});
}

/* A rotation as axis * tan(angle / 4): modified Rodrigues parameters. They scale and add almost as a rotation
 * vector does, with no trigonometry either way. */
static inline mm_vec3 quat_to_rodrigues(mm_quat q) {
    return vec3_scale(quat_vector(q), 1 / maxf(1 + q.w, 1e-3f));
}

static inline mm_quat quat_from_rodrigues(mm_vec3 p) {
    float s = 2 / (1 + vec3_dot(p, p));
    return (mm_quat){p.x * s, p.y * s, p.z * s, s - 1};
}

static inline mm_vec3 transform_point(mm_transform t, mm_vec3 point) {
    return vec3_add(t.translation, quat_rotate(t.rotation, point));
}

static inline mm_transform transform_compose(mm_transform parent, mm_transform child) {
    return (mm_transform){quat_multiply(parent.rotation, child.rotation),
                          transform_point(parent, child.translation)};
}

static inline mm_transform transform_lerp(mm_transform a, mm_transform b, float t) {
    return (mm_transform){quat_nlerp(a.rotation, b.rotation, t), vec3_lerp(a.translation, b.translation, t)};
}

static inline mm_vec3 frame_point(mm_frame frame, mm_vec3 point) {
    return vec3_add(frame.position, vec3_turn(point, frame.yaw));
}

/* Where `step`, given in `frame`, leads. */
static inline mm_frame frame_compose(mm_frame frame, mm_frame step) {
    return (mm_frame){frame_point(frame, step.position), frame.yaw + step.yaw};
}

/* `to` as seen from `from`. */
static inline mm_frame frame_between(mm_frame from, mm_frame to) {
    return (mm_frame){vec3_turn(vec3_sub(to.position, from.position), -from.yaw), to.yaw - from.yaw};
}

static inline mm_frame frame_inverse(mm_frame frame) {
    return frame_between(frame, (mm_frame){0});
}

static inline mm_frame frame_scale(mm_frame frame, float s) {
    return (mm_frame){vec3_scale(frame.position, s), frame.yaw * s};
}

/* a + b * s, part by part: for rates and small steps. */
static inline mm_frame frame_add_scaled(mm_frame a, mm_frame b, float s) {
    return (mm_frame){vec3_add_scaled(a.position, b.position, s), a.yaw + b.yaw * s};
}

/* From one place to another, along the world's axes. */
static inline mm_vec3 place_offset(mm_place from, mm_place to) {
    return (mm_vec3){(float)(to.x - from.x), (float)(to.y - from.y), (float)(to.z - from.z)};
}

static inline mm_place place_moved(mm_place place, mm_vec3 offset) {
    return (mm_place){place.x + (double)offset.x, place.y + (double)offset.y, place.z + (double)offset.z,
                      place.yaw};
}

#endif
