/* Paths, and the files of `key=value` lines that name a Python. */
#ifndef MM_LOADER_SETTINGS_H
#define MM_LOADER_SETTINGS_H

#include "system.h"

/* The settings file of a Python that lives in one folder, and can be moved with it. */
#define PORTABLE_SETTINGS "python.cfg"

/* Removes the last part of a path. */
void go_up(char path[PATH_SIZE]);

/* An absolute `name` is taken as it is. A path that does not fit becomes "". */
void join(char path[PATH_SIZE], const char *folder, const char *name);

bool has_file(const char *folder, const char *name);

/* The path that `key` gives in `folder/file`. A relative one starts from `folder`. */
bool read_path(const char *folder, const char *file, const char *key, char path[PATH_SIZE]);

#endif
