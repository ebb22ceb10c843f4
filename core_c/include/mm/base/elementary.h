/* Sine, cosine, arctangent and exponential from arithmetic alone, within one step of a float.
 *
 * Maths libraries differ in the last bit, even between two versions on one machine, and a recording or a
 * rollback must give the same bits in Godot as in Python. So the core calls none of their approximations. */
#ifndef MM_ELEMENTARY_H
#define MM_ELEMENTARY_H

#include <math.h>
#include <stdint.h>
#include <string.h>

#define MM_LN2 0.6931471805599453
#define MM_HALF_PI 1.5707963267948966

/* The nearest whole number, and its low bits. Adding 1.5 * 2^52 leaves no room for a fraction. */
static inline double nearest_whole(double x, uint64_t *bits) {
    double shifted = x + 0x1.8p52;
    memcpy(bits, &shifted, sizeof shifted);
    return shifted - 0x1.8p52;
}

static inline void any_sine_cosine(float angle, float *sine, float *cosine) {
    double x = fabsf(angle) < 1e6f ? (double)angle : remainder((double)angle, 4 * MM_HALF_PI);
    uint64_t quarters;
    double r = x - nearest_whole(x * (1 / MM_HALF_PI), &quarters) * MM_HALF_PI, q = r * r;
    double s = r + r * q * (-1. / 6 + q * (1. / 120 + q * (-1. / 5040 + q * (1. / 362880))));
    double c = 1 + q * (-1. / 2 + q * (1. / 24 + q * (-1. / 720 + q * (1. / 40320 - q * (1. / 3628800)))));
    double along = quarters & 1 ? -s : c, across = quarters & 1 ? c : s;
    *sine = (float)(quarters & 2 ? -across : across);
    *cosine = (float)(quarters & 2 ? -along : along);
}

/* As atan2f. */
static inline float angle_of(float y, float x) {
    double across = fabs((double)y), along = fabs((double)x);
    double low = across < along ? across : along, high = across < along ? along : across;
    int past_eighth = low > 0.41421356 * high; /* tan(pi / 8) */
    double t = past_eighth ? (low - high) / (low + high) : high == 0 ? low : low / high, q = t * t;
    double tail = 1. / 9 + q * (-1. / 11 + q * (1. / 13 + q * (-1. / 15 + q * (1. / 17))));
    double angle = t + t * q * (-1. / 3 + q * (1. / 5 + q * (-1. / 7 + q * tail)));
    angle += past_eighth ? MM_HALF_PI / 2 : 0;
    angle = across > along ? MM_HALF_PI - angle : angle;
    return copysignf((float)(signbit(x) ? 2 * MM_HALF_PI - angle : angle), y);
}

/* e to the power of minus x, for x >= 0. */
static inline float decay_of(float x) {
    if (x > 87)
        return 0;
    uint64_t bits;
    double r = -(double)x - nearest_whole((double)x * (-1 / MM_LN2), &bits) * MM_LN2, q = r * r, power;
    bits = (bits + 1023) << 52;
    memcpy(&power, &bits, sizeof power);
    double tail = 1. / 24 + r * (1. / 120) + q * (1. / 720 + r * (1. / 5040));
    return (float)(power * (1 + r + q * (1. / 2 + r * (1. / 6)) + q * q * tail));
}

#endif
