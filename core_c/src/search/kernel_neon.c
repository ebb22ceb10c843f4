/* Every 64-bit Arm processor has NEON. */
#include "probe.h"

#if defined(__aarch64__)
#include <arm_neon.h>
#include <string.h>

#include "points.h"

typedef uint32x4x4_t lanes;

#define EACH_QUARTER(i) _Pragma("GCC unroll 4") for (int i = 0; i < 4; i++)

ALWAYS_INLINE lanes lanes_splat(int32_t value) {
    uint32x4_t quarter = vdupq_n_u32((uint32_t)value);
    return (lanes){{quarter, quarter, quarter, quarter}};
}

ALWAYS_INLINE lanes lanes_add(lanes a, lanes b) {
    EACH_QUARTER(i) {
        a.val[i] = vaddq_u32(a.val[i], b.val[i]);
    }
    return a;
}

ALWAYS_INLINE lanes lanes_load(const int32_t *from) {
    return vld1q_u32_x4((const uint32_t *)from);
}

ALWAYS_INLINE void lanes_store(int32_t *to, lanes a) {
    EACH_QUARTER(i) {
        vst1q_s32(to + 4 * i, vreinterpretq_s32_u32(a.val[i]));
    }
}

ALWAYS_INLINE int16x8_t repeat_pair(const int16_t *pair) {
    int32_t both;
    memcpy(&both, pair, sizeof both);
    return vreinterpretq_s16_s32(vdupq_n_s32(both));
}

ALWAYS_INLINE int16x8_t load(const int16_t *values, const int16_t *factors) {
    return factors ? vqrdmulhq_s16(vld1q_s16(values), repeat_pair(factors)) : vld1q_s16(values);
}

ALWAYS_INLINE uint32x4_t add_squared_gaps(uint32x4_t sum, int16x8_t point, int16x8_t others) {
    uint16x8_t gaps = vreinterpretq_u16_s16(vabdq_s16(point, others));
    uint16x4_t first = vget_low_u16(gaps);
    return vaddq_u32(sum, vpaddq_u32(vmull_u16(first, first), vmull_high_u16(gaps, gaps)));
}

ALWAYS_INLINE lanes lanes_add_boxes(lanes sum, const int16_t *blocks, const int16_t *point,
                                    const int16_t *factors) {
    int16x8_t pair = repeat_pair(point);
    EACH_QUARTER(i) {
        int16x8_t above = vmaxq_s16(pair, load(blocks + 8 * i, factors));
        sum.val[i] =
            add_squared_gaps(sum.val[i], pair, vminq_s16(above, load(blocks + BLOCK + 8 * i, factors)));
    }
    return sum;
}

ALWAYS_INLINE lanes lanes_add_points(lanes sum, const int16_t *block, const int16_t *point,
                                     const int16_t *factors) {
    EACH_QUARTER(i) {
        sum.val[i] = add_squared_gaps(sum.val[i], repeat_pair(point), load(block + 8 * i, factors));
    }
    return sum;
}

ALWAYS_INLINE uint32x4_t lane_numbers(int quarter) {
    return vaddq_u32((uint32x4_t){0, 1, 2, 3}, vdupq_n_u32(4 * (uint32_t)quarter));
}

ALWAYS_INLINE uint32x4_t lane_bits(int quarter) {
    return vshlq_u32(vdupq_n_u32(1), vreinterpretq_s32_u32(lane_numbers(quarter)));
}

ALWAYS_INLINE uint32_t lanes_within(lanes a, int32_t threshold) {
    uint32x4_t bits = vdupq_n_u32(0);
    EACH_QUARTER(i) {
        uint32x4_t within = vcleq_s32(vreinterpretq_s32_u32(a.val[i]), vdupq_n_s32(threshold));
        bits = vorrq_u32(bits, vandq_u32(within, lane_bits(i)));
    }
    return vaddvq_u32(bits);
}

ALWAYS_INLINE lanes lanes_keys(lanes a, uint32_t open) {
    EACH_QUARTER(i) {
        uint32x4_t keys = vorrq_u32(vandq_u32(a.val[i], vdupq_n_u32(0x7ffffff0)), lane_numbers(i));
        uint32x4_t is_open = vtstq_u32(lane_bits(i), vdupq_n_u32(open));
        a.val[i] = vbslq_u32(is_open, keys, vdupq_n_u32(INT32_MAX));
    }
    return a;
}

ALWAYS_INLINE uint32_t lanes_least(lanes a) {
    return vminvq_u32(vminq_u32(vminq_u32(a.val[0], a.val[1]), vminq_u32(a.val[2], a.val[3])));
}

#include "walk.h"

const search_kernel *mm_neon_kernel(void) {
    return &kernel;
}
#else
const search_kernel *mm_neon_kernel(void) {
    return NULL;
}
#endif
