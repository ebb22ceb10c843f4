#include "mm/database/packing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK = MM_PACKED_BLOCK, WIDTH_BITS = 6, WIDEST = 32, ORDERS = 3 };

/* A column's last value, and its last change. All arithmetic on them wraps. */
typedef struct trend {
    uint32_t value, change;
} trend;

/* Of order 0, 1 or 2: zero, the last value, or the last value changed again. */
static inline uint32_t predict(trend last, unsigned order) {
    return (last.value & -(uint32_t)(order > 0)) + (last.change & -(uint32_t)(order > 1));
}

static inline trend follow(trend last, uint32_t value) {
    return (trend){value, value - last.value};
}

static uint32_t whole_at(const mm_packed_table *table, size_t row, size_t column) {
    size_t at = (row < table->rows ? row : table->rows - 1) * table->columns + column;
    if (!table->steps)
        return (uint32_t)((const int16_t *)table->values)[at];
    double steps = (double)((const float *)table->values)[at] / (double)table->steps[column];
    return fabs(steps) < INT32_MAX ? (uint32_t)lrint(steps) : 0;
}

/* Folds the sign of each miss into its lowest bit. Returns the bits that the largest needs. */
static unsigned find_misses(uint32_t *misses, const uint32_t *values, trend last, unsigned order) {
    uint32_t all = 0;
    for (int i = 0; i < BLOCK; last = follow(last, values[i++])) {
        uint32_t miss = values[i] - predict(last, order);
        all |= misses[i] = miss << 1 ^ -(miss >> 31);
    }
    return all ? WIDEST - (unsigned)__builtin_clz(all) : 0;
}

static uint8_t *write_block(uint8_t *out, const uint32_t *values, trend last) {
    uint32_t misses[ORDERS][BLOCK];
    unsigned widths[ORDERS], best = 0;
    for (unsigned order = 0; order < ORDERS; order++)
        if ((widths[order] = find_misses(misses[order], values, last, order)) < widths[best])
            best = order;
    *out++ = (uint8_t)(best << WIDTH_BITS | widths[best]);
    uint64_t bits = 0;
    for (unsigned i = 0, held = 0; i < BLOCK; i++) {
        bits |= (uint64_t)misses[best][i] << held;
        for (held += widths[best]; held >= 8; held -= 8, bits >>= 8)
            *out++ = (uint8_t)bits;
    }
    return out;
}

size_t mm_table_pack(uint8_t *out, const mm_packed_table *table) {
    uint8_t *end = out;
    for (size_t first = 0; first < table->rows; first += BLOCK)
        for (size_t column = 0; column < table->columns; column++) {
            uint32_t values[BLOCK], last = first ? whole_at(table, first - 1, column) : 0;
            for (size_t i = 0; i < BLOCK; i++)
                values[i] = whole_at(table, first + i, column);
            end = write_block(end, values,
                              (trend){last, first ? last - whole_at(table, first - 2, column) : 0});
        }
    return (size_t)(end - out);
}

/* It may read eight bytes past the block. */
static inline trend read_block(uint32_t *values, const uint8_t *data, unsigned width, unsigned order,
                               trend last) {
    uint64_t mask = ((uint64_t)1 << width) - 1;
#pragma GCC unroll 16
    for (unsigned i = 0; i < BLOCK; i++) {
        uint64_t bits;
        memcpy(&bits, data + i * width / 8, sizeof bits);
        uint32_t miss = (uint32_t)(bits >> i * width % 8 & mask);
        last = follow(last, values[i] = predict(last, order) + (miss >> 1 ^ -(miss & 1)));
    }
    return last;
}

static void store(const mm_packed_table *table, size_t first, size_t column, const uint32_t *values) {
    size_t count = table->rows - first < BLOCK ? table->rows - first : BLOCK, stride = table->columns;
    size_t at = first * stride + column;
    if (table->steps)
        for (size_t i = 0; i < count; i++)
            ((float *)table->values)[at + i * stride] = (float)(int32_t)values[i] * table->steps[column];
    else
        for (size_t i = 0; i < count; i++)
            ((int16_t *)table->values)[at + i * stride] = (int16_t)values[i];
}

bool mm_table_unpack(const mm_packed_table *table, const uint8_t *data, size_t size) {
    const uint8_t *end = data + size;
    trend *trends = calloc(table->columns, sizeof *trends);
    bool is_sound = trends != NULL;
    for (size_t first = 0; is_sound && first < table->rows; first += BLOCK)
        for (size_t column = 0; is_sound && column < table->columns; column++) {
            unsigned head = data < end ? *data++ : UINT8_MAX;
            unsigned width = head % (1 << WIDTH_BITS), order = head >> WIDTH_BITS, bytes = width * BLOCK / 8;
            size_t left = (size_t)(end - data);
            if (!(is_sound = width <= WIDEST && order < ORDERS && bytes <= left))
                break;
            uint8_t padded[WIDEST * BLOCK / 8 + 8];
            const uint8_t *from = data;
            if (left < bytes + 8)
                from = memcpy(memset(padded, 0, sizeof padded), data, bytes);
            uint32_t values[BLOCK];
            trends[column] = read_block(values, from, width, order, trends[column]);
            store(table, first, column, values);
            data += bytes;
        }
    free(trends);
    return is_sound && data == end;
}
