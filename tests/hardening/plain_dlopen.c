/* Godot opens extensions with RTLD_DEEPBIND, which AddressSanitizer refuses. Preloaded, this drops the flag.
 */
#define _GNU_SOURCE
#include <dlfcn.h>

void *dlopen(const char *path, int flags) {
    return dlmopen(LM_ID_BASE, path, flags & ~RTLD_DEEPBIND);
}
