/* Chooses the axes of each view, and rounds the rows onto them. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "build.h"
#include "points.h"

enum { MOST_SAMPLES = 16384, MOST_SWEEPS = 8 };

static const float *row_of(const mm_search_table *table, int32_t row) {
    return table->features + (size_t)row * table->dimensions;
}

/* Sorts positions by falling key, keeping the order of equals. */
static void rank(int32_t *order, const double *keys, size_t key_stride, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        int32_t at = i;
        for (; at > 0 && keys[order[at - 1] * key_stride] < keys[i * key_stride]; at--)
            order[at] = order[at - 1];
        order[at] = i;
    }
}

/* Centres and weights the features, scaled so that the farthest row lies at ROW_RADIUS. */
static void choose_gains(index_header *header, const mm_search_table *table) {
    const float *weights = header->weights;
    index_axis *axes = header->axes;
    double sums[MM_MAX_DIMENSIONS] = {0}, farthest = 0;
    for (int32_t row = 0; row < table->rows; row++)
        for (int32_t d = 0; d < table->dimensions; d++)
            sums[d] += (double)row_of(table, row)[d];
    for (int32_t d = 0; d < table->dimensions; d++)
        axes[d].mean = table->rows ? sums[d] / table->rows : 0;
    for (int32_t row = 0; row < table->rows; row++) {
        double norm = 0;
        for (int32_t d = 0; d < table->dimensions; d++) {
            double offset = (double)row_of(table, row)[d] - axes[d].mean;
            norm += (double)weights[d] * offset * offset;
        }
        farthest = norm > farthest ? norm : farthest;
    }
    double scale = farthest > 0 ? ROW_RADIUS / sqrt(farthest) : 1;
    header->scale = scale;
    for (int32_t d = 0; d < table->dimensions; d++)
        axes[d].gain = scale * sqrt((double)weights[d]);
}

static void add_covariance(const mm_search_table *table, const index_axis *axes, double *covariance) {
    int32_t n = table->dimensions;
    for (int32_t row = 0; row < table->rows; row += table->rows / MOST_SAMPLES + 1) {
        double point[MM_MAX_DIMENSIONS];
        for (int32_t d = 0; d < n; d++)
            point[d] = ((double)row_of(table, row)[d] - axes[d].mean) * axes[d].gain;
        for (int32_t i = 0; i < n; i++)
            for (int32_t j = 0; j <= i; j++)
                covariance[i * n + j] += point[i] * point[j];
    }
    for (int32_t i = 0; i < n; i++)
        for (int32_t j = 0; j < i; j++)
            covariance[j * n + i] = covariance[i * n + j];
}

static void turn(double *a, double *b, size_t stride, int32_t count, double cosine, double sine) {
    for (size_t i = 0; i < count * stride; i += stride) {
        double first = a[i], second = b[i];
        a[i] = cosine * first - sine * second;
        b[i] = sine * first + cosine * second;
    }
}

/* Jacobi's method: leaves variances on the diagonal and their axes in the rows of `basis`.
 * It may stop early, since any rotation gives exact answers and a nearly principal one is as fast. */
static void diagonalise(double *matrix, double *basis, int32_t n) {
    for (int32_t i = 0; i < n; i++)
        basis[i * n + i] = 1;
    for (int sweep = 0; sweep < MOST_SWEEPS; sweep++)
        for (int32_t p = 0; p < n; p++)
            for (int32_t q = p + 1; q < n; q++) {
                double pp = matrix[p * n + p], qq = matrix[q * n + q], pq = matrix[p * n + q];
                if (fabs(pq) < 1 || pq * pq < 1e-4 * pp * qq)
                    continue;
                double cotangent = (qq - pp) / (2 * pq);
                double tangent = copysign(1, cotangent) / (fabs(cotangent) + sqrt(cotangent * cotangent + 1));
                double cosine = 1 / sqrt(tangent * tangent + 1), sine = tangent * cosine;
                turn(matrix + p * n, matrix + q * n, 1, n, cosine, sine);
                turn(matrix + p, matrix + q, n, n, cosine, sine);
                turn(basis + p * n, basis + q * n, 1, n, cosine, sine);
            }
}

static bool choose_rotation(const mm_search_table *table, const index_axis *axes, float *rotation) {
    int32_t n = table->dimensions, order[MM_MAX_DIMENSIONS];
    double *covariance = calloc(2 * n * n, sizeof(double));
    if (!covariance)
        return false;
    double *basis = covariance + n * n;
    add_covariance(table, axes, covariance);
    diagonalise(covariance, basis, n);
    rank(order, covariance, n + 1, n);
    size_t stride = rotation_stride(n);
    for (int32_t d = 0; d < n; d++)
        for (size_t k = 0; k < stride; k++)
            rotation[d * stride + k] = k < (size_t)n ? (float)basis[order[k] * n + d] : 0;
    free(covariance);
    return true;
}

view_points mm_points_allocate(int32_t count, int32_t dimensions) {
    size_t width = (2 * (size_t)pairs_of(dimensions) + POINT_STRIDE - 1) / POINT_STRIDE * POINT_STRIDE;
    return (view_points){calloc((size_t)count + 1, width * sizeof(int16_t)), width};
}

bool mm_project_rotated(index_header *header, const mm_search_table *table, const view_points *points) {
    index_axis *axes = header->axes;
    float *rotation = header->rotation;
    choose_gains(header, table);
    if (!choose_rotation(table, axes, rotation))
        return false;
    for (int32_t row = 0; row < table->rows; row++) {
        int16_t point[MM_MAX_DIMENSIONS];
        rotate_point(point, row_of(table, row), axes, rotation, table->dimensions);
        memcpy(point_of(points, row), point, points->width * sizeof(int16_t));
    }
    return true;
}

void mm_project_plain(index_header *header, const mm_search_table *table, const view_points *points) {
    index_axis *axes = header->axes;
    double low[MM_MAX_DIMENSIONS], high[MM_MAX_DIMENSIONS], spread[MM_MAX_DIMENSIONS] = {0};
    for (int32_t d = 0; d < table->dimensions; d++)
        low[d] = high[d] = table->rows ? (double)table->features[d] : 0;
    for (int32_t row = 0; row < table->rows; row++)
        for (int32_t d = 0; d < table->dimensions; d++) {
            double value = (double)row_of(table, row)[d], offset = (value - axes[d].mean) * axes[d].gain;
            low[d] = value < low[d] ? value : low[d];
            high[d] = value > high[d] ? value : high[d];
            spread[d] += offset * offset;
        }
    int32_t order[MM_MAX_DIMENSIONS];
    double gains[MM_MAX_DIMENSIONS];
    rank(order, spread, 1, table->dimensions);
    for (int32_t d = 0; d < table->dimensions; d++) {
        axes[d].feature = order[d];
        axes[d].middle = (high[order[d]] + low[order[d]]) / 2;
        axes[d].reach = (high[order[d]] - low[order[d]]) / 2;
        gains[d] = axes[d].reach > 0 ? PLAIN_RADIUS / axes[d].reach : 0;
    }
    for (int32_t row = 0; row < table->rows; row++)
        for (int32_t d = 0; d < table->dimensions; d++)
            point_of(points, row)[d] =
                round_to_int16(((double)row_of(table, row)[order[d]] - axes[d].middle) * gains[d]);
}
