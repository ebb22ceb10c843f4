/* Only this file is compiled for AVX2, and nothing in it runs until the processor has said that it may. */
#include "probe.h"

#if defined(__x86_64__)
#include "x86.h"

#if defined(__clang__)
#pragma clang attribute push(__attribute__((target("avx2"))), apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("avx2")
#endif

#include "points.h"

typedef struct lanes {
    __m256i low, high;
} lanes;

ALWAYS_INLINE lanes lanes_splat(int32_t value) {
    return (lanes){_mm256_set1_epi32(value), _mm256_set1_epi32(value)};
}

ALWAYS_INLINE lanes lanes_add(lanes a, lanes b) {
    return (lanes){_mm256_add_epi32(a.low, b.low), _mm256_add_epi32(a.high, b.high)};
}

ALWAYS_INLINE lanes lanes_load(const int32_t *from) {
    return (lanes){_mm256_loadu_si256((const __m256i *)from), _mm256_loadu_si256((const __m256i *)from + 1)};
}

ALWAYS_INLINE void lanes_store(int32_t *to, lanes a) {
    _mm256_storeu_si256((__m256i *)to, a.low);
    _mm256_storeu_si256((__m256i *)to + 1, a.high);
}

ALWAYS_INLINE __m256i repeat_pair(const int16_t *pair) {
    return _mm256_broadcastd_epi32(_mm_loadu_si32(pair));
}

ALWAYS_INLINE __m256i load(const int16_t *values, const int16_t *factors) {
    __m256i loaded = _mm256_loadu_si256((const __m256i *)values);
    return factors ? _mm256_mulhrs_epi16(loaded, repeat_pair(factors)) : loaded;
}

ALWAYS_INLINE __m256i squared_gaps(__m256i point, __m256i others) {
    __m256i gaps = _mm256_sub_epi16(point, others);
    return _mm256_madd_epi16(gaps, gaps);
}

ALWAYS_INLINE __m256i box_gaps(const int16_t *lows, __m256i point, const int16_t *factors) {
    __m256i above = _mm256_max_epi16(point, load(lows, factors));
    return squared_gaps(point, _mm256_min_epi16(above, load(lows + BLOCK, factors)));
}

ALWAYS_INLINE lanes lanes_add_boxes(lanes sum, const int16_t *blocks, const int16_t *point,
                                    const int16_t *factors) {
    __m256i pair = repeat_pair(point);
    return lanes_add(sum, (lanes){box_gaps(blocks, pair, factors), box_gaps(blocks + LANES, pair, factors)});
}

ALWAYS_INLINE lanes lanes_add_points(lanes sum, const int16_t *block, const int16_t *point,
                                     const int16_t *factors) {
    __m256i pair = repeat_pair(point);
    return lanes_add(sum, (lanes){squared_gaps(pair, load(block, factors)),
                                  squared_gaps(pair, load(block + LANES, factors))});
}

ALWAYS_INLINE uint32_t bits_above(__m256i values, int32_t threshold) {
    __m256i above = _mm256_cmpgt_epi32(values, _mm256_set1_epi32(threshold));
    return (uint32_t)_mm256_movemask_ps(_mm256_castsi256_ps(above));
}

ALWAYS_INLINE uint32_t lanes_within(lanes a, int32_t threshold) {
    return (bits_above(a.low, threshold) | bits_above(a.high, threshold) << 8) ^ 0xffff;
}

ALWAYS_INLINE __m256i keys_of(__m256i values, __m256i numbers, uint32_t open) {
    __m256i bits = _mm256_sllv_epi32(_mm256_set1_epi32(1), numbers);
    __m256i absent =
        _mm256_cmpeq_epi32(_mm256_and_si256(bits, _mm256_set1_epi32((int32_t)open)), _mm256_setzero_si256());
    __m256i keys = _mm256_or_si256(_mm256_and_si256(values, _mm256_set1_epi32(0x7ffffff0)), numbers);
    return _mm256_or_si256(keys, _mm256_srli_epi32(absent, 1));
}

ALWAYS_INLINE lanes lanes_keys(lanes a, uint32_t open) {
    return (lanes){keys_of(a.low, _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7), open),
                   keys_of(a.high, _mm256_setr_epi32(8, 9, 10, 11, 12, 13, 14, 15), open)};
}

ALWAYS_INLINE uint32_t lanes_least(lanes a) {
    __m256i eight = _mm256_min_epu32(a.low, a.high);
    __m128i four = _mm_min_epu32(_mm256_castsi256_si128(eight), _mm256_extracti128_si256(eight, 1));
    __m128i two = _mm_min_epu32(four, _mm_shuffle_epi32(four, 0x4e));
    return (uint32_t)_mm_cvtsi128_si32(_mm_min_epu32(two, _mm_shuffle_epi32(two, 0xb1)));
}

#include "walk.h"

#if defined(__clang__)
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif

const search_kernel *mm_avx2_kernel(void) {
    static atomic_int known;
    return x86_can_run(&known, 0x6, bit_AVX2) ? &kernel : NULL;
}
#else
const search_kernel *mm_avx2_kernel(void) {
    return NULL;
}
#endif
