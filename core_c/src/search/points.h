/* From features to a view's int16 point: shared by the build and the search. */
#ifndef MM_SEARCH_POINTS_H
#define MM_SEARCH_POINTS_H

#include <string.h>

#include "format.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

typedef float eight_floats __attribute__((vector_size(32)));
typedef int32_t eight_ints __attribute__((vector_size(32)));
typedef int16_t eight_shorts __attribute__((vector_size(16)));

/* Within the int16 range, adding the offset makes truncation round down. */
ALWAYS_INLINE int16_t round_to_int16(double value) {
    return (int16_t)((int32_t)(value + 32768.5) - 32768);
}

/* Writes rotation_stride(dimensions) values. False, with nothing written, past QUERY_RADIUS. */
ALWAYS_INLINE bool rotate_point(int16_t *point, const float *features, const index_axis *axes,
                                const float *rotation, int32_t dimensions) {
    size_t stride = rotation_stride(dimensions);
    for (size_t first = 0; first < stride; first += ROTATION_STRIDE) {
        eight_floats sums[ROTATION_STRIDE / 8] = {0};
        float norm = 0;
        for (int32_t d = 0; d < dimensions; d++) {
            float centred = (float)(((double)features[d] - axes[d].mean) * axes[d].gain);
            norm += centred * centred;
#pragma GCC unroll 4
            for (size_t k = 0; k < ROTATION_STRIDE / 8; k++) {
                eight_floats entries;
                memcpy(&entries, rotation + d * stride + first + 8 * k, sizeof entries);
                sums[k] += centred * entries;
            }
        }
        if (!(norm <= QUERY_RADIUS * QUERY_RADIUS))
            return false;
#pragma GCC unroll 4
        for (size_t k = 0; k < ROTATION_STRIDE / 8; k++) {
            eight_ints whole = __builtin_convertvector(sums[k] + 32768.5f, eight_ints) - 32768;
            eight_shorts narrow = __builtin_convertvector(whole, eight_shorts);
            memcpy(point + first + 8 * k, &narrow, sizeof narrow);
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
