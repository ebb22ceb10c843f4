/* The kernel for any processor, and the plainest statement of what the others compute. */
#include <string.h>

#include "points.h"
#include "probe.h"

typedef struct lanes {
    uint32_t at[LANES];
} lanes;

ALWAYS_INLINE lanes lanes_splat(int32_t value) {
    lanes result;
    for (int i = 0; i < LANES; i++)
        result.at[i] = (uint32_t)value;
    return result;
}

ALWAYS_INLINE lanes lanes_add(lanes a, lanes b) {
    for (int i = 0; i < LANES; i++)
        a.at[i] += b.at[i];
    return a;
}

ALWAYS_INLINE lanes lanes_load(const int32_t *from) {
    lanes result;
    memcpy(result.at, from, sizeof result.at);
    return result;
}

ALWAYS_INLINE void lanes_store(int32_t *to, lanes a) {
    memcpy(to, a.at, sizeof a.at);
}

ALWAYS_INLINE int16_t scaled(int16_t value, const int16_t *factors, int half) {
    return factors ? (int16_t)((value * factors[half] + 0x4000) >> 15) : value;
}

ALWAYS_INLINE uint32_t squared_gap(int16_t a, int16_t b) {
    int16_t gap = (int16_t)(a - b);
    return (uint32_t)(gap * gap);
}

ALWAYS_INLINE uint32_t box_gap(const int16_t *lane, const int16_t *point, const int16_t *factors, int half) {
    int16_t low = scaled(lane[half], factors, half), high = scaled(lane[BLOCK + half], factors, half);
    int16_t nearest = point[half] > low ? point[half] : low;
    return squared_gap(nearest < high ? nearest : high, point[half]);
}

ALWAYS_INLINE lanes lanes_add_boxes(lanes sum, const int16_t *blocks, const int16_t *point,
                                    const int16_t *factors) {
    for (int i = 0; i < LANES; i++)
        sum.at[i] += box_gap(blocks + 2 * i, point, factors, 0) + box_gap(blocks + 2 * i, point, factors, 1);
    return sum;
}

ALWAYS_INLINE lanes lanes_add_points(lanes sum, const int16_t *block, const int16_t *point,
                                     const int16_t *factors) {
    for (int i = 0; i < LANES; i++)
        sum.at[i] += squared_gap(scaled(block[2 * i], factors, 0), point[0]) +
                     squared_gap(scaled(block[2 * i + 1], factors, 1), point[1]);
    return sum;
}

ALWAYS_INLINE uint32_t lanes_within(lanes a, int32_t threshold) {
    uint32_t bits = 0;
    for (int i = 0; i < LANES; i++)
        bits |= (uint32_t)((int32_t)a.at[i] <= threshold) << i;
    return bits;
}

ALWAYS_INLINE lanes lanes_keys(lanes a, uint32_t open) {
    for (int i = 0; i < LANES; i++)
        a.at[i] = open >> i & 1 ? (a.at[i] & 0x7ffffff0) | (uint32_t)i : INT32_MAX;
    return a;
}

ALWAYS_INLINE uint32_t lanes_least(lanes a) {
    uint32_t least = UINT32_MAX;
    for (int i = 0; i < LANES; i++)
        least = a.at[i] < least ? a.at[i] : least;
    return least;
}

#include "walk.h"

const search_kernel *mm_portable_kernel(void) {
    return &kernel;
}
