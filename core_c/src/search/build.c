#include "build.h"

#include <stdlib.h>
#include <string.h>

static bool plan(mm_index_layout *layout, index_tree *trees, int32_t rows, int32_t dimensions,
                 const uint16_t *row_groups) {
    memset(trees, 0, MM_MAX_GROUPS * sizeof(index_tree));
    int32_t tree_count = 1;
    if (!row_groups)
        trees[0].rows = rows;
    for (int32_t row = 0; row_groups && row < rows; row++) {
        if (row_groups[row] >= MM_MAX_GROUPS)
            return false;
        trees[row_groups[row]].rows++;
        tree_count = row_groups[row] < tree_count ? tree_count : row_groups[row] + 1;
    }
    return mm_index_lay_out(layout, trees, tree_count, rows, dimensions);
}

size_t mm_index_size(int32_t rows, int32_t dimensions, const uint16_t *row_groups) {
    mm_index_layout layout;
    index_tree trees[MM_MAX_GROUPS];
    return plan(&layout, trees, rows, dimensions, row_groups) ? layout.size : 0;
}

static bool start_draft(index_draft *draft, const float *weights) {
    memcpy(INDEX_PART(float, draft->data, draft->layout.weights), weights, draft->dimensions * sizeof(float));
    draft->width = (2 * (size_t)draft->layout.pairs + POINT_STRIDE - 1) / POINT_STRIDE * POINT_STRIDE;
    draft->points = calloc((size_t)draft->rows + 1, draft->width * sizeof(int16_t));
    return draft->points && mm_project_rotated(draft);
}

static int16_t *node_of(const index_draft *draft, index_view view, int32_t node) {
    int16_t *boxes = INDEX_PART(int16_t, draft->data, draft->layout.boxes[view]);
    return boxes + (size_t)node * draft->layout.pairs * 2 * BLOCK;
}

/* Sets one pair of dimensions of a lane's box to cover blocks of lows and highs. Spare lanes of a node repeat
 * the lane before them, as those of a leaf do, so they change no box above. */
static void cover(int16_t *node, int32_t pair, int32_t lane, const int16_t *lows, const int16_t *highs) {
    int16_t *blocks = node + pair * 2 * BLOCK;
    for (int half = 0; half < 2; half++) {
        int16_t low = lows[half], high = highs[half];
        for (int i = half; i < BLOCK; i += 2) {
            low = lows[i] < low ? lows[i] : low;
            high = highs[i] > high ? highs[i] : high;
        }
        for (int i = 2 * lane + half; i < BLOCK; i += 2)
            blocks[i] = low, blocks[BLOCK + i] = high;
    }
}

/* Makes child number `child` of the nodes from `first_parent` on cover a whole node. */
static void cover_node(const index_draft *draft, index_view view, int32_t first_parent, int32_t child,
                       int32_t node) {
    for (int32_t pair = 0; pair < draft->layout.pairs; pair++) {
        const int16_t *lows = node_of(draft, view, node) + pair * 2 * BLOCK;
        cover(node_of(draft, view, first_parent + child / LANES), pair, child % LANES, lows, lows + BLOCK);
    }
}

static void write_leaf(const index_draft *draft, index_view view, const index_tree *tree, int32_t child) {
    const mm_index_layout *layout = &draft->layout;
    size_t leaf = (size_t)tree->first_leaf + child;
    const int32_t *rows = INDEX_PART(int32_t, draft->data, layout->lane_rows) + leaf * LANES;
    int16_t *head = INDEX_PART(int16_t, draft->data, layout->heads[view]) + leaf * HEAD_PAIRS * BLOCK;
    int16_t *tail =
        INDEX_PART(int16_t, draft->data, layout->tails[view]) + leaf * (layout->pairs - HEAD_PAIRS) * BLOCK;
    const int16_t *points[LANES];
    for (int lane = 0; lane < LANES; lane++)
        points[lane] = rows[lane] < 0 ? points[lane - 1] : draft->points + rows[lane] * draft->width;
    for (int32_t pair = 0; pair < layout->pairs; pair++) {
        int16_t *block = pair < HEAD_PAIRS ? head + pair * BLOCK : tail + (pair - HEAD_PAIRS) * BLOCK;
        for (int lane = 0; lane < LANES; lane++)
            memcpy(block + 2 * lane, points[lane] + 2 * pair, 2 * sizeof(int16_t));
        cover(node_of(draft, view, tree->first_node + child / LANES), pair, child % LANES, block, block);
    }
}

static void write_view(const index_draft *draft, index_view view) {
    const index_tree *trees = INDEX_PART(index_tree, draft->data, draft->layout.trees);
    for (int32_t group = 0; group < draft->layout.tree_count; group++) {
        const index_tree *tree = &trees[group];
        tree_shape shape = shape_of_tree(tree->rows);
        for (int32_t child = 0; child < shape.children[0]; child++)
            write_leaf(draft, view, tree, child);
        for (int32_t level = 1; level < shape.levels; level++)
            for (int32_t child = 0; child < shape.children[level]; child++)
                cover_node(draft, view, tree->first_node + shape.first[level], child,
                           tree->first_node + shape.first[level - 1] + child);
        if (tree->rows)
            cover_node(draft, view, 0, group, tree->first_node + shape.nodes - 1);
    }
}

static void write_slices(const index_draft *draft, const index_tree *tree) {
    const int32_t *rows =
        INDEX_PART(int32_t, draft->data, draft->layout.lane_rows) + tree->first_leaf * LANES;
    uint64_t *slices = INDEX_PART(uint64_t, draft->data, draft->layout.slices) + tree->first_node * LANES;
    tree_shape shape = shape_of_tree(tree->rows);
    uint64_t factor = slice_factor(draft->rows);
    for (int32_t i = 0; i < tree->rows; i++)
        for (int32_t level = 0, child = i / LANES; level < shape.levels; level++, child /= LANES)
            slices[shape.first[level] * LANES + child] |= slice_bit(rows[i], factor);
}

static bool place_rows(const index_draft *draft, const uint16_t *row_groups) {
    const index_tree *trees = INDEX_PART(index_tree, draft->data, draft->layout.trees);
    int32_t *lane_rows = INDEX_PART(int32_t, draft->data, draft->layout.lane_rows);
    memset(lane_rows, -1, (size_t)draft->layout.leaves * LANES * sizeof(int32_t));
    int32_t placed[MM_MAX_GROUPS] = {0};
    for (int32_t row = 0; row < draft->rows; row++) {
        int32_t group = row_groups ? row_groups[row] : 0;
        lane_rows[trees[group].first_leaf * LANES + placed[group]++] = row;
    }
    for (const index_tree *tree = trees; tree < trees + draft->layout.tree_count; tree++) {
        if (!mm_cluster_rows(draft, lane_rows + tree->first_leaf * LANES, tree->rows))
            return false;
        write_slices(draft, tree);
    }
    return true;
}

bool mm_index_build(void *data, const float *features, int32_t rows, int32_t dimensions, const float *weights,
                    const uint16_t *row_groups) {
    index_draft draft = {.data = data, .features = features, .rows = rows, .dimensions = dimensions};
    index_tree trees[MM_MAX_GROUPS];
    if (!plan(&draft.layout, trees, rows, dimensions, row_groups))
        return false;
    memset(data, 0, draft.layout.size);
    *(index_header *)data = (index_header){INDEX_VERSION, rows, dimensions, draft.layout.tree_count, 0};
    memcpy(INDEX_PART(index_tree, data, draft.layout.trees), trees, draft.layout.tree_count * sizeof *trees);
    bool built = start_draft(&draft, weights) && place_rows(&draft, row_groups);
    if (built) {
        write_view(&draft, ROTATED);
        mm_project_plain(&draft);
        write_view(&draft, PLAIN);
    }
    free(draft.points);
    return built;
}

bool mm_index_refit(void *data, const mm_index *index, const float *weights) {
    index_draft draft = {data, index->layout, index->features, index->rows, index->dimensions, 0, NULL};
    memcpy(data, index->data, index->layout.size);
    bool built = start_draft(&draft, weights);
    if (built)
        write_view(&draft, ROTATED);
    free(draft.points);
    return built;
}
