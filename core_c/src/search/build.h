/* The steps of a build. They use only +, -, *, / and sqrt, in a fixed order, so bytes do not vary by machine.
 */
#ifndef MM_SEARCH_BUILD_H
#define MM_SEARCH_BUILD_H

#include "format.h"

/* An index being written. A point is one row in one view: 2 * layout.pairs values, padded to `width`. */
typedef struct index_draft {
    void *data;
    mm_index_layout layout;
    const float *features;
    int32_t rows, dimensions;
    size_t width;
    int16_t *points; /* one a row */
} index_draft;

enum { POINT_STRIDE = 8 }; /* `width` is a multiple of this, so that loops over a point vectorise */

/* Each chooses its view's axes for the stored weights, and fills the points. False if memory runs out. */
bool mm_project_rotated(index_draft *draft);
void mm_project_plain(index_draft *draft);

/* Reorders `rows` so that each aligned run of 16, 256, 4096, ... is compact. False if memory runs out. */
bool mm_cluster_rows(const index_draft *draft, int32_t *rows, int32_t count);

#endif
