/* Chooses the axes of each view, and rounds the rows onto them. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "build.h"
#include "points.h"

enum { MOST_SAMPLES = 16384, MOST_SWEEPS = 8 };

static const float *row_of(const index_draft *draft, int32_t row) {
    return draft->features + (size_t)row * draft->dimensions;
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
static void choose_gains(const index_draft *draft, index_axis *axes) {
    const float *weights = INDEX_PART(float, draft->data, draft->layout.weights);
    double sums[MM_MAX_DIMENSIONS] = {0}, farthest = 0;
    for (int32_t row = 0; row < draft->rows; row++)
        for (int32_t d = 0; d < draft->dimensions; d++)
            sums[d] += (double)row_of(draft, row)[d];
    for (int32_t d = 0; d < draft->dimensions; d++)
        axes[d].mean = draft->rows ? sums[d] / draft->rows : 0;
    for (int32_t row = 0; row < draft->rows; row++) {
        double norm = 0;
        for (int32_t d = 0; d < draft->dimensions; d++) {
            double offset = (double)row_of(draft, row)[d] - axes[d].mean;
            norm += (double)weights[d] * offset * offset;
        }
        farthest = norm > farthest ? norm : farthest;
    }
    double scale = farthest > 0 ? ROW_RADIUS / sqrt(farthest) : 1;
    ((index_header *)draft->data)->scale = scale;
    for (int32_t d = 0; d < draft->dimensions; d++)
        axes[d].gain = scale * sqrt((double)weights[d]);
}

static void add_covariance(const index_draft *draft, const index_axis *axes, double *covariance) {
    int32_t n = draft->dimensions;
    for (int32_t row = 0; row < draft->rows; row += draft->rows / MOST_SAMPLES + 1) {
        double point[MM_MAX_DIMENSIONS];
        for (int32_t d = 0; d < n; d++)
            point[d] = ((double)row_of(draft, row)[d] - axes[d].mean) * axes[d].gain;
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

static bool choose_rotation(const index_draft *draft, const index_axis *axes, float *rotation) {
    int32_t n = draft->dimensions, order[MM_MAX_DIMENSIONS];
    double *covariance = calloc(2 * n * n, sizeof(double));
    if (!covariance)
        return false;
    double *basis = covariance + n * n;
    add_covariance(draft, axes, covariance);
    diagonalise(covariance, basis, n);
    rank(order, covariance, n + 1, n);
    size_t stride = rotation_stride(n);
    for (int32_t d = 0; d < n; d++)
        for (size_t k = 0; k < stride; k++)
            rotation[d * stride + k] = k < (size_t)n ? (float)basis[order[k] * n + d] : 0;
    free(covariance);
    return true;
}

bool mm_project_rotated(index_draft *draft) {
    index_axis *axes = INDEX_PART(index_axis, draft->data, draft->layout.axes);
    float *rotation = INDEX_PART(float, draft->data, draft->layout.rotation);
    choose_gains(draft, axes);
    if (!choose_rotation(draft, axes, rotation))
        return false;
    for (int32_t row = 0; row < draft->rows; row++) {
        int16_t point[MM_MAX_DIMENSIONS];
        rotate_point(point, row_of(draft, row), axes, rotation, draft->dimensions);
        memcpy(draft->points + row * draft->width, point, draft->width * sizeof(int16_t));
    }
    return true;
}

void mm_project_plain(index_draft *draft) {
    index_axis *axes = INDEX_PART(index_axis, draft->data, draft->layout.axes);
    double low[MM_MAX_DIMENSIONS], high[MM_MAX_DIMENSIONS], spread[MM_MAX_DIMENSIONS] = {0};
    for (int32_t d = 0; d < draft->dimensions; d++)
        low[d] = high[d] = draft->rows ? (double)draft->features[d] : 0;
    for (int32_t row = 0; row < draft->rows; row++)
        for (int32_t d = 0; d < draft->dimensions; d++) {
            double value = (double)row_of(draft, row)[d], offset = (value - axes[d].mean) * axes[d].gain;
            low[d] = value < low[d] ? value : low[d];
            high[d] = value > high[d] ? value : high[d];
            spread[d] += offset * offset;
        }
    int32_t order[MM_MAX_DIMENSIONS];
    double gains[MM_MAX_DIMENSIONS];
    rank(order, spread, 1, draft->dimensions);
    for (int32_t d = 0; d < draft->dimensions; d++) {
        axes[d].feature = order[d];
        axes[d].middle = (high[order[d]] + low[order[d]]) / 2;
        axes[d].reach = (high[order[d]] - low[order[d]]) / 2;
        gains[d] = axes[d].reach > 0 ? PLAIN_RADIUS / axes[d].reach : 0;
    }
    for (int32_t row = 0; row < draft->rows; row++)
        for (int32_t d = 0; d < draft->dimensions; d++)
            draft->points[row * draft->width + d] =
                round_to_int16(((double)row_of(draft, row)[order[d]] - axes[d].middle) * gains[d]);
}
