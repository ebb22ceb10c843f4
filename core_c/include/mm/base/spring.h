/* The critically damped spring behind all smoothing. It is solved in closed form, so the frame rate does not
 * change the result: a distance x with velocity v becomes (x + (v + k x) t) exp(-k t). */
#ifndef MM_SPRING_H
#define MM_SPRING_H

#include "mm/base/algebra.h"

/* The k that leaves half of a distance, from rest, after `halflife` seconds. */
static inline float spring_stiffness(float halflife) {
    return 1.678347f / maxf(halflife, 1e-4f);
}

/* What a span of time does to any spring of one stiffness. */
typedef struct spring_step {
    float x_from_x, x_from_v, v_from_x, v_from_v;
} spring_step;

static inline spring_step spring_over(float halflife, float seconds) {
    float k = spring_stiffness(halflife), kt = k * seconds;
    float e = kt < 40 ? decay_of(kt) : 0;
    return (spring_step){(1 + kt) * e, seconds * e, -k * kt * e, (1 - kt) * e};
}

static inline void spring_toward(spring_step s, float *x, float *v, float goal) {
    float distance = *x - goal;
    /* Coming to a full stop keeps the state out of the subnormal range, where arithmetic is slow. */
    bool arrived = fabsf(distance) < 1e-7f && fabsf(*v) < 1e-6f;
    *x = arrived ? goal : goal + s.x_from_x * distance + s.x_from_v * *v;
    *v = arrived ? 0 : s.v_from_x * distance + s.v_from_v * *v;
}

static inline void spring_toward_vec3(spring_step s, mm_vec3 *x, mm_vec3 *v, mm_vec3 goal) {
    spring_toward(s, &x->x, &v->x, goal.x);
    spring_toward(s, &x->y, &v->y, goal.y);
    spring_toward(s, &x->z, &v->z, goal.z);
}

/* How much of a distance plain exponential smoothing covers in `seconds`. */
static inline float damping_over(float halflife, float seconds) {
    return 1 - decay_of((float)MM_LN2 * seconds / maxf(halflife, 1e-4f));
}

#endif
