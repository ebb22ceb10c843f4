/* Everything in a search but the walk: choosing a view, ordering the groups, and deciding in float32. */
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

static const search_kernel *kernel_of(mm_kernel kernel) {
    return kernel == MM_KERNEL_AVX2       ? mm_avx2_kernel()
           : kernel == MM_KERNEL_NEON     ? mm_neon_kernel()
           : kernel == MM_KERNEL_WASM     ? mm_wasm_kernel()
           : kernel == MM_KERNEL_PORTABLE ? mm_portable_kernel()
                                          : NULL;
}

bool mm_kernel_is_available(mm_kernel kernel) {
    return kernel_of(kernel) != NULL;
}

bool mm_index_open(mm_index *index, const void *data, size_t size, const float *features, int32_t rows,
                   int32_t dimensions, int32_t groups) {
    *index = (mm_index){
        .features = features, .data = data, .rows = rows, .dimensions = dimensions, .groups = groups};
    for (mm_kernel kernel = MM_KERNEL_PORTABLE; kernel <= MM_KERNEL_WASM; kernel++)
        if (mm_kernel_is_available(kernel))
            index->kernel = kernel;
    return mm_index_read(index, size);
}

/* False if the weights are not the built ones, or the query lies too far out. */
static bool aim_rotated(search_probe *probe, const search_kernel *kernel) {
    const mm_index *index = probe->index;
    if (probe->weights != index->weights &&
        memcmp(probe->weights, index->weights, index->dimensions * sizeof(float)) != 0)
        return false;
    probe->scale = ((const index_header *)index->data)->scale;
    probe->view = ROTATED;
    probe->error = rotation_error(index->dimensions) * sqrt(index->dimensions);
    return kernel->rotate(probe);
}

/* Shrinks the view until the query fits beside it. False if the query or the weights are not finite. */
static bool aim_plain(search_probe *probe) {
    const mm_index *index = probe->index;
    const index_axis *axes = INDEX_PART(const index_axis, index->data, index->layout.axes);
    double offsets[MM_MAX_DIMENSIONS], reaches[MM_MAX_DIMENSIONS], query_norm = 0, row_norm = 0;
    for (int32_t d = 0; d < index->dimensions; d++) {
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
    probe->error = 2.01 * sqrt(index->dimensions);
    for (int32_t d = 0; d < 2 * probe->pairs; d++) {
        bool is_padding = d >= index->dimensions;
        probe->point[d] = is_padding ? 0 : round_to_int16(offsets[d] * probe->scale);
        probe->factors[d] = is_padding ? 0 : round_to_int16(reaches[d] * probe->scale * 32768 / PLAIN_RADIUS);
    }
    return true;
}

static bool aim(search_probe *probe, const search_kernel *kernel) {
    const mm_index *index = probe->index;
    probe->pairs = index->layout.pairs;
    if (!aim_rotated(probe, kernel) && !aim_plain(probe))
        return false;
    probe->is_tight = true;
    for (int32_t d = 0; d < index->dimensions; d++)
        probe->is_tight &= fabsf(probe->query[d]) < SAFE_VALUE;
    probe->boxes = INDEX_PART(const int16_t, index->data, index->layout.boxes[probe->view]);
    probe->heads = INDEX_PART(const int16_t, index->data, index->layout.heads[probe->view]);
    probe->tails = INDEX_PART(const int16_t, index->data, index->layout.tails[probe->view]);
    return true;
}

/* The low four bits are set because the walk keeps a lane's number there. */
static int32_t threshold_at(double distance) {
    double squared = distance * distance;
    return squared < NO_THRESHOLD ? (int32_t)squared | (LANES - 1) : NO_THRESHOLD;
}

/* Admits every row of a group that could cost as little as the best so far. */
static int32_t threshold_for(const search_probe *probe, float group_cost) {
    double best = (double)probe->best.cost, added = (double)group_cost;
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
        const float *features = index->features + (size_t)row * index->dimensions;
        float cost =
            mm_row_cost(features, probe->query, probe->weights, index->dimensions) + probe->group_cost;
        if (cost < probe->best.cost || (cost == probe->best.cost && row < probe->best.row))
            probe->best = (mm_match){row, cost};
    }
    probe->candidate_count = 0;
}

/* Ranges that follow on from each other count as one. */
static void mark_excluded_slices(search_probe *probe) {
    const mm_row_range *next = probe->options->excluded;
    int32_t rows = probe->index->rows, left = probe->options->excluded_count;
    uint64_t factor = probe->slice_factor = left > 0 ? slice_factor(rows) : 0;
    probe->barred_slices = probe->touched_slices = 0;
    while (left > 0) {
        mm_row_range run = *next;
        for (next++, left--; left > 0 && next->begin >= run.begin && next->begin <= run.end; next++, left--)
            run.end = next->end > run.end ? next->end : run.end;
        int32_t begin = run.begin > 0 ? run.begin : 0, end = run.end < rows ? run.end : rows;
        if (begin >= end)
            continue;
        uint64_t touched = 2 * slice_bit(end - 1, factor) - slice_bit(begin, factor);
        uint64_t before = begin > 0 ? slice_bit(begin - 1, factor) : 0;
        uint64_t after = end < rows ? slice_bit(end, factor) : 0;
        probe->touched_slices |= touched;
        probe->barred_slices |= touched & ~before & ~after;
    }
}

static bool is_excluded(const search_probe *probe, int32_t row) {
    uint64_t slice = slice_bit(row, probe->slice_factor);
    if (!(slice & probe->touched_slices) || slice & probe->barred_slices)
        return slice & probe->barred_slices;
    const mm_search_options *options = probe->options;
    for (int32_t i = 0; i < options->excluded_count; i++)
        if (row >= options->excluded[i].begin && row < options->excluded[i].end)
            return true;
    return false;
}

/* Most candidates are soon beaten in the view itself, so reading their features is put off. */
void mm_probe_offer(search_probe *probe, size_t lane, int32_t distance) {
    const mm_index *index = probe->index;
    int32_t row = INDEX_PART(const int32_t, index->data, index->layout.lane_rows)[lane];
    if (row < 0 || is_excluded(probe, row))
        return;
    __builtin_prefetch(index->features + (size_t)row * index->dimensions);
    __builtin_prefetch(index->features + (size_t)(row + 1) * index->dimensions - 1);
    probe->candidates[probe->candidate_count++] = (candidate){row, distance};
    if (probe->is_tight)
        lower_threshold(probe,
                        threshold_at((sqrt(distance | (LANES - 1)) + probe->error) * (1 + 2 * COST_ERROR) +
                                     probe->error + probe->tie_margin));
    if (!probe->is_tight || probe->candidate_count == MOST_CANDIDATES) {
        decide(probe);
        lower_threshold(probe, threshold_for(probe, probe->group_cost));
    }
}

static float cost_of_group(const search_probe *probe, int32_t group) {
    return probe->options->group_costs ? probe->options->group_costs[group] : 0;
}

static const index_tree *tree_of_group(const search_probe *probe, int32_t group) {
    return INDEX_PART(const index_tree, probe->index->data, probe->index->layout.trees) + group;
}

static bool is_open(const search_probe *probe, int32_t group) {
    return cost_of_group(probe, group) < INFINITY && tree_of_group(probe, group)->rows > 0;
}

/* `distance` is the least at which a row of the group can lie. */
static void search_group(search_probe *probe, const search_kernel *kernel, int32_t group, int32_t distance) {
    probe->group_cost = cost_of_group(probe, group);
    probe->threshold = threshold_for(probe, probe->group_cost);
    if (distance > probe->threshold)
        return;
    probe->tie_margin = probe->scale * sqrt(0x1p-21 * fabs((double)probe->group_cost) + 2 * COST_FLOOR);
    probe->tree = *tree_of_group(probe, group);
    probe->shape = shape_of_tree(probe->tree.rows);
    kernel->walk(probe);
    decide(probe);
}

/* Takes the groups in order of the least that they could cost, so that the first rules most others out. */
static void search_groups(search_probe *probe, const search_kernel *kernel) {
    int32_t groups[MM_MAX_GROUPS], count = 0;
    for (int32_t group = 0; group < probe->index->layout.tree_count; group++)
        if (is_open(probe, group))
            groups[count++] = group;
    if (count == 1) {
        search_group(probe, kernel, groups[0], 0);
        return;
    }
    int32_t distances[MM_MAX_GROUPS], measured = -1;
    float least[MM_MAX_GROUPS], unit = (float)(1 / (probe->scale * probe->scale));
    for (int32_t i = 0; i < count; i++) {
        int32_t group = groups[i];
        if (measured != group / LANES) {
            measured = group / LANES;
            kernel->measure(probe, measured, distances + measured * LANES);
        }
        least[group] = (float)distances[group] * unit + cost_of_group(probe, group);
        int32_t at = i;
        for (; at > 0 && least[group] < least[groups[at - 1]]; at--)
            groups[at] = groups[at - 1];
        groups[at] = group;
    }
    for (int32_t i = 0; i < count; i++)
        search_group(probe, kernel, groups[i], distances[groups[i]]);
}

mm_match mm_index_search(const mm_index *index, const float *query, float bound,
                         const mm_search_options *options) {
    static const mm_search_options defaults;
    const search_kernel *kernel = kernel_of(index->kernel);
    search_probe probe; /* large, and filled as it is needed */
    probe.index = index;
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
        mm_match match = mm_index_search(index, queries + i * index->dimensions, bounds[i], options);
        rows[i] = match.row, costs[i] = match.cost;
    }
}
