/* What an x86-64 processor, and the system on it, can run. */
#ifndef MM_SEARCH_X86_H
#define MM_SEARCH_X86_H

#include <cpuid.h>
#include <immintrin.h>
#include <stdatomic.h>
#include <stdbool.h>

/* `registers` are bits of XCR0, which the system sets for those that it saves, and `features` bits of leaf 7.
 * The answer is kept in `known`, since asking takes microseconds in a virtual machine. */
static inline bool x86_can_run(atomic_int *known, unsigned registers, unsigned features) {
    if (!*known) {
        unsigned a = 0, b = 0, c = 0, d = 0;
        bool can = __get_cpuid(1, &a, &b, &c, &d) && c & bit_OSXSAVE;
        if (can)
            __asm__ volatile("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
        can = can && (a & registers) == registers && __get_cpuid_count(7, 0, &a, &b, &c, &d);
        *known = can && (b & features) == features ? 1 : -1;
    }
    return *known > 0;
}

#endif
