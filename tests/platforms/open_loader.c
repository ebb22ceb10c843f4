/* Opens the loader as Godot does, where there is no Godot to run. It offers only a way to print an error, so
 * a loader that works starts Python, imports the add-on, and then names the first function that is missing.
 */
#include <stdio.h>
#include <string.h>
#include <windows.h>

#include "api/gd_interface.h"

static void print_error(const char *text, const char *function, const char *file, int32_t line,
                        uint8_t loud) {
    (void)function, (void)file, (void)line, (void)loud;
    puts(text);
}

static GDExtensionInterfaceFunctionPtr find(const char *name) {
    return strcmp(name, "print_error") == 0 ? (GDExtensionInterfaceFunctionPtr)print_error : NULL;
}

int wmain(int count, wchar_t **arguments) {
    typedef GDExtensionBool entry(GDExtensionInterfaceGetProcAddress, void *, GDExtensionInitialization *);
    HMODULE loader = count == 2 ? LoadLibraryW(arguments[1]) : NULL;
    entry *start = loader ? (entry *)(void *)GetProcAddress(loader, "motion_match_start") : NULL;
    GDExtensionInitialization hooks;
    if (!start || !start(find, NULL, &hooks))
        return 1;
    hooks.initialize(hooks.userdata, GDEXTENSION_INITIALIZATION_SCENE);
    return 0;
}
