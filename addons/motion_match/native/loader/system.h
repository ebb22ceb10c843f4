/* What the loader needs of the operating system. Paths are UTF-8, with forward slashes. */
#ifndef MM_LOADER_SYSTEM_H
#define MM_LOADER_SYSTEM_H

#include <stdbool.h>
#include <stdio.h>

enum { PATH_SIZE = 4096 };

/* The names are those of motion_match/godot/platforms.py. */
#if defined(_WIN32)
#define SYSTEM "windows"
#elif defined(__APPLE__)
#define SYSTEM "macos"
#else
#define SYSTEM "linux"
#endif
#if defined(__aarch64__)
#define PLATFORM SYSTEM "-arm64"
#else
#define PLATFORM SYSTEM "-x86_64"
#endif

/* Assigns through memory because ISO C has no cast from an object pointer to a function pointer. */
#define FIND(library, name) ((*(void **)&name = system_symbol(library, #name)) != NULL)

/* The absolute path of the library or program that holds this code, or "". */
void system_own_path(char path[PATH_SIZE]);

FILE *system_open_file(const char *path);

/* Its symbols become visible to libraries that are opened later, as Python's extension modules need. */
void *system_open_library(const char *path);

void *system_symbol(void *library, const char *name);

/* `after` runs in the parent only. */
void system_around_forks(void (*before)(void), void (*after)(void));

/* Why the last library or symbol was not found. */
const char *system_error(void);

#endif
