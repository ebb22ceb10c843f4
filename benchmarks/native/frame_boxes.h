/* The baseline: the search that motion matching usually has. Normalised float32 features stay in time order,
 * under boxes of 16 and of 64 consecutive frames, and every sum stops once it passes the best cost. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SMALL_BOX 16
#define LARGE_BOX 64

typedef struct frame_boxes {
    const float *features, *small_lows, *small_highs, *large_lows, *large_highs;
    size_t rows, dimensions;
} frame_boxes;

/* Searches the rows in `ranges`, which holds a begin and an end for each, so barred clips cost nothing.
 * Each range's bias is added to its rows. */
void frame_boxes_search(const frame_boxes *boxes, const float *queries, const float *bounds, size_t count,
                        const int32_t *ranges, const float *biases, size_t range_count, int32_t *rows);
