/* Holds every kernel of this processor to a scan, and searches indexes whose order was damaged.
 * It is a program of its own so that it can run under sanitizers and emulators.
 *
 *   search_test ROUNDS   prints the kernels that ran and a hash of all orders; exits 1 on a wrong answer
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "mm/search/search.h"

#define CHOOSE(...) ((const float[]){__VA_ARGS__})[below(sizeof((float[]){__VA_ARGS__}) / sizeof(float))]

enum { QUERIES = 24, MOST_RANGES = 12, MOST_CLIPS = 100 };

typedef struct table {
    int32_t rows, dimensions, groups;
    float *features, weights[MM_MAX_DIMENSIONS], magnitude;
    uint16_t *row_groups;
    uint8_t families[MM_MAX_GROUPS];
    int32_t clip_starts[MOST_CLIPS], clip_count;
} table;

static uint64_t random_state = 1, bytes_hash = 0;

static int32_t below(size_t limit) {
    random_state = random_state * 6364136223846793005u + 1442695040888963407u;
    return (int32_t)((random_state >> 33) % limit);
}

static float around_zero(void) {
    return (float)(below(20001) - 10000) / 10000;
}

static void choose_weights(float *weights, int32_t dimensions) {
    float overall = CHOOSE(1, 1, 1, 1, 1, 1, 1, 0, 1e-30f, 1e25f);
    bool is_even = below(2);
    for (int32_t d = 0; d < dimensions; d++)
        weights[d] = is_even ? overall : overall * CHOOSE(0, 1, 1, 3, 0.01f, 100);
}

/* A random walk, as motion is, with repeated rows and constant columns; or a grid, which is full of ties. */
static table make_table(void) {
    table t = {.dimensions =
                   (int32_t)(below(25) ? CHOOSE(1, 2, 3, 11, 12, 13, 27, 27, 27, 32, 33, 65) : 256)};
    t.rows = (int32_t)(t.dimensions > 33 ? CHOOSE(1, 40, 300)
                                         : CHOOSE(0, 1, 2, 16, 17, 256, 257, 900, 4200, 4200));
    t.groups = (int32_t)CHOOSE(1, 1, 3, 17, 70);
    t.magnitude = CHOOSE(1, 1, 1, 1, 1, 1e-3f, 1e6f, 1e-20f, 1e-40f, 1e17f, 1e36f);
    t.features = malloc((size_t)t.rows * t.dimensions * sizeof(float) + 1);
    t.row_groups = malloc(t.rows * sizeof(uint16_t) + 1);
    choose_weights(t.weights, t.dimensions);
    bool is_grid = below(4) == 0;
    for (int32_t d = 0; d < t.dimensions; d++) {
        float step = CHOOSE(0, 0.01f, 0.3f, 0.3f, 1), offset = CHOOSE(0, 0, 0, 100), value = 0;
        for (int32_t row = 0; row < t.rows; row++) {
            value = is_grid ? (float)below(3) : 0.95f * value + step * around_zero();
            t.features[row * t.dimensions + d] = (offset + value) * t.magnitude;
        }
    }
    for (int32_t row = 0; row < t.rows; row++) {
        if (below(8) == 0)
            memmove(t.features + row * t.dimensions, t.features + below(t.rows) * t.dimensions,
                    t.dimensions * sizeof(float));
        t.row_groups[row] = (uint16_t)below(1 + below(t.groups));
    }
    int32_t longest = (int32_t)CHOOSE(3, 60, 400, 9000);
    for (int32_t start = 0; start < t.rows && t.clip_count < MOST_CLIPS; start += 1 + below(longest))
        t.clip_starts[t.clip_count++] = start;
    for (int32_t group = 0; group < t.groups; group++)
        t.families[group] = (uint8_t)CHOOSE(0, 0, 1, 2, MM_MAX_FAMILIES);
    return t;
}

static mm_match scan(const table *t, const float *query, float bound, const mm_search_options *options) {
    mm_match best = {-1, bound};
    for (int32_t row = 0; row < t->rows; row++) {
        bool is_allowed = true;
        for (int32_t i = 0; i < options->excluded_count; i++)
            is_allowed &= row < options->excluded[i].begin || row >= options->excluded[i].end;
        float cost = mm_row_cost(t->features + row * t->dimensions, query,
                                 options->weights ? options->weights : t->weights, t->dimensions);
        cost += options->group_costs ? options->group_costs[t->row_groups[row]] : 0;
        if (is_allowed && cost < best.cost)
            best = (mm_match){row, cost};
    }
    return best;
}

typedef struct request {
    float query[MM_MAX_DIMENSIONS], weights[MM_MAX_DIMENSIONS], group_costs[MM_MAX_GROUPS], bound;
    mm_row_range excluded[MOST_RANGES];
    mm_search_options options;
} request;

static void make_request(request *r, const table *t) {
    float noise = CHOOSE(0, 0, 1e-4f, 0.1f, 0.1f, 1, 1, 3, 100, 1e7f) * t->magnitude;
    int32_t near = below(t->rows + !t->rows);
    for (int32_t d = 0; d < t->dimensions; d++)
        r->query[d] = (t->rows ? t->features[near * t->dimensions + d] : 0) + noise * around_zero();
    if (below(30) == 0)
        r->query[below(t->dimensions)] = CHOOSE(NAN, INFINITY, -3.4e38f, 3.4e38f);

    r->options = (mm_search_options){.excluded = r->excluded};
    if (below(3) == 0) {
        choose_weights(r->weights, t->dimensions);
        for (int32_t d = below(2) * t->dimensions; d < t->dimensions; d++)
            r->weights[d] = t->weights[d] * CHOOSE(0.8f, 1, 1.1f);
        r->options.weights = r->weights;
    }
    if (below(2)) {
        for (int32_t group = 0; group < t->groups; group++)
            r->group_costs[group] = CHOOSE(0, 0, 0, 0.01f, -0.3f, 2, 1e9f, -1e4f, INFINITY, INFINITY);
        for (int32_t group = 0, only = below(6); only < 3 && group < t->groups; group++)
            r->group_costs[group] = t->families[group] == only ? r->group_costs[group] : INFINITY;
        r->options.group_costs = r->group_costs;
    }
    r->options.excluded_count = below(2) ? below(MOST_RANGES + 1) : 0;
    for (int32_t i = 0; i < r->options.excluded_count; i++) {
        int32_t begin = i ? below(t->rows + 20) - 10 : near - below(5);
        r->excluded[i] = (mm_row_range){begin, begin + below(t->rows / 2 + 5) - 2};
        if (t->clip_count && below(2))
            r->excluded[i] = (mm_row_range){t->clip_starts[below(t->clip_count)],
                                            below(4) ? t->clip_starts[below(t->clip_count)] : t->rows};
    }
    float least = scan(t, r->query, INFINITY, &r->options).cost;
    r->bound = CHOOSE(INFINITY, INFINITY, least, nextafterf(least, INFINITY), 2 * least, 0, 1);
}

static bool agrees_with_scan(const table *t, mm_index *index) {
    for (int i = 0; i < QUERIES; i++) {
        request r;
        make_request(&r, t);
        mm_match expected = scan(t, r.query, r.bound, &r.options);
        for (index->kernel = MM_KERNEL_PORTABLE; index->kernel <= MM_KERNEL_WASM; index->kernel++) {
            if (!mm_kernel_is_available(index->kernel))
                continue;
            mm_match found = mm_index_search(index, r.query, r.bound, &r.options);
            if (found.row != expected.row || found.cost != expected.cost) {
                printf("kernel %d, %d x %d: row %d at %.9g, not row %d at %.9g\n", index->kernel, t->rows,
                       t->dimensions, found.row, (double)found.cost, expected.row, (double)expected.cost);
                return false;
            }
        }
    }
    return true;
}

/* An order is refused, or gives right answers. */
static bool plays(const table *t, const mm_search_table *rows, const int32_t *order, bool may_be_refused) {
    char *allocation = malloc(mm_index_size(rows) + 8);
    mm_index index;
    mm_build_result result = mm_index_build(&index, allocation + 8, rows, t->weights, order);
    bool passed = result == MM_BUILT ? agrees_with_scan(t, &index) : may_be_refused;
    free(allocation);
    return passed;
}

static bool run_round(void) {
    table t = make_table();
    mm_search_table rows = {t.features,   t.rows,     t.dimensions,  t.groups,
                            t.row_groups, t.families, t.clip_starts, t.clip_count};
    int32_t length = (int32_t)mm_index_order_length(&rows), *order = malloc(length * sizeof *order + 1);
    bool passed = mm_index_order(order, &rows, t.weights) && plays(&t, &rows, order, false);
    for (int32_t i = 0; i < length; i++)
        bytes_hash = bytes_hash * 1099511628211u + (uint32_t)order[i];
    choose_weights(t.weights, t.dimensions);
    passed = passed && plays(&t, &rows, order, false);
    for (int32_t swaps = length / 2; swaps > 0; swaps--) {
        int32_t *run = order + below(length) / t.rows * t.rows;
        int32_t *a = run + below(t.rows), *b = run + below(t.rows), row = *a;
        *a = *b, *b = row;
    }
    passed = passed && plays(&t, &rows, order, false);
    for (int attempt = 0; attempt < 4 && length > 0; attempt++) {
        order[below(length)] = (int32_t)CHOOSE(-1, -2, 0, (float)t.rows, 1e9f);
        passed = passed && plays(&t, &rows, order, true);
    }
    free(order), free(t.row_groups), free(t.features);
    return passed;
}

int main(int count, char **arguments) {
    for (int round = 0; round < (count > 1 ? atoi(arguments[1]) : 100); round++)
        if (!run_round()) {
            printf("round %d failed\n", round);
            return 1;
        }
    printf("portable%s%s%s%s\n%016llx\n", mm_kernel_is_available(MM_KERNEL_AVX2) ? " avx2" : "",
           mm_kernel_is_available(MM_KERNEL_AVX512) ? " avx512" : "",
           mm_kernel_is_available(MM_KERNEL_NEON) ? " neon" : "",
           mm_kernel_is_available(MM_KERNEL_WASM) ? " wasm" : "", (unsigned long long)bytes_hash);
    return 0;
}
