/* Everything in a search but the walk: choosing a view, choosing what each walk takes, and deciding in
 * float32. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "points.h"
#include "probe.h"

/* A float32 cost is within this share of the true one, or within the floor once its terms underflow. */
#define COST_ERROR ((MM_MAX_DIMENSIONS + 64) * 0x1p-24)
#define COST_FLOOR 0x1p-116
/* Below this, no difference from a float32 overflows. */
#define SAFE_VALUE 1e30f

enum { MOST_BANDS = 8 };

static const search_kernel *kernel_of(mm_kernel kernel) {
    return kernel == MM_KERNEL_AVX2       ? mm_avx2_kernel()
           : kernel == MM_KERNEL_AVX512   ? mm_avx512_kernel()
           : kernel == MM_KERNEL_NEON     ? mm_neon_kernel()
           : kernel == MM_KERNEL_WASM     ? mm_wasm_kernel()
           : kernel == MM_KERNEL_PORTABLE ? mm_portable_kernel()
                                          : NULL;
}

bool mm_kernel_is_available(mm_kernel kernel) {
    return kernel_of(kernel) != NULL;
}

/* False if the weights are not the built ones, or the query lies too far out. */
static bool aim_rotated(search_probe *probe, const search_kernel *kernel) {
    const mm_index *index = probe->index;
    if (probe->weights != index->weights &&
        memcmp(probe->weights, index->weights, index->table.dimensions * sizeof(float)) != 0)
        return false;
    probe->scale = probe->header->scale;
    probe->view = ROTATED;
    probe->error = rotation_error(index->table.dimensions) * sqrt(index->table.dimensions);
    return kernel->rotate(probe);
}

/* Shrinks the view until the query fits beside it. False if the query or the weights are not finite. */
static bool aim_plain(search_probe *probe) {
    const mm_index *index = probe->index;
    const index_axis *axes = probe->header->axes;
    double offsets[MM_MAX_DIMENSIONS], reaches[MM_MAX_DIMENSIONS], query_norm = 0, row_norm = 0;
    for (int32_t d = 0; d < index->table.dimensions; d++) {
        double gain = sqrt((double)probe->weights[axes[d].feature]);
        offsets[d] = gain * ((double)probe->query[axes[d].feature] - axes[d].middle);
        reaches[d] = gain * fabs(axes[d].reach);
        query_norm += offsets[d] * offsets[d];
        row_norm += reaches[d] * reaches[d];
    }
    double radius = sqrt(query_norm) + sqrt(row_norm);
    if (!isfinite(radius))
        return false;
    probe->view = PLAIN;
    probe->scale = radius > 1e-100 ? (PLAIN_RADIUS - 1000) / radius : 1;
    /* Half a unit each from the row, its factor, their product and the query. */
    probe->error = 2.01 * sqrt(index->table.dimensions);
    for (int32_t d = 0; d < 2 * probe->pairs; d++) {
        bool is_padding = d >= index->table.dimensions;
        probe->point[d] = is_padding ? 0 : round_to_int16(offsets[d] * probe->scale);
        probe->factors[d] = is_padding ? 0 : round_to_int16(reaches[d] * probe->scale * 32768 / PLAIN_RADIUS);
    }
    return true;
}

static bool aim(search_probe *probe, const search_kernel *kernel) {
    const mm_index *index = probe->index;
    probe->pairs = probe->header->pairs;
    if (!aim_rotated(probe, kernel) && !aim_plain(probe))
        return false;
    probe->is_tight = true;
    for (int32_t d = 0; d < index->table.dimensions; d++)
        probe->is_tight &= fabsf(probe->query[d]) < SAFE_VALUE;
    return true;
}

/* The low four bits are set because the walk keeps a lane's number there. */
static int32_t threshold_at(double distance) {
    double squared = distance * distance;
    return squared < NO_THRESHOLD ? (int32_t)squared | (LANES - 1) : NO_THRESHOLD;
}

/* Admits every row of this walk that could cost as little as the best so far. */
static int32_t threshold_for(const search_probe *probe) {
    double best = (double)probe->best.cost, added = (double)probe->group_cost;
    double room = best - added + 0x1p-22 * (fabs(best) + fabs(added)) + COST_FLOOR;
    return room < 0 ? -1 : threshold_at(probe->scale * sqrt(room) * (1 + COST_ERROR) + probe->error);
}

static void lower_threshold(search_probe *probe, int32_t threshold) {
    probe->threshold = threshold < probe->threshold ? threshold : probe->threshold;
}

/* Works out the cost of each candidate that is still within the threshold. */
static void decide(search_probe *probe) {
    const mm_index *index = probe->index;
    for (int32_t i = 0; i < probe->candidate_count; i++) {
        if (probe->candidates[i].distance > probe->threshold)
            continue;
        int32_t row = probe->candidates[i].row;
        const float *features = index->table.features + (size_t)row * index->table.dimensions;
        float cost = mm_row_cost(features, probe->query, probe->weights, index->table.dimensions) +
                     probe->candidates[i].group_cost;
        if (cost < probe->best.cost || (cost == probe->best.cost && row < probe->best.row))
            probe->best = (mm_match){row, cost};
    }
    probe->candidate_count = 0;
}

/* Ranges that follow on from each other count as one. */
static void mark_excluded_slices(search_probe *probe) {
    const row_slices *slices = &probe->header->slices;
    const mm_row_range *next = probe->options->excluded;
    int32_t rows = probe->index->table.rows, left = probe->options->excluded_count;
    probe->barred_slices = probe->touched_slices = 0;
    while (left > 0) {
        mm_row_range run = *next;
        for (next++, left--; left > 0 && next->begin >= run.begin && next->begin <= run.end; next++, left--)
            run.end = next->end > run.end ? next->end : run.end;
        int32_t begin = run.begin > 0 ? run.begin : 0, end = run.end < rows ? run.end : rows;
        for (int32_t slice = slice_of(slices, begin); begin < end && slices->starts[slice] < end; slice++) {
            probe->touched_slices |= (uint64_t)1 << slice;
            if (slices->starts[slice] >= begin && slices->starts[slice + 1] <= end)
                probe->barred_slices |= (uint64_t)1 << slice;
        }
    }
}

static bool is_excluded(const search_probe *probe, int32_t row) {
    if (!probe->touched_slices || !(probe->touched_slices >> slice_of(&probe->header->slices, row) & 1))
        return false;
    const mm_search_options *options = probe->options;
    for (int32_t i = 0; i < options->excluded_count; i++)
        if (row >= options->excluded[i].begin && row < options->excluded[i].end)
            return true;
    return false;
}

/* Most candidates are soon beaten in the view itself, so reading their features is put off. */
void mm_probe_offer(search_probe *probe, size_t lane, int32_t distance) {
    const mm_search_table *table = &probe->index->table;
    if (lane >= (size_t)probe->tree->rows)
        return;
    int32_t row = probe->tree->lane_rows[lane];
    float cost = probe->options->group_costs ? probe->options->group_costs[group_of(table, row)] : 0;
    /* What the row's group costs above the walk's cheapest counts as so much more squared distance. */
    double extra = ((double)cost - (double)probe->group_cost) * probe->scale * probe->scale;
    double least = (distance & -LANES) + extra * (1 - COST_ERROR);
    if (!(cost >= probe->group_cost && cost <= probe->dearest_cost) ||
        (least > probe->threshold && probe->threshold != NO_THRESHOLD) || is_excluded(probe, row))
        return;
    __builtin_prefetch(table->features + (size_t)row * table->dimensions);
    __builtin_prefetch(table->features + (size_t)(row + 1) * table->dimensions - 1);
    probe->candidates[probe->candidate_count++] =
        (candidate){row, least < NO_THRESHOLD ? (int32_t)least : NO_THRESHOLD, cost};
    if (probe->is_tight) {
        double most = sqrt(distance | (LANES - 1)) + probe->error;
        most = extra > 0 ? sqrt(most * most + extra) : most;
        lower_threshold(probe, threshold_at(most * (1 + 2 * COST_ERROR) + probe->error + probe->tie_margin));
    }
    if (!probe->is_tight || probe->candidate_count == MOST_CANDIDATES) {
        decide(probe);
        lower_threshold(probe, threshold_for(probe));
    }
}

static bool is_open(const search_probe *probe, const index_tree *tree) {
    return tree->groups & ~probe->barred_groups && tree->slices & ~probe->barred_slices;
}

static bool parts_are_quicker(const search_probe *probe) {
    const index_header *header = probe->header;
    float spare = probe->view == ROTATED && header->tree_count > 1 ? header->trees[0].effort : 0;
    for (int32_t tree = 1; spare > 0 && tree < header->tree_count; tree++)
        spare -= is_open(probe, &header->trees[tree]) ? header->trees[tree].effort : 0;
    return spare > 0;
}

static void walk(search_probe *probe, const search_kernel *kernel) {
    const index_tree *trees = probe->header->trees;
    bool by_parts = parts_are_quicker(probe);
    probe->threshold = threshold_for(probe);
    double largest = fabs((double)probe->group_cost) + fabs((double)probe->dearest_cost);
    probe->tie_margin = probe->scale * sqrt(0x1p-21 * largest + 2 * COST_FLOOR);
    for (int32_t tree = by_parts; tree < (by_parts ? probe->header->tree_count : 1); tree++) {
        if (!is_open(probe, probe->tree = &trees[tree]))
            continue;
        const tree_view *view = &trees[tree].views[probe->view];
        probe->boxes = view->boxes, probe->heads = view->heads, probe->tails = view->tails;
        kernel->walk(probe);
    }
    decide(probe);
}

/* Opens the groups that cost from `least` to `most`, or all the dearer ones too if those have fewer rows:
 * they then cost less to pass over than to walk for. Returns the least cost of those that are left. */
static float open_groups(search_probe *probe, float least, float most) {
    const float *costs = probe->options->group_costs;
    float next = INFINITY, dearest = most;
    uint64_t within = 0, above = 0;
    int32_t lead = 0;
    for (int32_t group = 0; group < probe->index->table.groups; group++) {
        if (!(costs[group] >= least && costs[group] < INFINITY))
            continue;
        if (costs[group] <= most) {
            within |= (uint64_t)1 << group % CLASSES, lead += probe->header->group_rows[group];
        } else {
            above |= (uint64_t)1 << group % CLASSES, lead -= probe->header->group_rows[group];
            next = costs[group] < next ? costs[group] : next;
            dearest = costs[group] > dearest ? costs[group] : dearest;
        }
    }
    bool takes_all = lead >= 0 && probe->is_tight;
    probe->dearest_cost = takes_all ? dearest : most;
    probe->barred_groups = ~(takes_all ? within | above : within);
    return takes_all ? INFINITY : next;
}

/* Walks once for each band of costs, the cheapest first, so that what it finds rules most of the rest out. */
static void search_groups(search_probe *probe, const search_kernel *kernel) {
    const float *costs = probe->options->group_costs;
    probe->group_cost = probe->dearest_cost = 0, probe->barred_groups = 0;
    if (!costs) {
        walk(probe, kernel);
        return;
    }
    float least = INFINITY, most = -INFINITY;
    for (int32_t group = 0; group < probe->index->table.groups; group++)
        if (costs[group] < INFINITY) {
            least = costs[group] < least ? costs[group] : least;
            most = costs[group] > most ? costs[group] : most;
        }
    float band = most / MOST_BANDS - least / MOST_BANDS;
    while ((probe->group_cost = least) < INFINITY && threshold_for(probe) >= 0) {
        least = open_groups(probe, least, least + band < most ? least + band : most);
        walk(probe, kernel);
    }
}

mm_match mm_index_search(const mm_index *index, const float *query, float bound,
                         const mm_search_options *options) {
    static const mm_search_options defaults;
    const search_kernel *kernel = kernel_of(index->kernel);
    search_probe probe; /* large, and filled as it is needed */
    probe.index = index;
    probe.header = index->data;
    probe.query = query;
    probe.options = options ? options : &defaults;
    probe.weights = probe.options->weights ? probe.options->weights : index->weights;
    probe.best = (mm_match){-1, bound};
    probe.candidate_count = 0;
    if (!(bound > -INFINITY) || !aim(&probe, kernel))
        return probe.best;
    mark_excluded_slices(&probe);
    search_groups(&probe, kernel);
    return probe.best;
}

void mm_index_search_many(const mm_index *index, const float *queries, const float *bounds, size_t count,
                          const mm_search_options *options, int32_t *rows, float *costs) {
    for (size_t i = 0; i < count; i++) {
        mm_match match = mm_index_search(index, queries + i * index->table.dimensions, bounds[i], options);
        rows[i] = match.row, costs[i] = match.cost;
    }
}
