/* WebAssembly's 128-bit SIMD, which Godot's own web templates need too. */
#include "probe.h"

#if defined(__wasm_simd128__)
#include <wasm_simd128.h>

#include "points.h"

typedef struct lanes {
    v128_t quarter[4];
} lanes;

#define EACH_QUARTER(i) _Pragma("GCC unroll 4") for (int i = 0; i < 4; i++)

ALWAYS_INLINE lanes lanes_splat(int32_t value) {
    v128_t quarter = wasm_i32x4_splat(value);
    return (lanes){{quarter, quarter, quarter, quarter}};
}

ALWAYS_INLINE lanes lanes_add(lanes a, lanes b) {
    EACH_QUARTER(i) {
        a.quarter[i] = wasm_i32x4_add(a.quarter[i], b.quarter[i]);
    }
    return a;
}

ALWAYS_INLINE lanes lanes_load(const int32_t *from) {
    lanes result;
    EACH_QUARTER(i) {
        result.quarter[i] = wasm_v128_load(from + 4 * i);
    }
    return result;
}

ALWAYS_INLINE void lanes_store(int32_t *to, lanes a) {
    EACH_QUARTER(i) {
        wasm_v128_store(to + 4 * i, a.quarter[i]);
    }
}

ALWAYS_INLINE v128_t load(const int16_t *values, const int16_t *factors) {
    v128_t loaded = wasm_v128_load(values);
    return factors ? wasm_i16x8_q15mulr_sat(loaded, wasm_v128_load32_splat(factors)) : loaded;
}

ALWAYS_INLINE v128_t add_squared_gaps(v128_t sum, v128_t point, v128_t others) {
    v128_t gaps = wasm_i16x8_sub(others, point);
    return wasm_i32x4_add(sum, wasm_i32x4_dot_i16x8(gaps, gaps));
}

ALWAYS_INLINE lanes lanes_add_boxes(lanes sum, const int16_t *blocks, const int16_t *point,
                                    const int16_t *factors) {
    v128_t pair = wasm_v128_load32_splat(point);
    EACH_QUARTER(i) {
        v128_t above = wasm_i16x8_max(pair, load(blocks + 8 * i, factors));
        v128_t nearest = wasm_i16x8_min(above, load(blocks + BLOCK + 8 * i, factors));
        sum.quarter[i] = add_squared_gaps(sum.quarter[i], pair, nearest);
    }
    return sum;
}

ALWAYS_INLINE lanes lanes_add_points(lanes sum, const int16_t *block, const int16_t *point,
                                     const int16_t *factors) {
    v128_t pair = wasm_v128_load32_splat(point);
    EACH_QUARTER(i) {
        sum.quarter[i] = add_squared_gaps(sum.quarter[i], pair, load(block + 8 * i, factors));
    }
    return sum;
}

ALWAYS_INLINE uint32_t lanes_within(lanes a, int32_t threshold) {
    EACH_QUARTER(i) {
        a.quarter[i] = wasm_i32x4_gt(a.quarter[i], wasm_i32x4_splat(threshold));
    }
    v128_t beyond = wasm_i8x16_narrow_i16x8(wasm_i16x8_narrow_i32x4(a.quarter[0], a.quarter[1]),
                                            wasm_i16x8_narrow_i32x4(a.quarter[2], a.quarter[3]));
    return wasm_i8x16_bitmask(beyond) ^ 0xffff;
}

ALWAYS_INLINE lanes lanes_keys(lanes a, uint32_t open) {
    EACH_QUARTER(i) {
        v128_t numbers = wasm_i32x4_make(4 * i, 4 * i + 1, 4 * i + 2, 4 * i + 3);
        v128_t bits = wasm_i32x4_make(1 << 4 * i, 2 << 4 * i, 4 << 4 * i, 8 << 4 * i);
        v128_t keys = wasm_v128_or(wasm_v128_and(a.quarter[i], wasm_i32x4_splat(0x7ffffff0)), numbers);
        v128_t is_open = wasm_i32x4_eq(wasm_v128_and(wasm_u32x4_splat(open), bits), bits);
        a.quarter[i] = wasm_v128_bitselect(keys, wasm_i32x4_splat(INT32_MAX), is_open);
    }
    return a;
}

ALWAYS_INLINE uint32_t lanes_least(lanes a) {
    v128_t least = wasm_u32x4_min(wasm_u32x4_min(a.quarter[0], a.quarter[1]),
                                  wasm_u32x4_min(a.quarter[2], a.quarter[3]));
    least = wasm_u32x4_min(least, wasm_i32x4_shuffle(least, least, 2, 3, 0, 1));
    return wasm_u32x4_extract_lane(wasm_u32x4_min(least, wasm_i32x4_shuffle(least, least, 1, 0, 3, 2)), 0);
}

#include "walk.h"

const search_kernel *mm_wasm_kernel(void) {
    return &kernel;
}
#else
const search_kernel *mm_wasm_kernel(void) {
    return NULL;
}
#endif
