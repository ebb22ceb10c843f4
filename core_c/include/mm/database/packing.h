/* Packs a table whose rows follow each other in time. Every value is a whole number of its column's step, and
 * for such values nothing is lost. docs/formats.md has the layout. */
#ifndef MM_PACKING_H
#define MM_PACKING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MM_PACKED_BLOCK 16

typedef struct mm_packed_table {
    void *values;
    size_t rows, columns;
    const float *steps; /* for each column of a table of floats, or NULL for a table of int16 */
} mm_packed_table;

/* Returns the bytes written: at most 1 + 4 * MM_PACKED_BLOCK for each column of each block of rows. */
size_t mm_table_pack(uint8_t *out, const mm_packed_table *table);

/* False if the bytes are not those of such a table. It reads none past `size`. */
bool mm_table_unpack(const mm_packed_table *table, const uint8_t *data, size_t size);

#endif
