/* Many characters do not fit in the cache, so each is fetched while the one before is worked on. */
#ifndef MM_PREFETCH_H
#define MM_PREFETCH_H

#include <stddef.h>

static inline void prefetch(const void *memory, size_t size) {
    for (size_t line = 0; line < size; line += 64)
        __builtin_prefetch((const char *)memory + line, 1);
}

#endif
