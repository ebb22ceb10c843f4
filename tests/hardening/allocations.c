/* Preloaded, it prints a line for each allocation that has the core or the add-on anywhere on its stack.
 * It watches from setenv("WATCH_ALLOCATIONS", "1") until that is set to anything else. For glibc. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#define DEEPEST 64

void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t),
    *__libc_memalign(size_t, size_t);

static atomic_bool watching;
static __thread __attribute__((tls_model("initial-exec"))) bool busy;

static void note(size_t size) {
    if (!watching || busy)
        return;
    busy = true;
    void *stack[DEEPEST];
    Dl_info code;
    for (int i = 0, depth = backtrace(stack, DEEPEST); i < depth; i++)
        if (dladdr(stack[i], &code) && strstr(code.dli_fname, "/_core.")) {
            dprintf(2, "@allocated %zu bytes under %s+%#tx\n", size, strrchr(code.dli_fname, '/') + 1,
                    (char *)stack[i] - (char *)code.dli_fbase);
            break;
        }
    busy = false;
}

int setenv(const char *name, const char *value, int replace) {
    if (!strcmp(name, "WATCH_ALLOCATIONS"))
        watching = !strcmp(value, "1");
    int (*next)(const char *, const char *, int) = dlsym(RTLD_NEXT, "setenv");
    return next(name, value, replace);
}

void *malloc(size_t size) {
    note(size);
    return __libc_malloc(size);
}

void *calloc(size_t count, size_t size) {
    note(count * size);
    return __libc_calloc(count, size);
}

void *realloc(void *block, size_t size) {
    note(size);
    return __libc_realloc(block, size);
}

void *aligned_alloc(size_t alignment, size_t size) {
    note(size);
    return __libc_memalign(alignment, size);
}

int posix_memalign(void **block, size_t alignment, size_t size) {
    return (*block = aligned_alloc(alignment, size)) ? 0 : ENOMEM;
}
