/* Exact weighted nearest-neighbour search over float32 rows.
 *
 * The cost of a row is the sum over d of weights[d] * (query[d] - row[d])^2, plus the cost of its group.
 * Rows are put in groups when the index is built, and each search says what a group costs: that is how tag
 * filters and biases are expressed. The caller owns every buffer. */
#ifndef MM_SEARCH_H
#define MM_SEARCH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MM_MAX_DIMENSIONS 256
#define MM_MAX_GROUPS 1024

typedef struct mm_row_range {
    int32_t begin, end; /* end is not included */
} mm_row_range;

/* Zeroed options mean: every row, at the weights that the index was built with. */
typedef struct mm_search_options {
    const float *weights;         /* one a dimension, none negative */
    const float *group_costs;     /* one a group, added to its rows; may be negative; INFINITY bars it */
    const mm_row_range *excluded; /* in any order; they may overlap */
    int32_t excluded_count;
} mm_search_options;

typedef struct mm_match {
    int32_t row; /* -1 where nothing costs less than the bound */
    float cost;
} mm_match;

/* A checked view of the features and of the bytes that mm_index_build wrote. Both must outlive it. */
typedef struct mm_index {
    const float *features;
    const void *data;
    int32_t rows, dimensions, groups;
} mm_index;

/* The cheapest row that costs less than `bound`, which may be INFINITY; of equal rows, the first.
 * Allocates nothing and may run on several threads at once. `options` may be NULL. */
mm_match mm_index_search(const mm_index *index, const float *query, float bound,
                         const mm_search_options *options);

/* The weighted distance from a query to one row, to the same bits as a search computes it. */
float mm_row_cost(const float *row, const float *query, const float *weights, int32_t dimensions);

#endif
