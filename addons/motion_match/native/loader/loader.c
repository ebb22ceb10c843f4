/* The library that Godot opens. It starts the Python that local.cfg names and hands over to boot.py.
 * It links no libpython, so one build serves every Python version. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>

#include "api/gd_interface.h"

enum { PATH_SIZE = 4096 };

/* Assigns through memory because ISO C has no cast from an object pointer to a function pointer. */
#define FIND(library, name) ((*(void **)&name = dlsym(library, #name)) != NULL)

static GDExtensionInterfaceGetProcAddress find_in_godot;
static char addon_folder[PATH_SIZE];

static void report(const char *fault, const char *detail) {
    gd_interface gd;
    char text[3 * PATH_SIZE];
    int project_length = (int)(strlen(addon_folder) - strlen("/addons/motion_match"));
    snprintf(
        text, sizeof text,
        "Motion Match cannot start: %s%s. Run `motion-match install \"%.*s\"`, then open the project again.",
        fault, detail, project_length, addon_folder);
    gd.print_error = (__typeof__(gd.print_error))find_in_godot("print_error");
    gd.print_error(text, "motion_match_start", "loader.c", __LINE__, true);
}

/* This library is two folders below the add-on's. */
static void locate_addon(void) {
    Dl_info self;
    if (dladdr(addon_folder, &self))
        snprintf(addon_folder, sizeof addon_folder, "%s", self.dli_fname);
    for (int level = 0; level < 3; level++) {
        char *slash = strrchr(addon_folder, '/');
        if (slash)
            *slash = '\0';
    }
}

static bool read_setting(const char *key, char value[PATH_SIZE]) {
    char line[PATH_SIZE + 32];
    snprintf(line, sizeof line, "%s/local.cfg", addon_folder);
    FILE *file = fopen(line, "r");
    if (!file)
        return false;
    bool found = false;
    while (!found && fgets(line, sizeof line, file)) {
        line[strcspn(line, "\r\n")] = '\0';
        found = strncmp(line, key, strlen(key)) == 0 && line[strlen(key)] == '=';
    }
    fclose(file);
    return found && snprintf(value, PATH_SIZE, "%s", line + strlen(key) + 1) < PATH_SIZE;
}

static void set_flag(void *python, const char *name) {
    int *flag = dlsym(python, name);
    if (flag)
        *flag = 1;
}

static void run_python(void *godot_library, GDExtensionInitialization *initialization) {
    char library[PATH_SIZE], executable[PATH_SIZE];
    if (!read_setting("libpython", library) || !read_setting("python", executable)) {
        report("it is not set up on this machine", "");
        return;
    }
    /* Python aborts the process if it starts without its files. */
    if (access(executable, X_OK) != 0) {
        report("there is no longer a Python at ", executable);
        return;
    }
    /* Without RTLD_GLOBAL, extension modules cannot find Python's symbols. */
    void *python = dlopen(library, RTLD_NOW | RTLD_GLOBAL);
    wchar_t *(*Py_DecodeLocale)(const char *, size_t *);
    void (*Py_SetProgramName)(const wchar_t *);
    void (*Py_InitializeEx)(int);
    int (*Py_IsInitialized)(void);
    int (*PyRun_SimpleString)(const char *);
    void *(*PyEval_SaveThread)(void);
    if (!python || !FIND(python, Py_DecodeLocale) || !FIND(python, Py_SetProgramName) ||
        !FIND(python, Py_InitializeEx) || !FIND(python, Py_IsInitialized) ||
        !FIND(python, PyRun_SimpleString) || !FIND(python, PyEval_SaveThread)) {
        report("", dlerror());
        return;
    }
    if (Py_IsInitialized()) {
        report("Python is already running in this process", "");
        return;
    }
    set_flag(python, "Py_IgnoreEnvironmentFlag");
    set_flag(python, "Py_UTF8Mode");
    Py_SetProgramName(Py_DecodeLocale(executable, NULL));
    Py_InitializeEx(0); /* Signals stay Godot's. */

    /* In hexadecimal, no character of the path can be read as code. */
    char folder[2 * PATH_SIZE] = "", script[2 * PATH_SIZE + 512];
    for (size_t i = 0; addon_folder[i]; i++)
        snprintf(folder + 2 * i, 3, "%02x", (unsigned char)addon_folder[i]);
    snprintf(script, sizeof script,
             "import os, sys\n"
             "failures = []\n"
             "sys.excepthook = lambda *failure: failures.append(failure)\n"
             "folder = os.fsdecode(bytes.fromhex('%s'))\n"
             "with open(folder + '/boot.py', 'rb') as file: exec(compile(file.read(), file.name, 'exec'))\n"
             "boot(folder, %" PRIuPTR ", %" PRIuPTR ", %" PRIuPTR ")\n",
             folder, (uintptr_t)find_in_godot, (uintptr_t)godot_library, (uintptr_t)initialization);
    if (PyRun_SimpleString(script) != 0)
        report("its files do not fit the Python package, or one is missing", "");
    /* The traceback comes after the advice. */
    PyRun_SimpleString(
        "sys.excepthook = sys.__excepthook__\nfor failure in failures: sys.excepthook(*failure)\n");
    PyEval_SaveThread();
}

static void do_nothing(void *userdata, GDExtensionInitializationLevel level) {
    (void)userdata, (void)level;
}

/* Succeeds even with no Python, so that our error, which says what to run, is the only one. */
__attribute__((visibility("default"))) GDExtensionBool
motion_match_start(GDExtensionInterfaceGetProcAddress get_proc_address, GDExtensionClassLibraryPtr library,
                   GDExtensionInitialization *initialization) {
    find_in_godot = get_proc_address;
    *initialization =
        (GDExtensionInitialization){GDEXTENSION_INITIALIZATION_SCENE, NULL, do_nothing, do_nothing};
    locate_addon();
    run_python(library, initialization);
    return true;
}
