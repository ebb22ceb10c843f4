#define _GNU_SOURCE
#include "system.h"

#include <dlfcn.h>
#include <pthread.h>
#include <unistd.h>

/* Links are not followed: a linked add-on belongs to the project that links it. */
void system_own_path(char path[PATH_SIZE]) {
    static char anchor;
    char current[PATH_SIZE] = "";
    Dl_info self;
    if (!dladdr(&anchor, &self) || (self.dli_fname[0] != '/' && !getcwd(current, sizeof current)) ||
        snprintf(path, PATH_SIZE, "%s%s%s", current, current[0] ? "/" : "", self.dli_fname) >= PATH_SIZE)
        path[0] = '\0';
}

FILE *system_open_file(const char *path) {
    return fopen(path, "rb");
}

void *system_open_library(const char *path) {
    return dlopen(path, RTLD_NOW | RTLD_GLOBAL);
}

void *system_symbol(void *library, const char *name) {
    return dlsym(library, name);
}

void system_around_forks(void (*before)(void), void (*after)(void)) {
    pthread_atfork(before, after, NULL);
}

const char *system_error(void) {
    const char *error = dlerror();
    return error ? error : "";
}
