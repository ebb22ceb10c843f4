/* The library that Godot opens in a browser. Python is linked into it, and its modules are in the game's
 * pack, as motion_match.godot.shipping.web.modules writes them. */
#include <Python.h>
#include <emscripten.h>
#include <marshal.h>

#include "bridge/engine.h"

#define MODULES "res://addons/motion_match/web_modules.bin"

GD_METHOD(FileAccess, get_file_as_bytes);

PyObject *PyInit__cffi_backend(void), *PyInit__core(void);

static GDExtensionInterfaceGetProcAddress find_in_godot;
static void *godot_library;
static GDExtensionInitialization bridge; /* Python fills this in. */

static bool succeeded(PyStatus status) {
    if (PyStatus_Exception(status))
        gd_error("Motion Match cannot start: Python says: %s.", status.err_msg ? status.err_msg : "exit");
    return !PyStatus_Exception(status);
}

/* As far as Python gets with only the modules that are built into it. */
static bool start_core(void) {
    PyPreConfig early;
    PyPreConfig_InitIsolatedConfig(&early);
    early.utf8_mode = 1;
    if (!succeeded(Py_PreInitialize(&early)))
        return false;
    PyImport_AppendInittab("_cffi_backend", PyInit__cffi_backend);
    PyImport_AppendInittab("motion_match._native._core", PyInit__core);
    PyConfig config;
    PyConfig_InitIsolatedConfig(&config);
    config._init_main = config.site_import = config.write_bytecode = 0;
    config.module_search_paths_set = 1;
    PyConfig_SetString(&config, &config.home, L"/");
    bool started = succeeded(Py_InitializeFromConfig(&config));
    PyConfig_Clear(&config);
    return started;
}

static PyObject *read_modules(void) {
    const GDExtensionVariantType type = GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY;
    gd_variant path, file;
    gd_wrap_text(&path, GDEXTENSION_VARIANT_TYPE_STRING, MODULES, sizeof MODULES - 1);
    gd_convert(&file, type, NULL);
    void *bytes = gd_contents(&file);
    gd_call(&FileAccess_get_file_as_bytes, NULL, GD_ARGS(gd_contents(&path)), bytes);
    Py_ssize_t size = (Py_ssize_t)gd_size(type, bytes);
    const void *data = size ? gd.packed_byte_array_operator_index_const(bytes, 0) : NULL;
    PyObject *contents = data ? PyMarshal_ReadObjectFromString(data, size) : NULL;
    gd.variant_destroy(&path);
    gd.variant_destroy(&file);
    return contents;
}

static bool is_kept(PyObject *result) {
    Py_XDECREF(result);
    return result != NULL;
}

static void boot(PyObject *contents) {
    const char *build, *source;
    PyObject *modules, *names = PyDict_New();
    if (!contents || !PyArg_ParseTuple(contents, "syO", &build, &source, &modules) || strcmp(build, BUILD)) {
        gd_error("Motion Match cannot start: the game's .pck and its motion_match .wasm are not from one "
                 "export. Upload every file of the export, and clear the browser's cache.");
    } else if (is_kept(PyRun_String(source, Py_file_input, names, names)) &&
               is_kept(PyObject_CallOneArg(PyDict_GetItemString(names, "serve"), modules)) &&
               succeeded(_Py_InitializeMain())) {
        is_kept(PyObject_CallFunction(PyDict_GetItemString(names, "start"), "kkk", (uintptr_t)find_in_godot,
                                      (uintptr_t)godot_library, (uintptr_t)&bridge));
    }
    Py_DECREF(names);
}

static void start_python(void) {
    if (gd_load(find_in_godot)) {
        fputs("Motion Match cannot start: it needs the export template of Godot 4.6 or later.\n", stderr);
    } else if (start_core()) {
        PyObject *contents = read_modules();
        boot(contents);
        if (PyErr_Occurred())
            PyErr_Print();
        Py_XDECREF(contents);
        PyEval_SaveThread();
    }
}

static void initialize(void *userdata, GDExtensionInitializationLevel level) {
    if (level == GDEXTENSION_INITIALIZATION_SCENE && !Py_IsInitialized())
        start_python();
    if (bridge.initialize)
        bridge.initialize(userdata, level);
}

static void deinitialize(void *userdata, GDExtensionInitializationLevel level) {
    if (bridge.deinitialize)
        bridge.deinitialize(userdata, level);
}

EMSCRIPTEN_KEEPALIVE GDExtensionBool motion_match_start(GDExtensionInterfaceGetProcAddress get_proc_address,
                                                        GDExtensionClassLibraryPtr library,
                                                        GDExtensionInitialization *initialization) {
    find_in_godot = get_proc_address;
    godot_library = library;
    *initialization =
        (GDExtensionInitialization){GDEXTENSION_INITIALIZATION_SCENE, NULL, initialize, deinitialize};
    return true;
}
