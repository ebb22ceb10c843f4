#include "settings.h"

#include <string.h>

void go_up(char path[PATH_SIZE]) {
    char *slash = strrchr(path, '/');
    if (slash)
        *slash = '\0';
}

void join(char path[PATH_SIZE], const char *folder, const char *name) {
    bool absolute = name[0] == '/' || name[0] == '\\' || (name[0] && name[1] == ':');
    if (snprintf(path, PATH_SIZE, "%s%s%s", absolute ? "" : folder, absolute ? "" : "/", name) >= PATH_SIZE)
        path[0] = '\0';
}

static FILE *open_in(const char *folder, const char *name) {
    char path[PATH_SIZE];
    join(path, folder, name);
    return system_open_file(path);
}

bool has_file(const char *folder, const char *name) {
    FILE *file = open_in(folder, name);
    return file && fclose(file) == 0;
}

bool read_path(const char *folder, const char *file, const char *key, char path[PATH_SIZE]) {
    char line[PATH_SIZE];
    FILE *settings = open_in(folder, file);
    if (!settings)
        return false;
    bool found = false;
    while (!found && fgets(line, sizeof line, settings)) {
        line[strcspn(line, "\r\n")] = '\0';
        found = strncmp(line, key, strlen(key)) == 0 && line[strlen(key)] == '=';
    }
    fclose(settings);
    if (found)
        join(path, folder, line + strlen(key) + 1);
    return found;
}
