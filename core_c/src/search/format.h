/* The bytes of an index.
 *
 * Each group's rows are clustered into leaves of 16, under a complete 16-wide tree of bounding boxes: the
 * children of node i are 16 i to 16 i + 15 of the level below, so the bytes hold no pointers to check.
 *
 * The trees are stored in two views, each an int16 picture of the rows:
 *  - ROTATED: weighted, then turned to the principal axes. Boxes are tight and the first dimensions say most.
 *  - PLAIN: each feature stretched over the int16 range. A search scales it as it reads, so it serves any
 *    weights, and queries too far out for the rotated view.
 * A view only rules rows out. Those that remain are compared in float32, so the answer is exact.
 *
 * Rows are also cut, in their own order, into 64 slices. Each lane of a node has a bit for every slice that
 * it holds a row of, so a search that excludes long ranges skips what lies wholly inside them.
 *
 * Sixteen lanes are stored as [pair of dimensions][lane][2], the shape that a multiply-add of pairs takes.
 * A node holds a block of lows, then one of highs, for each pair. A leaf's first pairs, its head, are kept
 * apart from its tail, which most searches never read. */
#ifndef MM_SEARCH_FORMAT_H
#define MM_SEARCH_FORMAT_H

#include "mm/search/search.h"

enum {
    INDEX_VERSION = 1,
    LANES = 16,
    BLOCK = 2 * LANES, /* the int16 values of one pair of dimensions */
    HEAD_PAIRS = 6,
    MAX_LEVELS = 6,       /* of nodes: 16^7 is more than MM_MAX_ROWS */
    ROTATION_STRIDE = 32, /* rows of the rotation are padded to a multiple of this */
    /* A row and a query differ by less than 2^15, so differences fit int16 and squared distances int32. */
    ROW_RADIUS = 12000,
    QUERY_RADIUS = 20000,
    PLAIN_RADIUS = 32000,
};

typedef enum index_view { ROTATED, PLAIN } index_view;

typedef struct index_header {
    int32_t version, rows, dimensions, tree_count;
    double scale; /* rotated units in a weighted distance of 1 */
} index_header;

/* One group. Its nodes are stored level by level, from the parents of leaves up to the root.
 * Before all trees come the nodes whose lanes are the boxes of whole trees. */
typedef struct index_tree {
    int32_t rows, first_leaf, first_node;
} index_tree;

typedef struct index_axis {
    double mean, gain;    /* before rotation, feature d is (value - mean) * gain */
    double middle, reach; /* plain dimension d covers middle +- reach, */
    int64_t feature;      /* of this feature */
} index_axis;

/* Level 0 is the parents of leaves. A tree with rows has at least that level. */
typedef struct tree_shape {
    int32_t levels, nodes;
    int32_t first[MAX_LEVELS];    /* a level's first node, counted from the tree's first */
    int32_t children[MAX_LEVELS]; /* of all the level's nodes together */
} tree_shape;

#define INDEX_PART(type, data, offset) ((type *)((char *)(data) + (offset)))

static inline int32_t blocks_of_lanes(int32_t count) {
    return (count + LANES - 1) / LANES;
}

static inline size_t rotation_stride(int32_t dimensions) {
    return ((size_t)dimensions + ROTATION_STRIDE - 1) / ROTATION_STRIDE * ROTATION_STRIDE;
}

static inline uint64_t slice_factor(int32_t rows) {
    return ((uint64_t)64 << 32) / (uint64_t)(rows + 1);
}

static inline uint64_t slice_bit(int32_t row, uint64_t factor) {
    return (uint64_t)1 << ((uint64_t)row * factor >> 32);
}

static inline tree_shape shape_of_tree(int32_t rows) {
    tree_shape shape = {0};
    for (int32_t count = blocks_of_lanes(rows); count > (shape.levels > 0); shape.levels++) {
        shape.first[shape.levels] = shape.nodes;
        shape.children[shape.levels] = count;
        count = blocks_of_lanes(count);
        shape.nodes += count;
    }
    return shape;
}

/* Places trees whose `rows` are set, and everything else. False if a count is past its limit. */
bool mm_index_lay_out(mm_index_layout *layout, index_tree *trees, int32_t tree_count, int32_t rows,
                      int32_t dimensions);

/* Checks the `size` bytes of an index whose data and counts are set, and fills in its layout and weights. */
bool mm_index_read(mm_index *index, size_t size);

#endif
