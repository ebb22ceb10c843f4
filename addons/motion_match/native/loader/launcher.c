/* The `python` command of a self-contained add-on on Linux and macOS, where the one that came with Python
 * may look for its library at a fixed path. */
#include "settings.h"

int main(int count, char **arguments) {
    char folder[PATH_SIZE], library[PATH_SIZE];
    int (*Py_BytesMain)(int, char **);
    system_own_path(folder);
    go_up(folder);
    /* ctypes needs it, and systems differ in the version that they have. */
    if (read_path(folder, PORTABLE_SETTINGS, "libffi", library))
        system_open_library(library);
    void *python =
        read_path(folder, PORTABLE_SETTINGS, "libpython", library) ? system_open_library(library) : NULL;
    if (!python || !FIND(python, Py_BytesMain)) {
        fprintf(stderr, "%s: Python cannot start. Unzip the add-on again. %s\n", folder, system_error());
        return 1;
    }
    return Py_BytesMain(count, arguments);
}
