#include "mm/search.h"

float mm_row_cost(const float *row, const float *query, const float *weights, int32_t dimensions) {
    float cost = 0;
    for (int32_t d = 0; d < dimensions; d++) {
        float difference = query[d] - row[d];
        cost += weights[d] * difference * difference;
    }
    return cost;
}
