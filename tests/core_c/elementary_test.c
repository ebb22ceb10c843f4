/* Prints the worst error of the core's own functions, in steps of a float, and a hash of their results. */
#include <stdio.h>

#include "mm/base/elementary.h"

static double worst;
static uint64_t hash;

static void compare(float value, double truth) {
    double step = (double)nextafterf((float)fabs(truth), INFINITY) - (double)(float)fabs(truth);
    double error = fabs((double)value - truth) / step;
    worst = error <= worst ? worst : error == error ? error : 1e9;
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    hash = hash * 1099511628211u + bits;
}

int main(void) {
    for (int32_t i = -40000; i <= 40000; i++) {
        float x = (float)i / 1999, y = (float)(i % 201) / 7, sine, cosine;
        any_sine_cosine(x, &sine, &cosine);
        compare(sine, sin((double)x));
        compare(cosine, cos((double)x));
        compare(angle_of(y, x), atan2((double)y, (double)x));
        compare(decay_of(4 * fabsf(x)), exp(-4 * fabs((double)x)));
    }
    printf("%g %llx\n", worst, (unsigned long long)hash);
    return 0;
}
