/* The rows of each tree, in the order of its lanes. */
#include <stdlib.h>

#include "build.h"

enum { LEAST_ROWS_FOR_PARTS = 4096 }; /* with fewer, any search is quick */

/* Long clips get a slice each, and short ones share. False if that takes too many slices. */
static bool cut_slices(row_slices *slices, const mm_search_table *table, int32_t least_rows) {
    int32_t count = 1;
    for (int32_t slice = 0; slice <= CLASSES; slice++)
        slices->starts[slice] = slice ? table->rows : 0;
    for (int32_t clip = 1; clip < table->clip_count && count <= CLASSES; clip++) {
        int32_t end = clip + 1 < table->clip_count ? table->clip_starts[clip + 1] : table->rows;
        if (end - slices->starts[count - 1] > least_rows)
            slices->starts[count++] = table->clip_starts[clip];
    }
    return count <= CLASSES;
}

static int32_t part_of(const mm_search_table *table, int32_t row, int32_t slice) {
    int32_t family = table->families ? table->families[group_of(table, row)] : 0;
    return family ? family - 1 : MM_MAX_FAMILIES + slice;
}

void mm_plan_trees(index_header *header, const mm_search_table *table) {
    *header = (index_header){.pairs = pairs_of(table->dimensions), .tree_count = 1};
    header->trees[0].rows = table->rows;
    for (int32_t least_rows = LANES; !cut_slices(&header->slices, table, least_rows);)
        least_rows += least_rows / 4;
    int32_t counts[PARTS] = {0};
    for (int32_t slice = 0, row = 0; table->rows >= LEAST_ROWS_FOR_PARTS && slice < CLASSES; slice++)
        for (; row < header->slices.starts[slice + 1]; row++)
            counts[part_of(table, row, slice)]++;
    for (int32_t part = 0; part < PARTS; part++)
        if (counts[part] > 0 && counts[part] < table->rows)
            header->trees[header->tree_count++] = (index_tree){.part = part, .rows = counts[part]};
}

size_t mm_index_order_length(const mm_search_table *table) {
    index_header header;
    mm_plan_trees(&header, table);
    return (size_t)table->rows * (header.tree_count > 1 ? 2 : 1);
}

static void list_rows(int32_t *rows, const index_header *header, const mm_search_table *table, int32_t tree) {
    for (int32_t slice = 0, row = 0; slice < CLASSES; slice++)
        for (; row < header->slices.starts[slice + 1]; row++)
            if (tree == 0 || part_of(table, row, slice) == header->trees[tree].part)
                *rows++ = row;
}

bool mm_index_order(int32_t *order, const mm_search_table *table, const float *weights) {
    index_header header;
    index_axis axes[MM_MAX_DIMENSIONS];
    mm_plan_trees(&header, table);
    header.weights = (float *)weights, header.axes = axes;
    header.rotation = malloc(table->dimensions * rotation_stride(table->dimensions) * sizeof(float));
    view_points points = mm_points_allocate(table->rows, table->dimensions);
    bool done = header.rotation && points.values && mm_project_rotated(&header, table, &points);
    for (int32_t tree = 0; done && tree < header.tree_count; order += header.trees[tree++].rows) {
        list_rows(order, &header, table, tree);
        done = mm_cluster_rows(&points, order, header.trees[tree].rows);
    }
    free(header.rotation), free(points.values);
    return done;
}
