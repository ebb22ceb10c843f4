/* Exact weighted nearest-neighbour search over float32 rows.
 *
 * The cost of a row is the sum over d of weights[d] * (query[d] - row[d])^2, plus the cost of its group.
 * Each row is in a group, and each search says what a group costs: that is how tag
 * filters and biases are expressed. The caller owns every buffer, and only building allocates. */
#ifndef MM_SEARCH_H
#define MM_SEARCH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MM_MAX_DIMENSIONS 256
#define MM_MAX_GROUPS 1024
#define MM_MAX_ROWS 100000000
#define MM_MAX_FAMILIES 32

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

/* All kernels give the same answers. Of those that a processor has, the last is the fastest. */
typedef enum mm_kernel {
    MM_KERNEL_PORTABLE,
    MM_KERNEL_AVX2,
    MM_KERNEL_AVX512,
    MM_KERNEL_NEON,
    MM_KERNEL_WASM
} mm_kernel;

/* What is searched. Features must be finite, and the counts within their limits. */
typedef struct mm_search_table {
    const float *features;
    int32_t rows, dimensions;
    int32_t groups;             /* the length of the `group_costs` that searches will give */
    const uint16_t *row_groups; /* one a row, or NULL to put every row in group 0 */
    /* The next two are hints, which change no answer. Groups that are often searched with no others have the
     * same family, from 1 to MM_MAX_FAMILIES, and the rest have 0. It may be NULL. */
    const uint8_t *families;
    const int32_t
        *clip_starts; /* rising rows, at which the long ranges that searches exclude begin and end */
    int32_t clip_count;
} mm_search_table;

/* Everything that it points to must outlive it. */
typedef struct mm_index {
    mm_search_table table;
    const float *weights; /* those that it was built with */
    mm_kernel kernel;     /* the fastest available; may be set to any other that is */
    const void *data;
} mm_index;

bool mm_kernel_is_available(mm_kernel kernel);

/* Clusters the rows, which is the slow part of making an index, and the only part worth storing. The same
 * inputs give the same order on any machine. False if memory runs out. */
bool mm_index_order(int32_t *order, const mm_search_table *table, const float *weights);

/* The entries of an order, and the bytes of an index. */
size_t mm_index_order_length(const mm_search_table *table);
size_t mm_index_size(const mm_search_table *table);

typedef enum mm_build_result { MM_BUILT, MM_BUILD_BAD_ORDER, MM_BUILD_NO_MEMORY } mm_build_result;

/* Fills `index` and `data`, which is 8-byte aligned; searches are fastest if it is 64-byte aligned. Weights
 * are finite and not negative, and need not be those that gave the order. The order is checked, and every one
 * that passes gives exact answers. */
mm_build_result mm_index_build(mm_index *index, void *data, const mm_search_table *table,
                               const float *weights, const int32_t *order);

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
