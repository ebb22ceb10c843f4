/* Lays the layers of a drawing over one another, with Aseprite's blend modes and its rounding. */
#ifndef MM_CELS_BLENDING_H
#define MM_CELS_BLENDING_H

#include <stdint.h>

/* Rows of RGBA bytes from the top, with alpha not multiplied in. */
typedef struct mm_cel_image {
    uint8_t *pixels;
    int32_t width, height;
} mm_cel_image;

/* Bits. The image is transposed first, within its own outline. */
enum { MM_CEL_FLIP_X = 1, MM_CEL_FLIP_Y = 2, MM_CEL_TRANSPOSE = 4 };

/* As a mode: each pixel that is not all zero takes the place of the one below, as indexed colours do. */
enum { MM_CEL_REPLACE = -1 };

/* Draws `image` with its corner at x, y, clipped to the canvas. `mode` is numbered as in Aseprite's files;
 * one that is unknown is normal. `opacity` is from 0 to 255. */
void mm_cel_draw(const mm_cel_image *canvas, const mm_cel_image *image, int32_t x, int32_t y, int32_t flips,
                 int32_t mode, int32_t opacity);

#endif
