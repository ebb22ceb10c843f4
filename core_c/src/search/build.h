/* The steps of a build. They use only +, -, *, / and sqrt, in a fixed order, so an order does not vary by
 * machine. */
#ifndef MM_SEARCH_BUILD_H
#define MM_SEARCH_BUILD_H

#include "tree.h"

enum { POINT_STRIDE = 8 }; /* a point's width is a multiple of this, so that loops over it vectorise */

/* Each row as one view sees it: two values for each pair, padded to `width`. */
typedef struct view_points {
    int16_t *values;
    size_t width;
} view_points;

typedef struct box {
    int16_t low[MM_MAX_DIMENSIONS], high[MM_MAX_DIMENSIONS];
} box;

static inline int32_t pairs_of(int32_t dimensions) {
    return dimensions > 2 * HEAD_PAIRS ? (dimensions + 1) / 2 : HEAD_PAIRS;
}

static inline int16_t *point_of(const view_points *points, int32_t row) {
    return points->values + (size_t)row * points->width;
}

static inline void clear_box(box *bounds, size_t width) {
    for (size_t d = 0; d < width; d++)
        bounds->low[d] = INT16_MAX, bounds->high[d] = INT16_MIN;
}

static inline void grow_box(box *restrict bounds, const int16_t *low, const int16_t *high, size_t width) {
    for (size_t first = 0; first < width; first += POINT_STRIDE)
        for (size_t k = 0; k < POINT_STRIDE; k++) {
            size_t d = first + k;
            int16_t a = low[d], b = high[d], lowest = bounds->low[d], highest = bounds->high[d];
            bounds->low[d] = a < lowest ? a : lowest;
            bounds->high[d] = b > highest ? b : highest;
        }
}

/* Zeroed. The caller frees `values`, which is NULL if memory runs out. */
view_points mm_points_allocate(int32_t count, int32_t dimensions);

/* Each chooses its view's axes in `header` for its weights, and fills the points. The rotated view comes
 * first. False if memory runs out. */
bool mm_project_rotated(index_header *header, const mm_search_table *table, const view_points *points);
void mm_project_plain(index_header *header, const mm_search_table *table, const view_points *points);

/* Reorders `rows` so that each aligned run of 16, 256, 4096, ... is compact. False if memory runs out. */
bool mm_cluster_rows(const view_points *points, int32_t *rows, int32_t count);

/* Starts a header, with its slices and the rows and part of each tree. */
void mm_plan_trees(index_header *header, const mm_search_table *table);

#endif
