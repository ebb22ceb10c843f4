/* An index in memory.
 *
 * Rows are clustered into leaves of 16, under a complete 16-wide tree of bounding boxes: the children of
 * node i are 16 i to 16 i + 15 of the level below. The first tree holds every row. A large table is also cut
 * into parts, with a tree each: its families, and the rest of each slice. They are quicker for a search that
 * allows only a few of them.
 *
 * A view is an int16 picture of the rows. The first tree is held in both, and the others in the first:
 *  - ROTATED: weighted, then turned to the principal axes. Boxes are tight and the first dimensions say most.
 *  - PLAIN: each feature stretched over the int16 range. A search scales it as it reads, so it serves any
 *    weights, and queries too far out for the rotated view.
 * A view only rules rows out. Those that remain are compared in float32, so the answer is exact.
 *
 * Rows fall into 64 classes in two ways: by group, and by slice, which is a run of whole clips. A node says
 * which classes each lane holds, so a search skips the lanes that hold nothing that it allows.
 *
 * Sixteen lanes are stored as [pair of dimensions][lane][2], the shape that a multiply-add of pairs takes.
 * A node holds a block of lows, then one of highs, for each pair. A leaf's first pairs, its head, are kept
 * apart from its tail, which most searches never read. */
#ifndef MM_SEARCH_TREE_H
#define MM_SEARCH_TREE_H

#include "mm/search/search.h"

enum {
    LANES = 16,
    BLOCK = 2 * LANES, /* the int16 values of one pair of dimensions */
    CLASSES = 64,
    PARTS = MM_MAX_FAMILIES + CLASSES,
    HEAD_PAIRS = 5,
    MAX_LEVELS = 6,       /* of nodes: 16^7 is more than MM_MAX_ROWS */
    ROTATION_STRIDE = 32, /* rows of the rotation are padded to a multiple of this */
    /* A row and a query differ by less than 2^15, so differences fit int16 and squared distances int32. */
    ROW_RADIUS = 12000,
    QUERY_RADIUS = 20000,
    PLAIN_RADIUS = 32000,
};

typedef enum index_view { ROTATED, PLAIN } index_view;

typedef struct index_axis {
    double mean, gain;    /* before rotation, feature d is (value - mean) * gain */
    double middle, reach; /* plain dimension d covers middle +- reach, */
    int64_t feature;      /* of this feature */
} index_axis;

/* For each lane of a node, a bit for each class that it holds. */
typedef struct node_classes {
    uint64_t groups[LANES], slices[LANES];
} node_classes;

/* Slice i is the rows from starts[i] up to starts[i + 1]. Those that are not needed are empty. */
typedef struct row_slices {
    int32_t starts[CLASSES + 1];
} row_slices;

typedef struct tree_view {
    int16_t *boxes, *heads, *tails;
} tree_view;

/* Level 0 is the parents of leaves, and comes first among the nodes. A tree with rows has that level. */
typedef struct index_tree {
    uint64_t groups, slices; /* a bit for each class that it holds */
    float effort;            /* of a walk, beside that of another tree */
    int32_t part, rows, levels;
    int32_t first[MAX_LEVELS];    /* a level's first node */
    int32_t children[MAX_LEVELS]; /* of all the level's nodes together */
    const int32_t *lane_rows;
    node_classes *classes;
    tree_view views[2];
} index_tree;

/* The start of an index's bytes. */
typedef struct index_header {
    int32_t pairs, tree_count;
    double scale; /* rotated units in a weighted distance of 1 */
    float *weights, *rotation;
    index_axis *axes;
    int32_t *group_rows; /* how many each has */
    row_slices slices;
    index_tree trees[1 + PARTS];
} index_header;

static inline int32_t blocks_of_lanes(int32_t count) {
    return (count + LANES - 1) / LANES;
}

static inline size_t rotation_stride(int32_t dimensions) {
    return ((size_t)dimensions + ROTATION_STRIDE - 1) / ROTATION_STRIDE * ROTATION_STRIDE;
}

static inline int32_t group_of(const mm_search_table *table, int32_t row) {
    return table->row_groups ? table->row_groups[row] : 0;
}

static inline int32_t slice_of(const row_slices *slices, int32_t row) {
    int32_t slice = 0;
    for (int32_t step = CLASSES / 2; step; step /= 2)
        slice += slices->starts[slice + step] <= row ? step : 0;
    return slice;
}

#endif
