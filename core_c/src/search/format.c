#include "format.h"

#include <float.h>
#include <string.h>

#include "mm/search/input.h"

/* Every part starts on a cache line. */
static size_t reserve(uint64_t *end, uint64_t size) {
    uint64_t start = *end;
    *end += (size + 63) / 64 * 64;
    return (size_t)start;
}

bool mm_index_lay_out(mm_index_layout *layout, index_tree *trees, int32_t tree_count, int32_t rows,
                      int32_t dimensions) {
    if (rows < 0 || rows > MM_MAX_ROWS || dimensions < 1 || dimensions > MM_MAX_DIMENSIONS)
        return false;
    int32_t leaves = 0, nodes = blocks_of_lanes(tree_count), unplaced = rows;
    for (index_tree *tree = trees; tree < trees + tree_count; tree++) {
        if (tree->rows < 0 || tree->rows > unplaced)
            return false;
        unplaced -= tree->rows;
        tree->first_leaf = leaves;
        tree->first_node = nodes;
        leaves += blocks_of_lanes(tree->rows);
        nodes += shape_of_tree(tree->rows).nodes;
    }
    int32_t pairs = dimensions > 2 * HEAD_PAIRS ? (dimensions + 1) / 2 : HEAD_PAIRS;
    *layout = (mm_index_layout){.tree_count = tree_count, .leaves = leaves, .pairs = pairs};

    const uint64_t block = BLOCK * sizeof(int16_t);
    uint64_t end = 0;
    reserve(&end, sizeof(index_header));
    layout->trees = reserve(&end, tree_count * sizeof(index_tree));
    layout->weights = reserve(&end, dimensions * sizeof(float));
    layout->axes = reserve(&end, dimensions * sizeof(index_axis));
    layout->rotation = reserve(&end, dimensions * rotation_stride(dimensions) * sizeof(float));
    layout->lane_rows = reserve(&end, (uint64_t)leaves * LANES * sizeof(int32_t));
    layout->slices = reserve(&end, (uint64_t)nodes * LANES * sizeof(uint64_t));
    for (index_view view = ROTATED; view <= PLAIN; view++) {
        layout->boxes[view] = reserve(&end, 2 * block * pairs * nodes);
        layout->heads[view] = reserve(&end, block * HEAD_PAIRS * leaves);
        layout->tails[view] = reserve(&end, block * (pairs - HEAD_PAIRS) * leaves);
    }
    layout->size = (size_t)end;
    return unplaced == 0 && layout->size == end;
}

static bool has_sound_layout(mm_index *index, size_t size) {
    const index_header *header = index->data;
    const size_t trees_start = 64;
    if (size < trees_start || header->version != INDEX_VERSION || header->rows != index->rows ||
        header->dimensions != index->dimensions || header->tree_count < 1 ||
        header->tree_count > index->groups || header->tree_count > MM_MAX_GROUPS)
        return false;
    size_t trees_size = header->tree_count * sizeof(index_tree);
    if (size - trees_start < trees_size)
        return false;
    index_tree trees[MM_MAX_GROUPS];
    const index_tree *stored = INDEX_PART(const index_tree, index->data, trees_start);
    memcpy(trees, stored, trees_size);
    return mm_index_lay_out(&index->layout, trees, header->tree_count, index->rows, index->dimensions) &&
           index->layout.size == size && memcmp(trees, stored, trees_size) == 0;
}

static bool has_sound_axes(const mm_index *index) {
    const index_axis *axes = INDEX_PART(const index_axis, index->data, index->layout.axes);
    for (int32_t d = 0; d < index->dimensions; d++)
        if (axes[d].feature < 0 || axes[d].feature >= index->dimensions)
            return false;
    const float *rotation = INDEX_PART(const float, index->data, index->layout.rotation);
    size_t dimensions = (size_t)index->dimensions, entries = dimensions * rotation_stride(index->dimensions);
    return mm_first_outside(rotation, entries, -1.001f, 1.001f) == entries &&
           mm_first_outside(index->weights, dimensions, 0, FLT_MAX) == dimensions;
}

/* The lanes past a tree's last row hold -1. */
static bool has_sound_rows(const mm_index *index) {
    const index_tree *trees = INDEX_PART(const index_tree, index->data, index->layout.trees);
    const int32_t *lane_rows = INDEX_PART(const int32_t, index->data, index->layout.lane_rows);
    bool sound = true;
    for (const index_tree *tree = trees; tree < trees + index->layout.tree_count; tree++) {
        const int32_t *rows = lane_rows + (size_t)tree->first_leaf * LANES;
        for (int32_t i = 0; i < tree->rows; i++)
            sound &= (uint32_t)rows[i] < (uint32_t)index->rows;
        for (int32_t i = tree->rows; i % LANES; i++)
            sound &= rows[i] == -1;
    }
    return sound;
}

bool mm_index_read(mm_index *index, size_t size) {
    if ((uintptr_t)index->data % 8 || !has_sound_layout(index, size))
        return false;
    index->weights = INDEX_PART(const float, index->data, index->layout.weights);
    return has_sound_axes(index) && has_sound_rows(index);
}
