/* Only this file is compiled for AVX-512, and nothing in it runs until the processor has said that it may. */
#include "probe.h"

#if defined(__x86_64__)
#include "x86.h"

#if defined(__clang__)
#pragma clang attribute push(__attribute__((target("avx512f,avx512bw"))), apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("avx512f,avx512bw")
#endif

#include "points.h"

typedef __m512i lanes;

#define lanes_splat _mm512_set1_epi32
#define lanes_add _mm512_add_epi32
#define lanes_load _mm512_loadu_si512
#define lanes_store _mm512_storeu_si512
#define lanes_least _mm512_reduce_min_epu32

ALWAYS_INLINE lanes repeat_pair(const int16_t *pair) {
    int32_t both;
    memcpy(&both, pair, sizeof both);
    return lanes_splat(both);
}

ALWAYS_INLINE lanes load(const int16_t *values, const int16_t *factors) {
    return factors ? _mm512_mulhrs_epi16(lanes_load(values), repeat_pair(factors)) : lanes_load(values);
}

ALWAYS_INLINE lanes add_squared_gaps(lanes sum, lanes point, lanes others) {
    lanes gaps = _mm512_sub_epi16(point, others);
    return lanes_add(sum, _mm512_madd_epi16(gaps, gaps));
}

ALWAYS_INLINE lanes lanes_add_boxes(lanes sum, const int16_t *blocks, const int16_t *point,
                                    const int16_t *factors) {
    lanes pair = repeat_pair(point), above = _mm512_max_epi16(pair, load(blocks, factors));
    return add_squared_gaps(sum, pair, _mm512_min_epi16(above, load(blocks + BLOCK, factors)));
}

ALWAYS_INLINE lanes lanes_add_points(lanes sum, const int16_t *block, const int16_t *point,
                                     const int16_t *factors) {
    return add_squared_gaps(sum, repeat_pair(point), load(block, factors));
}

/* Left to itself, GCC 12 may spill 16 bits of a mask and read back 32. */
ALWAYS_INLINE uint32_t bits_of(__mmask16 mask) {
    uint32_t bits;
    __asm__("kmovw %1, %0" : "=r"(bits) : "k"(mask));
    return bits;
}

ALWAYS_INLINE uint32_t lanes_within(lanes a, int32_t threshold) {
    return bits_of(_mm512_cmple_epi32_mask(a, lanes_splat(threshold)));
}

ALWAYS_INLINE lanes lanes_keys(lanes a, uint32_t open) {
    lanes numbers = _mm512_set_epi32(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0);
    return _mm512_mask_or_epi32(lanes_splat(INT32_MAX), (__mmask16)open,
                                _mm512_and_si512(a, lanes_splat(0x7ffffff0)), numbers);
}

ALWAYS_INLINE uint32_t eight_holding(const uint64_t *classes, uint64_t wanted) {
    return bits_of(_mm512_test_epi64_mask(lanes_load(classes), _mm512_set1_epi64((long long)wanted)));
}

#define lanes_holding(classes, wanted)                                                                       \
    (eight_holding(classes, wanted) | eight_holding(classes + 8, wanted) << 8)

#include "walk.h"

#if defined(__clang__)
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif

const search_kernel *mm_avx512_kernel(void) {
    static atomic_int known;
    return x86_can_run(&known, 0xe6, bit_AVX512F | bit_AVX512BW) ? &kernel : NULL;
}
#else
const search_kernel *mm_avx512_kernel(void) {
    return NULL;
}
#endif
