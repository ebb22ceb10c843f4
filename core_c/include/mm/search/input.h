/* Bulk conversion and checking of the numbers given to a search, for callers that have no array library. */
#ifndef MM_SEARCH_INPUT_H
#define MM_SEARCH_INPUT_H

#include <stddef.h>

/* Rounds `count` doubles, which need not be aligned, to float32. */
void mm_narrow_doubles(float *floats, const void *doubles, size_t count);

/* The position of the first value that is NaN or outside [low, high]; `count` if there is none. */
size_t mm_first_outside(const float *values, size_t count, float low, float high);

#endif
