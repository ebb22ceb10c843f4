/* Makes an index from an order of the rows. */
#include "build.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Every part starts on a cache line. With no `data`, it only counts. */
static void *reserve(char *data, uint64_t *end, uint64_t size) {
    uint64_t start = *end;
    *end += (size + 63) / 64 * 64;
    return data ? data + start : NULL;
}

static void lay_out_tree(index_tree *tree, char *data, uint64_t *end, uint64_t pairs, int32_t views) {
    uint64_t leaves = (uint64_t)blocks_of_lanes(tree->rows), nodes = 0, block = BLOCK * sizeof(int16_t);
    for (int32_t count = (int32_t)leaves; count > (tree->levels > 0); tree->levels++) {
        tree->first[tree->levels] = (int32_t)nodes;
        tree->children[tree->levels] = count;
        count = blocks_of_lanes(count);
        nodes += (uint64_t)count;
    }
    tree->effort = sqrtf((float)tree->rows);
    tree->classes = reserve(data, end, nodes * sizeof(node_classes));
    for (tree_view *view = tree->views; view < tree->views + views; view++) {
        view->boxes = reserve(data, end, 2 * block * pairs * nodes);
        view->heads = reserve(data, end, block * HEAD_PAIRS * leaves);
        view->tails = reserve(data, end, block * (pairs - HEAD_PAIRS) * leaves);
    }
}

static uint64_t lay_out(index_header *header, char *data, const mm_search_table *table) {
    uint64_t end = 0, dimensions = (uint64_t)table->dimensions;
    mm_plan_trees(header, table);
    reserve(data, &end, sizeof *header);
    header->weights = reserve(data, &end, dimensions * sizeof(float));
    header->axes = reserve(data, &end, dimensions * sizeof(index_axis));
    header->group_rows = reserve(data, &end, table->groups * sizeof(int32_t));
    header->rotation = reserve(data, &end, dimensions * rotation_stride(table->dimensions) * sizeof(float));
    for (int32_t tree = 0; tree < header->tree_count; tree++)
        lay_out_tree(&header->trees[tree], data, &end, (uint64_t)header->pairs, tree ? 1 : 2);
    return end;
}

size_t mm_index_size(const mm_search_table *table) {
    index_header header;
    uint64_t size = lay_out(&header, NULL, table);
    return size < SIZE_MAX ? (size_t)size : SIZE_MAX;
}

/* Each run of `rows` entries names every row once. `seen` is a zeroed value for each row, and is left so. */
static bool is_order(const int32_t *order, size_t length, size_t rows, int16_t *seen) {
    for (size_t first = 0; first < length; first += rows) {
        for (const int32_t *row = order + first; row < order + first + rows; row++)
            if ((uint32_t)*row >= rows || seen[*row]++)
                return false;
        memset(seen, 0, rows * sizeof *seen);
    }
    return true;
}

typedef struct writing {
    const index_tree *tree;
    const tree_view *view;
    const view_points *points;
    size_t pairs;
} writing;

/* Spare lanes, of a leaf or a node, repeat the lane before them, so that they are never nearer than it. */
static void write_leaf(const writing *work, size_t leaf, box *bounds) {
    size_t pairs = work->pairs, last = (size_t)work->tree->rows - 1;
    int16_t *head = work->view->heads + leaf * HEAD_PAIRS * BLOCK;
    int16_t *tail = work->view->tails + leaf * (pairs - HEAD_PAIRS) * BLOCK;
    const int16_t *points[LANES];
    for (size_t lane = 0, at = leaf * LANES; lane < LANES; lane++, at++) {
        points[lane] = point_of(work->points, work->tree->lane_rows[at < last ? at : last]);
        __builtin_prefetch(
            point_of(work->points, work->tree->lane_rows[at + LANES < last ? at + LANES : last]));
        grow_box(bounds, points[lane], points[lane], work->points->width);
    }
    for (size_t pair = 0; pair < pairs; pair++) {
        int16_t *block = pair < HEAD_PAIRS ? head + pair * BLOCK : tail + (pair - HEAD_PAIRS) * BLOCK;
#pragma GCC unroll 16
        for (size_t lane = 0; lane < LANES; lane++)
            memcpy(block + 2 * lane, points[lane] + 2 * pair, 2 * sizeof *block);
    }
}

/* Writes a node and all below it, and grows `bounds` to hold it. */
static void write_node(const writing *work, int32_t level, int32_t node, box *bounds) {
    int16_t *boxes = work->view->boxes + (size_t)(work->tree->first[level] + node) * work->pairs * 2 * BLOCK;
    box own = {0};
    for (int32_t lane = 0, child = node * LANES; lane < LANES; lane++, child++) {
        if (child < work->tree->children[level]) {
            clear_box(&own, work->points->width);
            if (level > 0)
                write_node(work, level - 1, child, &own);
            else
                write_leaf(work, (size_t)child, &own);
            grow_box(bounds, own.low, own.high, work->points->width);
        }
        for (size_t pair = 0; pair < work->pairs; pair++) {
            memcpy(boxes + 2 * pair * BLOCK + 2 * lane, own.low + 2 * pair, 2 * sizeof *boxes);
            memcpy(boxes + (2 * pair + 1) * BLOCK + 2 * lane, own.high + 2 * pair, 2 * sizeof *boxes);
        }
    }
}

static void write_view(const index_header *header, const index_tree *tree, index_view view,
                       const view_points *points) {
    box bounds = {0};
    if (tree->levels > 0)
        write_node(&(writing){tree, &tree->views[view], points, (size_t)header->pairs}, tree->levels - 1, 0,
                   &bounds);
}

static void write_classes(index_tree *tree, const row_slices *by_row, const mm_search_table *table) {
    memset(tree->classes, 0, (size_t)((char *)tree->views[ROTATED].boxes - (char *)tree->classes));
    for (int32_t leaf = 0; leaf * LANES < tree->rows; leaf++) {
        uint64_t groups = 0, slices = 0;
        for (int32_t at = leaf * LANES; at < (leaf + 1) * LANES && at < tree->rows; at++) {
            groups |= (uint64_t)1 << group_of(table, tree->lane_rows[at]) % CLASSES;
            slices |= (uint64_t)1 << slice_of(by_row, tree->lane_rows[at]);
        }
        tree->groups |= groups, tree->slices |= slices;
        for (int32_t level = 0, child = leaf; level < tree->levels; level++, child /= LANES) {
            node_classes *classes = &tree->classes[tree->first[level] + child / LANES];
            classes->groups[child % LANES] |= groups;
            classes->slices[child % LANES] |= slices;
        }
    }
}

static void write_trees(index_header *header, const mm_search_table *table, const int32_t *order,
                        const view_points *points) {
    memset(header->group_rows, 0, table->groups * sizeof(int32_t));
    for (int32_t row = 0; row < table->rows; row++)
        header->group_rows[group_of(table, row)]++;
    for (index_tree *tree = header->trees; tree < header->trees + header->tree_count; order += tree++->rows) {
        tree->lane_rows = order;
        write_classes(tree, &header->slices, table);
        write_view(header, tree, ROTATED, points);
    }
    mm_project_plain(header, table, points);
    write_view(header, header->trees, PLAIN, points);
}

mm_build_result mm_index_build(mm_index *index, void *data, const mm_search_table *table,
                               const float *weights, const int32_t *order) {
    index_header *header = data;
    lay_out(header, data, table);
    memcpy(header->weights, weights, table->dimensions * sizeof(float));
    *index = (mm_index){*table, header->weights, MM_KERNEL_WASM, data};
    while (!mm_kernel_is_available(index->kernel))
        index->kernel--;

    view_points points = mm_points_allocate(table->rows, table->dimensions);
    mm_build_result result = MM_BUILD_NO_MEMORY;
    if (points.values && !is_order(order, mm_index_order_length(table), (size_t)table->rows, points.values))
        result = MM_BUILD_BAD_ORDER;
    else if (points.values && mm_project_rotated(header, table, &points)) {
        write_trees(header, table, order, &points);
        result = MM_BUILT;
    }
    free(points.values);
    return result;
}
