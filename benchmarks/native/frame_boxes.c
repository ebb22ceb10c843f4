#include "frame_boxes.h"

static bool box_may_win(const float *low, const float *high, const float *query, size_t dimensions,
                        float best) {
    float cost = 0;
    for (size_t d = 0; d < dimensions && cost < best; d++) {
        float above = query[d] > low[d] ? query[d] : low[d];
        float gap = query[d] - (above < high[d] ? above : high[d]);
        cost += gap * gap;
    }
    return cost < best;
}

static float cost_up_to(const float *row, const float *query, size_t dimensions, float best) {
    float cost = 0;
    for (size_t d = 0; d < dimensions && cost < best; d++)
        cost += (query[d] - row[d]) * (query[d] - row[d]);
    return cost;
}

static size_t end_of_box(size_t row, size_t size, size_t end) {
    size_t next = (row / size + 1) * size;
    return next < end ? next : end;
}

static void search_range(const frame_boxes *boxes, const float *query, size_t row, size_t end, float *best,
                         int32_t *best_row) {
    size_t n = boxes->dimensions;
    while (row < end) {
        size_t large = row / LARGE_BOX * n, large_end = end_of_box(row, LARGE_BOX, end);
        if (!box_may_win(boxes->large_lows + large, boxes->large_highs + large, query, n, *best))
            row = large_end;
        while (row < large_end) {
            size_t small = row / SMALL_BOX * n, small_end = end_of_box(row, SMALL_BOX, end);
            if (!box_may_win(boxes->small_lows + small, boxes->small_highs + small, query, n, *best))
                row = small_end;
            for (; row < small_end; row++) {
                float cost = cost_up_to(boxes->features + row * n, query, n, *best);
                if (cost < *best)
                    *best = cost, *best_row = (int32_t)row;
            }
        }
    }
}

void frame_boxes_search(const frame_boxes *boxes, const float *queries, const float *bounds, size_t count,
                        const int32_t *ranges, const float *biases, size_t range_count, int32_t *rows) {
    for (size_t i = 0; i < count; i++) {
        float best = bounds[i];
        rows[i] = -1;
        for (size_t range = 0; range < range_count; range++) {
            best -= biases[range];
            search_range(boxes, queries + i * boxes->dimensions, ranges[2 * range], ranges[2 * range + 1],
                         &best, &rows[i]);
            best += biases[range];
        }
    }
}
