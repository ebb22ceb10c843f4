#include "mm/search/search.h"

/* Four running sums, so that the compiler can vectorise it without changing a bit of the result. */
float mm_row_cost(const float *row, const float *query, const float *weights, int32_t dimensions) {
    float sums[4] = {0}, rest = 0;
    size_t d = 0, count = (size_t)dimensions;
    for (; d + 4 <= count; d += 4)
        for (size_t k = 0; k < 4; k++) {
            float difference = query[d + k] - row[d + k];
            sums[k] += weights[d + k] * difference * difference;
        }
    for (; d < count; d++) {
        float difference = query[d] - row[d];
        rest += weights[d] * difference * difference;
    }
    return (sums[0] + sums[2]) + (sums[1] + sums[3]) + rest;
}
