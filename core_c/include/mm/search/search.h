/* Exact weighted nearest-neighbour search over float32 rows.
 *
 * The cost of a row is the sum over d of weights[d] * (query[d] - row[d])^2, plus the cost of its group.
 * Rows are put in groups when the index is built, and each search says what a group costs: that is how tag
 * filters and biases are expressed. The caller owns every buffer, and only building allocates. */
#ifndef MM_SEARCH_H
#define MM_SEARCH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MM_MAX_DIMENSIONS 256
#define MM_MAX_GROUPS 1024
#define MM_MAX_ROWS 100000000

typedef struct mm_row_range {
    int32_t begin, end; /* end is not included */
} mm_row_range;

/* Zeroed options mean: every row, at the weights that the index was built with. */
typedef struct mm_search_options {
    const float *weights;         /* one a dimension, none negative */
    const float *group_costs;     /* one a group, added to its rows; may be negative; INFINITY bars it */
    const mm_row_range *excluded; /* in any order, though sorted is fastest; they may overlap */
    int32_t excluded_count;
} mm_search_options;

typedef struct mm_match {
    int32_t row; /* -1 where nothing costs less than the bound */
    float cost;
} mm_match;

/* All kernels give the same answers. */
typedef enum mm_kernel { MM_KERNEL_PORTABLE, MM_KERNEL_AVX2, MM_KERNEL_NEON, MM_KERNEL_WASM } mm_kernel;

/* Where each part of an index lies, in bytes from its start. Private to the search. */
typedef struct mm_index_layout {
    size_t trees, weights, axes, rotation, lane_rows, slices, boxes[2], heads[2], tails[2], size;
    int32_t tree_count, leaves, pairs;
} mm_index_layout;

/* A checked view of the features and of the bytes that mm_index_build wrote. Both must outlive it. */
typedef struct mm_index {
    const float *features;
    const void *data;
    int32_t rows, dimensions, groups;
    const float *weights; /* those that it was built or last refitted with */
    mm_kernel kernel;     /* the fastest available; may be set to any other that is */
    mm_index_layout layout;
} mm_index;

bool mm_kernel_is_available(mm_kernel kernel);

/* The bytes that an index needs; 0 if a count or a group is past its limit.
 * `row_groups` has one entry a row, or is NULL to put every row in group 0. */
size_t mm_index_size(int32_t rows, int32_t dimensions, const uint16_t *row_groups);

/* Fills `data`, which is 8-byte aligned and mm_index_size long. The same inputs give the same bytes.
 * Features and weights must be finite, and no weight negative. False if memory runs out. */
bool mm_index_build(void *data, const float *features, int32_t rows, int32_t dimensions, const float *weights,
                    const uint16_t *row_groups);

/* Writes to `data`, as long as the index's own bytes and apart from them, an index that is tuned to other
 * weights. It keeps the clusters, and so is much quicker than a build. False if memory runs out. */
bool mm_index_refit(void *data, const mm_index *index, const float *weights);

/* Checks stored bytes. If it accepts them, no search reads out of bounds or fails to end, whatever they hold.
 * `groups` is the length of the `group_costs` that searches will give.
 * `data` must be 8-byte aligned; searches are fastest if it is 64-byte aligned. */
bool mm_index_open(mm_index *index, const void *data, size_t size, const float *features, int32_t rows,
                   int32_t dimensions, int32_t groups);

/* The cheapest row that costs less than `bound`, which may be INFINITY; of equal rows, the first.
 * A cost that overflows float32 beats no bound, so a query that is not finite finds nothing.
 * Allocates nothing and may run on several threads at once. `options` may be NULL. */
mm_match mm_index_search(const mm_index *index, const float *query, float bound,
                         const mm_search_options *options);

/* One search for each of `count` queries, with one bound each. */
void mm_index_search_many(const mm_index *index, const float *queries, const float *bounds, size_t count,
                          const mm_search_options *options, int32_t *rows, float *costs);

/* The weighted distance from a query to one row, to the same bits as a search computes it. */
float mm_row_cost(const float *row, const float *query, const float *weights, int32_t dimensions);

#endif
