#include "system.h"

#include <string.h>
#include <windows.h>

static bool widen(const char *path, wchar_t wide[PATH_SIZE]) {
    if (!MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, PATH_SIZE))
        return false;
    for (wchar_t *slash = wide; (slash = wcschr(slash, L'/'));)
        *slash = L'\\';
    return true;
}

void system_own_path(char path[PATH_SIZE]) {
    static wchar_t wide[PATH_SIZE];
    HMODULE self;
    DWORD by_address = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
    if (!GetModuleHandleExW(by_address, wide, &self) || !GetModuleFileNameW(self, wide, PATH_SIZE) ||
        !WideCharToMultiByte(CP_UTF8, 0, wide, -1, path, PATH_SIZE, NULL, NULL))
        path[0] = '\0';
    for (char *slash = path; (slash = strchr(slash, '\\'));)
        *slash = '/';
    /* Godot opens libraries by their long form, in which forward slashes mean nothing. */
    if (strncmp(path, "//?/UNC/", 8) == 0)
        memmove(path + 2, path + 8, strlen(path + 8) + 1);
    else if (strncmp(path, "//?/", 4) == 0)
        memmove(path, path + 4, strlen(path + 4) + 1);
}

FILE *system_open_file(const char *path) {
    wchar_t wide[PATH_SIZE];
    return widen(path, wide) ? _wfopen(wide, L"rb") : NULL;
}

void *system_open_library(const char *path) {
    wchar_t wide[PATH_SIZE];
    /* Python's DLL needs others that lie beside it. */
    DWORD beside = LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_DEFAULT_DIRS;
    return widen(path, wide) ? LoadLibraryExW(wide, NULL, beside) : NULL;
}

void *system_symbol(void *library, const char *name) {
    return (void *)GetProcAddress(library, name);
}

void system_around_forks(void (*before)(void), void (*after)(void)) {
    (void)before, (void)after; /* Windows has no fork. */
}

const char *system_error(void) {
    static char text[64];
    snprintf(text, sizeof text, "Windows error %lu", GetLastError());
    return text;
}
