/* Orders rows for a tree, by halving runs of rows until each is one leaf.
 * A run is cut only at a multiple of a child's capacity, so that every node but the last is full. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "build.h"

enum { AXES_TRIED = 6, MOST_CHILDREN = 3 * LANES, MEANS_ROUNDS = 4 };

typedef struct keyed_row {
    int32_t row;
    uint16_t key;
} keyed_row;

typedef struct clustering {
    const view_points *points;
    size_t width;
    keyed_row *sorted, *spare;
} clustering;

/* A stable radix sort of work->sorted. */
static void sort_by_key(const clustering *work, int32_t count) {
    keyed_row *from = work->sorted, *to = work->spare;
    for (int shift = 0; shift < 16; shift += 8) {
        int32_t starts[257] = {0};
        for (int32_t i = 0; i < count; i++)
            starts[(from[i].key >> shift & 255) + 1]++;
        for (int digit = 0; digit < 256; digit++)
            starts[digit + 1] += starts[digit];
        for (int32_t i = 0; i < count; i++)
            to[starts[from[i].key >> shift & 255]++] = from[i];
        from = work->spare, to = work->sorted;
    }
}

static void sort_along_axis(const clustering *work, const int32_t *rows, int32_t count, size_t axis) {
    for (int32_t i = 0; i < count; i++)
        work->sorted[i] = (keyed_row){rows[i], (uint16_t)(point_of(work->points, rows[i])[axis] + 32768)};
    sort_by_key(work, count);
}

static double box_cost(const box *bounds, size_t width, int32_t count) {
    int32_t extents = 0;
    for (size_t d = 0; d < width; d++)
        extents += bounds->high[d] - bounds->low[d];
    return (double)count * extents;
}

/* The cut of work->sorted that leaves the smallest two boxes. Returns its cost. */
static double best_cut(const clustering *work, int32_t count, int32_t unit, int32_t *cut) {
    box parts[MOST_CHILDREN], side;
    int32_t part_count = (count + unit - 1) / unit;
    for (int32_t part = 0; part < part_count; part++) {
        clear_box(&parts[part], work->width);
        for (int32_t i = part * unit; i < count && i < (part + 1) * unit; i++) {
            const int16_t *point = point_of(work->points, work->sorted[i].row);
            grow_box(&parts[part], point, point, work->width);
        }
    }
    double after[MOST_CHILDREN], least = INFINITY;
    clear_box(&side, work->width);
    for (int32_t part = part_count - 1; part > 0; part--) {
        grow_box(&side, parts[part].low, parts[part].high, work->width);
        after[part] = box_cost(&side, work->width, count - part * unit);
    }
    clear_box(&side, work->width);
    for (int32_t part = 1; part < part_count; part++) {
        grow_box(&side, parts[part - 1].low, parts[part - 1].high, work->width);
        double cost = box_cost(&side, work->width, part * unit) + after[part];
        if (cost < least)
            least = cost, *cut = part * unit;
    }
    return least;
}

static void measure_spread(const clustering *work, const int32_t *rows, int32_t count, double *spread) {
    int64_t sums[MM_MAX_DIMENSIONS] = {0}, squares[MM_MAX_DIMENSIONS] = {0}, samples = 0;
    for (int32_t i = 0; i < count; i += count / 512 + 1, samples++)
        for (size_t d = 0; d < work->width; d++) {
            int32_t value = point_of(work->points, rows[i])[d];
            sums[d] += value, squares[d] += value * value;
        }
    for (size_t d = 0; d < work->width; d++)
        spread[d] = (double)(squares[d] * samples - sums[d] * sums[d]);
}

static size_t take_widest(double *spread, size_t width) {
    size_t widest = 0;
    for (size_t d = 1; d < width; d++)
        widest = spread[d] > spread[widest] ? d : widest;
    spread[widest] = -1;
    return widest;
}

/* Large runs are cut across an axis, which keeps their boxes from overlapping. */
static int32_t cut_across_axis(const clustering *work, const int32_t *rows, int32_t count, int32_t unit) {
    double spread[MM_MAX_DIMENSIONS], least = INFINITY;
    measure_spread(work, rows, count, spread);
    size_t best_axis = 0;
    int32_t best = unit, cut = unit;
    for (int tried = 0; tried < AXES_TRIED; tried++) {
        size_t axis = take_widest(spread, work->width);
        sort_along_axis(work, rows, count, axis);
        double cost = best_cut(work, count, unit, &cut);
        if (cost < least)
            least = cost, best = cut, best_axis = axis;
    }
    sort_along_axis(work, rows, count, best_axis);
    return best;
}

/* Sorts along the line between the means of the two sides of a cut. */
static void sort_between_means(const clustering *work, int32_t count, int32_t cut) {
    int32_t sums[2][MM_MAX_DIMENSIONS];
    memset(sums[0], 0, work->width * sizeof(int32_t));
    memset(sums[1], 0, work->width * sizeof(int32_t));
    for (int32_t i = 0; i < count; i++) {
        const int16_t *point = point_of(work->points, work->sorted[i].row);
        int32_t *sum = sums[i >= cut];
        for (size_t first = 0; first < work->width; first += POINT_STRIDE)
            for (size_t k = 0; k < POINT_STRIDE; k++)
                sum[first + k] += point[first + k];
    }
    double line[MM_MAX_DIMENSIONS], length = 0;
    for (size_t d = 0; d < work->width; d++) {
        line[d] = (double)sums[1][d] / (count - cut) - (double)sums[0][d] / cut;
        length += line[d] * line[d];
    }
    if (length == 0)
        return;
    int16_t direction[MM_MAX_DIMENSIONS]; /* of length 2^14, so keys are twice the distance along it */
    for (size_t d = 0; d < work->width; d++)
        direction[d] = (int16_t)(line[d] * (16384 / sqrt(length)));
    for (int32_t i = 0; i < count; i++) {
        const int16_t *point = point_of(work->points, work->sorted[i].row);
        int32_t along = 0;
        for (size_t first = 0; first < work->width; first += POINT_STRIDE)
            for (size_t k = 0; k < POINT_STRIDE; k++)
                along += point[first + k] * direction[first + k];
        work->sorted[i].key = (uint16_t)(along / 8192 + 32768);
    }
    sort_by_key(work, count);
}

/* Small runs are split by 2-means, which makes the roundest leaves. */
static int32_t cut_between_means(const clustering *work, const int32_t *rows, int32_t count) {
    int32_t cut = cut_across_axis(work, rows, count, LANES);
    for (int round = 0; round < MEANS_ROUNDS; round++) {
        sort_between_means(work, count, cut);
        best_cut(work, count, LANES, &cut);
    }
    return cut;
}

static void split(const clustering *work, int32_t *rows, int32_t count, int32_t unit) {
    while (unit >= count && unit > LANES)
        unit /= LANES;
    if (count <= LANES)
        return;
    int32_t cut =
        unit == LANES ? cut_between_means(work, rows, count) : cut_across_axis(work, rows, count, unit);
    for (int32_t i = 0; i < count; i++)
        rows[i] = work->sorted[i].row;
    split(work, rows, cut, unit);
    split(work, rows + cut, count - cut, unit);
}

bool mm_cluster_rows(const view_points *points, int32_t *rows, int32_t count) {
    keyed_row *scratch = malloc((2 * (size_t)count + 1) * sizeof(keyed_row));
    if (!scratch)
        return false;
    /* A root with two or three children would force a lopsided first cut, so the cuts ignore such a root. */
    int32_t unit = LANES;
    while (count > (int64_t)unit * (unit == LANES ? LANES : MOST_CHILDREN))
        unit *= LANES;
    split(&(clustering){points, points->width, scratch, scratch + count}, rows, count, unit);
    free(scratch);
    return true;
}
