/* From features to a view's int16 point: shared by the build and the search. */
#ifndef MM_SEARCH_POINTS_H
#define MM_SEARCH_POINTS_H

#include <string.h>

#include "tree.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

#ifdef __AVX2__
enum { WIDE = 8 };
#else
enum { WIDE = 4 }; /* a wider vector than the processor's would be kept in memory */
#endif

typedef float wide_floats __attribute__((vector_size(4 * WIDE)));
typedef int32_t wide_ints __attribute__((vector_size(4 * WIDE)));
typedef int16_t wide_shorts __attribute__((vector_size(2 * WIDE)));

/* Within the int16 range, adding the offset makes truncation round down. */
ALWAYS_INLINE int16_t round_to_int16(double value) {
    return (int16_t)((int32_t)(value + 32768.5) - 32768);
}

/* Writes rotation_stride(dimensions) values. False, with nothing written, past QUERY_RADIUS. */
ALWAYS_INLINE bool rotate_point(int16_t *point, const float *features, const index_axis *axes,
                                const float *rotation, int32_t dimensions) {
    size_t stride = rotation_stride(dimensions);
    for (size_t first = 0; first < stride; first += ROTATION_STRIDE) {
        wide_floats sums[ROTATION_STRIDE / WIDE] = {0};
        float norm = 0;
        for (int32_t d = 0; d < dimensions; d++) {
            float centred = (float)(((double)features[d] - axes[d].mean) * axes[d].gain);
            norm += centred * centred;
#pragma GCC unroll 8
            for (size_t k = 0; k < ROTATION_STRIDE / WIDE; k++) {
                wide_floats entries;
                memcpy(&entries, rotation + d * stride + first + WIDE * k, sizeof entries);
                sums[k] += centred * entries;
            }
        }
        if (!(norm <= QUERY_RADIUS * QUERY_RADIUS))
            return false;
#pragma GCC unroll 8
        for (size_t k = 0; k < ROTATION_STRIDE / WIDE; k++) {
            wide_ints whole = __builtin_convertvector(sums[k] + 32768.5f, wide_ints) - 32768;
            wide_shorts narrow = __builtin_convertvector(whole, wide_shorts);
            memcpy(point + first + WIDE * k, &narrow, sizeof narrow);
        }
    }
    return true;
}

/* The most that rounding can move the distance between two rotated points, in one dimension: half a unit
 * for each, and the float32 error of a sum of `dimensions` products as large as both radii. */
ALWAYS_INLINE double rotation_error(int32_t dimensions) {
    return 1.01 + (dimensions + 2) * 0x1p-24 * (ROW_RADIUS + QUERY_RADIUS);
}

#endif
