#include "mm/cels/blending.h"

#include <math.h>
#include <stdlib.h>

enum {
    NORMAL,
    MULTIPLY,
    SCREEN,
    OVERLAY,
    DARKEN,
    LIGHTEN,
    DODGE,
    BURN,
    HARD_LIGHT,
    SOFT_LIGHT,
    DIFFERENCE,
    EXCLUSION,
    HUE,
    SATURATION,
    COLOR,
    LUMINOSITY,
    ADDITION,
    SUBTRACT,
    DIVIDE
};

typedef struct pixel {
    int32_t rgb[3], alpha;
} pixel;

/* a * b / 255, rounded. `a` may be negative. */
static int32_t times(int32_t a, int32_t b) {
    int32_t product = a * b + 128;
    return ((product >> 8) + product) >> 8;
}

/* a * 255 / b, rounded and held within a byte. */
static int32_t divided(int32_t a, int32_t b) {
    return a == 0 ? 0 : a >= b ? 255 : (a * 255 + b / 2) / b;
}

static int32_t screen(int32_t a, int32_t b) {
    return a + b - times(a, b);
}

static int32_t hard_light(int32_t below, int32_t above) {
    return above < 128 ? times(below, 2 * above) : screen(below, 2 * above - 255);
}

static int32_t soft_light(double below, double above) {
    double lifted = below <= 0.25 ? ((16 * below - 12) * below + 4) * below : sqrt(below);
    double change = above <= 0.5 ? (2 * above - 1) * below * (1 - below) : (2 * above - 1) * (lifted - below);
    return (int32_t)((below + change) * 255 + 0.5);
}

static int32_t mixed_channel(int32_t mode, int32_t below, int32_t above) {
    switch (mode) {
    case MULTIPLY:
        return times(below, above);
    case SCREEN:
        return screen(below, above);
    case OVERLAY:
        return hard_light(above, below);
    case DARKEN:
        return below < above ? below : above;
    case LIGHTEN:
        return below > above ? below : above;
    case DODGE:
        return divided(below, 255 - above);
    case BURN:
        return 255 - divided(255 - below, above);
    case HARD_LIGHT:
        return hard_light(below, above);
    case SOFT_LIGHT:
        return soft_light(below / 255.0, above / 255.0);
    case DIFFERENCE:
        return abs(below - above);
    case EXCLUSION:
        return below + above - 2 * times(below, above);
    case ADDITION:
        return below + above < 255 ? below + above : 255;
    case SUBTRACT:
        return below > above ? below - above : 0;
    default:
        return divided(below, above);
    }
}

static double least(const double *c) {
    return fmin(c[0], fmin(c[1], c[2]));
}

static double most(const double *c) {
    return fmax(c[0], fmax(c[1], c[2]));
}

static double luminosity(const double *c) {
    return 0.3 * c[0] + 0.59 * c[1] + 0.11 * c[2];
}

/* The hue of one colour, the saturation of another and the luminosity of a third, as in W3C Compositing. */
static void compose(int32_t *rgb, const double *hue, const double *saturation, const double *light) {
    double c[3], low = least(hue), range = most(hue) - low, wanted = most(saturation) - least(saturation);
    for (int i = 0; i < 3; i++)
        c[i] = hue == saturation ? hue[i] : range > 0 ? (hue[i] - low) * wanted / range : 0;
    double lift = luminosity(light) - luminosity(c);
    for (int i = 0; i < 3; i++)
        c[i] += lift;
    double middle = luminosity(c), darkest = least(c), lightest = most(c);
    for (int i = 0; i < 3; i++) {
        if (darkest < 0)
            c[i] = middle + (c[i] - middle) * middle / (middle - darkest);
        if (lightest > 1)
            c[i] = middle + (c[i] - middle) * (1 - middle) / (lightest - middle);
        rgb[i] = (int32_t)fmin(fmax(255 * c[i], 0), 255);
    }
}

static pixel mixed(int32_t mode, pixel below, pixel above) {
    if (mode < HUE || mode > LUMINOSITY) {
        for (int i = 0; i < 3; i++)
            above.rgb[i] = mixed_channel(mode, below.rgb[i], above.rgb[i]);
        return above;
    }
    double b[3], a[3];
    for (int i = 0; i < 3; i++) {
        b[i] = below.rgb[i] / 255.0;
        a[i] = above.rgb[i] / 255.0;
    }
    compose(above.rgb, mode == HUE || mode == COLOR ? a : b, mode == SATURATION || mode == COLOR ? a : b,
            mode == LUMINOSITY ? a : b);
    return above;
}

static pixel over(pixel below, pixel above) {
    below.alpha += above.alpha - times(below.alpha, above.alpha);
    for (int i = 0; i < 3; i++)
        below.rgb[i] += (above.rgb[i] - below.rgb[i]) * above.alpha / below.alpha;
    return below;
}

/* A mode counts as far as there is something below to mix with. */
static pixel blended(int32_t mode, pixel below, pixel above) {
    if (mode == MM_CEL_REPLACE || below.alpha == 0)
        return above;
    pixel result = over(below, above);
    if (mode <= NORMAL || mode > DIVIDE)
        return result;
    pixel full = over(below, mixed(mode, below, above));
    for (int i = 0; i < 3; i++) {
        result.rgb[i] += times(full.rgb[i] - result.rgb[i], below.alpha);
        result.rgb[i] += times(full.rgb[i] - result.rgb[i], times(below.alpha, above.alpha));
    }
    return result;
}

void mm_cel_draw(const mm_cel_image *canvas, const mm_cel_image *image, int32_t x, int32_t y, int32_t flips,
                 int32_t mode, int32_t opacity) {
    for (int64_t row = y < 0 ? -(int64_t)y : 0; row < image->height && y + row < canvas->height; row++) {
        for (int64_t column = x < 0 ? -(int64_t)x : 0; column < image->width && x + column < canvas->width;
             column++) {
            int64_t across = flips & MM_CEL_FLIP_X ? image->width - 1 - column : column;
            int64_t down = flips & MM_CEL_FLIP_Y ? image->height - 1 - row : row;
            int64_t u = flips & MM_CEL_TRANSPOSE ? down : across,
                    v = flips & MM_CEL_TRANSPOSE ? across : down;
            if (u >= image->width || v >= image->height)
                continue;
            const uint8_t *from = image->pixels + 4 * (v * image->width + u);
            uint8_t *to = canvas->pixels + 4 * ((y + row) * canvas->width + x + column);
            pixel above = {{from[0], from[1], from[2]}, times(from[3], opacity)};
            if (above.alpha == 0 && (mode != MM_CEL_REPLACE || !(from[0] | from[1] | from[2])))
                continue;
            pixel result = blended(mode, (pixel){{to[0], to[1], to[2]}, to[3]}, above);
            for (int i = 0; i < 3; i++)
                to[i] = (uint8_t)result.rgb[i];
            to[3] = (uint8_t)result.alpha;
        }
    }
}
