/* From features to a view's int16 point: shared by the build and the search. */
#ifndef MM_SEARCH_POINTS_H
#define MM_SEARCH_POINTS_H

#include "format.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* Within the int16 range, adding the offset makes truncation round down. */
ALWAYS_INLINE int16_t round_to_int16(double value) {
    return (int16_t)((int32_t)(value + 32768.5) - 32768);
}

/* Returns the squared norm. */
ALWAYS_INLINE double centre_point(float *centred, const float *features, const index_axis *axes,
                                  int32_t dimensions) {
    double norm = 0;
    for (int32_t d = 0; d < dimensions; d++) {
        double value = ((double)features[d] - axes[d].mean) * axes[d].gain;
        centred[d] = (float)value;
        norm += value * value;
    }
    return norm;
}

/* Writes rotation_stride(dimensions) values. */
ALWAYS_INLINE void rotate_point(int16_t *point, const float *centred, const float *rotation,
                                int32_t dimensions) {
    size_t stride = rotation_stride(dimensions);
    for (size_t first = 0; first < stride; first += ROTATION_STRIDE) {
        float sums[ROTATION_STRIDE] = {0};
        for (int32_t d = 0; d < dimensions; d++) {
#pragma GCC unroll 32
            for (size_t k = 0; k < ROTATION_STRIDE; k++)
                sums[k] += centred[d] * rotation[d * stride + first + k];
        }
        for (size_t k = 0; k < ROTATION_STRIDE; k++)
            point[first + k] = (int16_t)((int32_t)(sums[k] + 32768.5f) - 32768);
    }
}

/* The most that rounding can move the distance between two rotated points, in one dimension: half a unit
 * for each, and the float32 error of a sum of `dimensions` products as large as both radii. */
ALWAYS_INLINE double rotation_error(int32_t dimensions) {
    return 1.01 + (dimensions + 2) * 0x1p-24 * (ROW_RADIUS + QUERY_RADIUS);
}

#endif
