#include "mm/search.h"

static bool is_excluded(const mm_search_options *options, int32_t row) {
    for (int32_t i = 0; i < options->excluded_count; i++)
        if (row >= options->excluded[i].begin && row < options->excluded[i].end)
            return true;
    return false;
}

/* A scan. The index's bytes are the weights, then the group of each row. */
mm_match mm_index_search(const mm_index *index, const float *query, float bound,
                         const mm_search_options *options) {
    static const mm_search_options defaults;
    options = options ? options : &defaults;
    const float *weights = options->weights ? options->weights : index->data;
    const uint16_t *groups = (const uint16_t *)((const float *)index->data + index->dimensions);
    mm_match best = {-1, bound};
    for (int32_t row = 0; row < index->rows; row++) {
        const float *features = index->features + (size_t)row * index->dimensions;
        float cost = mm_row_cost(features, query, weights, index->dimensions);
        if (options->group_costs)
            cost += options->group_costs[groups[row]];
        if (cost < best.cost && !is_excluded(options, row))
            best = (mm_match){row, cost};
    }
    return best;
}
