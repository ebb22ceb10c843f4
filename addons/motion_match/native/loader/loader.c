/* The library that Godot opens. It finds a Python, starts it and hands over to boot.py.
 * It links no libpython, so one build serves every Python version. */
#include <inttypes.h>
#include <string.h>
#include <wchar.h>

#include "api/gd_interface.h"
#include "settings.h"

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED __attribute__((visibility("default")))
#endif

#define GAME_FOLDER "motion_match." PLATFORM

typedef struct place {
    char code[PATH_SIZE]; /* The folder of boot.py. */
    char home[PATH_SIZE]; /* The folder of the settings file. */
    const char *settings;
    const char *landmark; /* A file without which this Python would abort the process. */
    char advice[2 * PATH_SIZE];
} place;

static place found;
static GDExtensionInterfaceGetProcAddress find_in_godot;
static GDExtensionInitialization bridge; /* Python fills this in. */

static bool is_booting;
static int (*PyRun_SimpleString)(const char *);
static int (*PyGILState_Ensure)(void);
static void (*PyGILState_Release)(int);

static void report(const place *at, const char *fault, const char *detail) {
    gd_interface gd;
    char text[4 * PATH_SIZE];
    snprintf(text, sizeof text, "Motion Match cannot start: %s%s. %s.", fault, detail, at->advice);
    gd.print_error = (__typeof__(gd.print_error))find_in_godot("print_error");
    gd.print_error(text, "motion_match_start", "loader.c", __LINE__, true);
}

/* In a macOS bundle, this library is in Frameworks and the folder in Resources. */
static void locate_in_game(place *at, char folder[PATH_SIZE]) {
#ifdef __APPLE__
    go_up(folder);
    join(at->home, folder, "Resources/" GAME_FOLDER);
#else
    join(at->home, folder, GAME_FOLDER);
#endif
    strcpy(at->code, at->home);
    at->settings = PORTABLE_SETTINGS;
    at->landmark = "stdlib.zip";
    snprintf(at->advice, sizeof at->advice, "The game needs all of the folder \"%s\". Install the game again",
             at->home);
}

/* This library is two folders below the add-on's. What `install` set up comes before a bundled Python. */
static void locate_in_project(place *at, char folder[PATH_SIZE]) {
    go_up(folder), go_up(folder);
    strcpy(at->code, folder);
    join(at->home, folder, "platforms/" PLATFORM);
    if (!has_file(folder, "local.cfg") && has_file(at->home, PORTABLE_SETTINGS)) {
        at->settings = PORTABLE_SETTINGS;
        at->landmark = "stdlib.zip";
        strcpy(at->advice, "Unzip the add-on for " PLATFORM " again, then open the project again");
        return;
    }
    strcpy(at->home, folder);
    at->settings = "local.cfg";
    go_up(folder), go_up(folder);
    snprintf(at->advice, sizeof at->advice, "Run `motion-match install \"%s\"`, then open the project again",
             folder);
}

/* An export gives this library another name. */
static void locate(place *at) {
    char folder[PATH_SIZE];
    system_own_path(folder);
    const char *name = strrchr(folder, '/');
    bool in_project = name && strstr(name, "motion_match_loader");
    go_up(folder);
    (in_project ? locate_in_project : locate_in_game)(at, folder);
}

static void *open_python(const place *at, char executable[PATH_SIZE]) {
    char library[PATH_SIZE];
    void *python = NULL;
    if (!read_path(at->home, at->settings, "libpython", library) ||
        !read_path(at->home, at->settings, "python", executable))
        report(at, at->landmark ? "its Python is missing" : "it is not set up on this machine", "");
    else if (at->landmark && !(has_file(at->home, at->landmark) && has_file(at->home, "python._pth")))
        report(at, "a part of its Python is missing", "");
    else if (!at->landmark && !has_file(at->home, executable))
        report(at, "there is no longer a Python at ", executable);
    else if (!(python = system_open_library(library)))
        report(at, "Python's library does not load: ", system_error());
    return python;
}

static void set_flag(void *python, const char *name) {
    int *flag = system_symbol(python, name);
    if (flag)
        *flag = 1;
}

/* In hexadecimal, no character of a path can be read as code. */
static const char *hexadecimal(const char *path, char digits[2 * PATH_SIZE]) {
    digits[0] = '\0';
    for (size_t i = 0; path[i]; i++)
        snprintf(digits + 2 * i, 3, "%02x", (unsigned char)path[i]);
    return digits;
}

static bool run(const char *script) {
    int state = PyGILState_Ensure();
    bool ran = PyRun_SimpleString("import sys\n"
                                  "failures = []\n"
                                  "sys.excepthook = lambda *failure: failures.append(failure)\n") == 0 &&
               PyRun_SimpleString(script) == 0;
    if (!ran)
        report(&found, "its files do not fit together, or one is missing", "");
    /* The traceback comes after the advice. */
    PyRun_SimpleString(
        "sys.excepthook = sys.__excepthook__\nfor failure in failures: sys.excepthook(*failure)\n");
    PyGILState_Release(state);
    return ran;
}

/* Godot forks to probe graphics cards while Python imports on another thread. The child would inherit any
 * lock that the import held, or a library half opened, so the fork waits for the GIL. */
static int state_before_fork;

static void pause_imports(void) {
    if (is_booting)
        state_before_fork = PyGILState_Ensure();
}

static void resume_imports(void) {
    if (is_booting)
        PyGILState_Release(state_before_fork);
}

static void start_python(const place *at, void *godot_library) {
    char executable[PATH_SIZE];
    void *python = open_python(at, executable);
    if (!python)
        return;
    wchar_t *(*Py_DecodeLocale)(const char *, size_t *);
    void (*Py_SetProgramName)(const wchar_t *);
    void (*Py_InitializeEx)(int);
    int (*Py_IsInitialized)(void);
    void *(*PyEval_SaveThread)(void);
    if (!FIND(python, Py_DecodeLocale) || !FIND(python, Py_SetProgramName) ||
        !FIND(python, Py_InitializeEx) || !FIND(python, Py_IsInitialized) ||
        !FIND(python, PyRun_SimpleString) || !FIND(python, PyEval_SaveThread) ||
        !FIND(python, PyGILState_Ensure) || !FIND(python, PyGILState_Release)) {
        report(at, "", system_error());
        return;
    }
    if (Py_IsInitialized()) {
        report(at, "Python is already running in this process", "");
        return;
    }
    set_flag(python, "Py_IgnoreEnvironmentFlag");
    set_flag(python, "Py_UTF8Mode");
    /* Python finds its modules from this: by a pyvenv.cfg, a python._pth or its own layout. */
#ifdef _WIN32
    for (char *slash = executable; (slash = strchr(slash, '/'));)
        *slash = '\\'; /* With none of these, Python takes the name for a command to search for. */
#endif
    Py_SetProgramName(Py_DecodeLocale(executable, NULL));
    Py_InitializeEx(0); /* Signals stay Godot's. */
    PyEval_SaveThread();

    char code[2 * PATH_SIZE], home[2 * PATH_SIZE], script[4 * PATH_SIZE + 512];
    snprintf(script, sizeof script,
             "code, home = (bytes.fromhex(path).decode(errors='surrogateescape') for path in ('%s', '%s'))\n"
             "with open(code + '/boot.py', 'rb') as file: exec(compile(file.read(), file.name, 'exec'))\n"
             "finish = boot(code, home + '/%s', %" PRIuPTR ", %" PRIuPTR ", %" PRIuPTR ")\n",
             hexadecimal(at->code, code), hexadecimal(at->home, home), at->settings, (uintptr_t)find_in_godot,
             (uintptr_t)godot_library, (uintptr_t)&bridge);
    is_booting = run(script);
    system_around_forks(pause_imports, resume_imports);
}

static void initialize(void *userdata, GDExtensionInitializationLevel level) {
    if (is_booting && level == GDEXTENSION_INITIALIZATION_SCENE) {
        is_booting = false;
        run("finish()");
    }
    if (bridge.initialize)
        bridge.initialize(userdata, level);
}

static void deinitialize(void *userdata, GDExtensionInitializationLevel level) {
    if (bridge.deinitialize)
        bridge.deinitialize(userdata, level);
}

/* There a Variant and every vector are larger, so our first call would overwrite memory. */
static bool is_double_precision(void) {
    gd_interface gd;
    GDExtensionGodotVersion2 version = {.string = ""};
    gd.get_godot_version2 = (__typeof__(gd.get_godot_version2))find_in_godot("get_godot_version2");
    if (gd.get_godot_version2)
        gd.get_godot_version2(&version);
    return strstr(version.string, ".double.") != NULL;
}

/* Succeeds even with no Python, so that our error, which says what to do, is the only one. */
EXPORTED GDExtensionBool motion_match_start(GDExtensionInterfaceGetProcAddress get_proc_address,
                                            GDExtensionClassLibraryPtr library,
                                            GDExtensionInitialization *initialization) {
    find_in_godot = get_proc_address;
    *initialization =
        (GDExtensionInitialization){GDEXTENSION_INITIALIZATION_SCENE, NULL, initialize, deinitialize};
    if (is_double_precision()) {
        strcpy(found.advice,
               "Use an editor and export templates of single precision, as the official ones are");
        report(&found, "this Godot was built with precision=double", "");
        return true;
    }
    locate(&found);
    start_python(&found, library);
    return true;
}
