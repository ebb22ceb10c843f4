#include "mm/search/input.h"

#include <string.h>

void mm_narrow_doubles(float *floats, const void *doubles, size_t count) {
    for (size_t i = 0; i < count; i++) {
        double value;
        memcpy(&value, (const char *)doubles + i * sizeof value, sizeof value);
        floats[i] = (float)value;
    }
}

size_t mm_first_outside(const float *values, size_t count, float low, float high) {
    enum { BLOCK = 32 }; /* whole blocks are tested without a branch, which vectorises */
    size_t i = 0;
    for (; i + BLOCK <= count; i += BLOCK) {
        int inside = 0;
        for (size_t k = 0; k < BLOCK; k++)
            inside += (values[i + k] >= low) & (values[i + k] <= high);
        if (inside != BLOCK)
            break;
    }
    while (i < count && values[i] >= low && values[i] <= high)
        i++;
    return i;
}
