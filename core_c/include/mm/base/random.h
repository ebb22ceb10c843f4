/* Random numbers with no state: the same seed and count always give the same number. */
#ifndef MM_RANDOM_H
#define MM_RANDOM_H

#include <stdint.h>

/* From 0 up to, but not including, 1. Multiplying and folding spreads each bit over the whole word. */
static inline float random_fraction(int32_t seed, uint32_t count) {
    uint64_t bits = ((uint64_t)(uint32_t)seed << 32 | count) + 1;
    for (int round = 0; round < 3; round++) {
        bits *= 0x9E3779B97F4A7C15u;
        bits ^= bits >> 29;
    }
    return (float)(bits >> 40) / (float)(1 << 24);
}

#endif
