/* One search in progress: the query as a view sees it, and the best rows so far.
 *
 * In a view, the distance from the query to a row is within `error` of `scale` times the root of its cost.
 * So a row whose squared distance passes `threshold` cannot win, and nor can a box. */
#ifndef MM_SEARCH_PROBE_H
#define MM_SEARCH_PROBE_H

#include "tree.h"

enum {
    MOST_CANDIDATES = 32,
    NO_THRESHOLD = 0x7fffff0f, /* more than any distance, less than the key of a lane that is not there */
};

typedef struct candidate {
    int32_t row, distance;
    float group_cost;
} candidate;

typedef struct search_probe {
    const mm_index *index;
    const index_header *header;
    const float *query, *weights;
    const mm_search_options *options;

    index_view view;
    double scale, error;
    bool is_tight; /* false if a difference may overflow float32, so that a near row may yet cost too much */
    int32_t pairs;
    int16_t point[MM_MAX_DIMENSIONS];
    int16_t factors[MM_MAX_DIMENSIONS]; /* the plain view is multiplied by these, over 2^15 */

    uint64_t barred_groups, barred_slices; /* a bit for each class that holds no row that this walk takes */
    uint64_t touched_slices;               /* at least partly excluded */

    const index_tree *tree;
    const int16_t *boxes, *heads, *tails;
    float group_cost, dearest_cost; /* this walk takes the groups that cost from one to the other */
    double tie_margin;              /* distances this close may come to the same float32 cost */
    int32_t threshold;              /* negative once nothing in the tree can win */

    mm_match best;
    int32_t candidate_count;
    candidate candidates[MOST_CANDIDATES];
} search_probe;

/* What differs by processor. */
typedef struct search_kernel {
    /* Puts the query in the rotated view, unless it lies too far out. */
    bool (*rotate)(search_probe *probe);
    /* Offers every row of the probe's tree, in an open class, that is within the threshold. */
    void (*walk)(search_probe *probe);
} search_kernel;

/* Each is NULL where the processor cannot run it. */
const search_kernel *mm_portable_kernel(void), *mm_avx2_kernel(void), *mm_avx512_kernel(void),
    *mm_neon_kernel(void), *mm_wasm_kernel(void);

/* Takes the row in one lane of the tree's leaves, and lowers the threshold. */
void mm_probe_offer(search_probe *probe, size_t lane, int32_t distance);

#endif
