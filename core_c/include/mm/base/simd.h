/* Rotations and transforms in vector registers, for the loops over bones. The compiler's vector types become
 * SSE2, NEON or WebAssembly's SIMD, one of which we always have. A vector's fourth lane holds nothing of use.
 */
#ifndef MM_SIMD_H
#define MM_SIMD_H

#include <string.h>

#include "mm/base/algebra.h"

typedef float f4 __attribute__((vector_size(16)));
typedef int32_t i4 __attribute__((vector_size(16)));
typedef int16_t s8 __attribute__((vector_size(16)));
typedef int64_t l2 __attribute__((vector_size(16)));

#ifdef __clang__
#define MIX(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#define MIX_SHORTS MIX
#else
#define MIX(a, b, ...) __builtin_shuffle(a, b, (i4){__VA_ARGS__})
#define MIX_SHORTS(a, b, ...) __builtin_shuffle(a, b, (s8){__VA_ARGS__})
#endif
/* Integer shuffles leave their source intact, which on SSE2 saves a copy. */
#define LANES(v, ...) ((f4)MIX((i4)(v), (i4)(v), __VA_ARGS__))

typedef struct wide {
    f4 rotation, translation;
} wide;

static inline f4 f4_load(const float *from) {
    f4 v;
    memcpy(&v, from, sizeof v);
    return v;
}

static inline void f4_store(float *to, f4 v) {
    memcpy(to, &v, sizeof v);
}

static inline f4 f4_from_shorts(const int16_t *from) {
    int64_t four;
    memcpy(&four, from, sizeof four);
    s8 packed = (s8)(l2){four, 0};
    return __builtin_convertvector((i4)MIX_SHORTS(packed, packed, 0, 0, 1, 1, 2, 2, 3, 3) >> 16, f4);
}

static inline f4 f4_from_vec3(mm_vec3 v) {
    return (f4){v.x, v.y, v.z, 0};
}
static inline f4 f4_from_quat(mm_quat q) {
    return (f4){q.x, q.y, q.z, q.w};
}
static inline mm_vec3 f4_to_vec3(f4 v) {
    return (mm_vec3){v[0], v[1], v[2]};
}
static inline mm_quat f4_to_quat(f4 q) {
    return (mm_quat){q[0], q[1], q[2], q[3]};
}

/* Neither reads or writes past the seven floats of a transform. */
static inline wide wide_load(const mm_transform *t) {
    return (wide){f4_load(&t->rotation.x), f4_from_vec3(t->translation)};
}

static inline void wide_store(mm_transform *t, wide w) {
    f4_store(&t->rotation.x, w.rotation);
    t->translation = f4_to_vec3(w.translation);
}

static inline mm_transform wide_narrow(wide w) {
    return (mm_transform){f4_to_quat(w.rotation), f4_to_vec3(w.translation)};
}

static inline float f4_dot3(f4 a, f4 b) {
    f4 p = a * b;
    return (p + LANES(p, 1, 1, 1, 1) + LANES(p, 2, 2, 2, 2))[0];
}

static inline float f4_dot4(f4 a, f4 b) {
    f4 p = a * b;
    p += LANES(p, 2, 3, 0, 1);
    return (p + LANES(p, 1, 0, 3, 2))[0];
}

static inline float f4_length3(f4 v) {
    return sqrtf(f4_dot3(v, v));
}
static inline f4 f4_unit3(f4 v) {
    return v / maxf(f4_length3(v), 1e-12f);
}
static inline f4 f4_unit4(f4 q) {
    return q / sqrtf(maxf(f4_dot4(q, q), 1e-20f));
}

/* The part of `v` that is at right angles to a unit axis. */
static inline f4 f4_across(f4 v, f4 axis) {
    return v - axis * f4_dot3(v, axis);
}

static inline f4 f4_cross(f4 a, f4 b) {
    f4 turned = a * LANES(b, 1, 2, 0, 3) - LANES(a, 1, 2, 0, 3) * b;
    return LANES(turned, 1, 2, 0, 3);
}

/* The rotation `b`, then `a`. */
static inline f4 f4_multiply(f4 a, f4 b) {
    f4 signed_in_w =
        LANES(a, 0, 1, 2, 0) * LANES(b, 3, 3, 3, 0) + LANES(a, 1, 2, 0, 1) * LANES(b, 2, 0, 1, 1);
    return (LANES(a, 3, 3, 3, 3) * b - LANES(a, 2, 0, 1, 2) * LANES(b, 1, 2, 0, 2)) +
           signed_in_w * (f4){1, 1, 1, -1};
}

static inline f4 f4_inverse(f4 q) {
    return q * (f4){-1, -1, -1, 1};
}

static inline f4 f4_rotate(f4 q, f4 v) {
    f4 twice = f4_cross(q + q, v);
    return v + LANES(q, 3, 3, 3, 3) * twice + f4_cross(q, twice);
}

/* The shortest rotation from one direction to another. Zero or opposite vectors give none. */
static inline f4 f4_between(f4 from, f4 to) {
    f4 q = f4_cross(from, to);
    float w = sqrtf(f4_dot3(from, from) * f4_dot3(to, to)) + f4_dot3(from, to);
    return w < 1e-9f ? (f4){0, 0, 0, 1} : f4_unit4((f4)((i4)q & (i4){-1, -1, -1, 0}) + (f4){0, 0, 0, 1} * w);
}

static inline f4 f4_from_rodrigues(f4 p) {
    const f4 identity = {0, 0, 0, 1};
    return ((f4)((i4)p & (i4){-1, -1, -1, 0}) + identity) * (2 / (1 + f4_dot3(p, p))) - identity;
}

static inline wide wide_compose(wide parent, wide child) {
    return (wide){f4_multiply(parent.rotation, child.rotation),
                  parent.translation + f4_rotate(parent.rotation, child.translation)};
}

/* A bone in the character's frame, given an ancestor that has been `placed` there. */
static inline wide wide_below(const int32_t *parents, const mm_transform *pose, int32_t bone,
                              int32_t ancestor, wide placed) {
    if (bone == ancestor)
        return placed;
    wide result = wide_load(&pose[bone]);
    while ((bone = parents[bone]) > ancestor)
        result = wide_compose(wide_load(&pose[bone]), result);
    return ancestor < 0 ? result : wide_compose(placed, result);
}

static inline wide wide_bone(const int32_t *parents, const mm_transform *pose, int32_t bone) {
    return wide_below(parents, pose, bone, -1, (wide){{0, 0, 0, 1}, {0}});
}

#endif
