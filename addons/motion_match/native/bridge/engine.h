/* Calling Godot from C. */
#ifndef GD_ENGINE_H
#define GD_ENGINE_H

#include <stddef.h>

#include "api/gd_bridge.h"
#include "bridge/generated.h"

typedef struct gd_method {
    const char *owner, *name;
    int64_t hash;
    _Atomic(const void *) bind;
} gd_method;

/* At the start of a line, declares `Owner_name` for gd_call. tools/engine_api.py finds its hash. */
#define GD_METHOD(owner, name)                                                                               \
    static gd_method owner##_##name = {#owner, #name, GD_HASH_##owner##_##name, NULL}

/* The arguments of a gd_call: a pointer to each, laid out as gd_function describes. */
#define GD_ARGS(...) ((const void *const[]){__VA_ARGS__})

const void *gd_find_method(gd_method *method);

/* Every argument must be given, defaults included. `result` must be constructed; zeroes will do for a
 * String or StringName. */
static inline void gd_call(gd_method *method, void *object, const void *const *arguments, void *result) {
    const void *bind = method->bind;
    gd.object_method_bind_ptrcall(bind ? bind : gd_find_method(method), object, arguments, result);
}

/* The object, or NULL if it has been freed. Keep ids between frames, never pointers. */
static inline void *gd_object(uint64_t id) {
    return id ? gd.object_get_instance_from_id(id) : NULL;
}

/* Sends Python a notification of the class's own, which `@notified` hears. They count down from -2, clear of
 * Godot's. For events: a steady frame should not need it. */
static inline void gd_wake(gd_instance *self, int32_t what) {
    gd_python.notification(self, what);
}

/* Runs the `changed` methods of the collection properties that a script has edited in place. */
static inline void gd_notice_edits(gd_instance *self) {
    for (int32_t i = 0; i < self->loan_count; i++) {
        if (!gd_equal(self->loans[i].lent, self->loans[i].seen)) {
            gd_wake(self, -1); /* Python takes in edits before any notification. */
            return;
        }
    }
}

/* Whether it may have changed since this was last asked. */
static inline bool gd_collection_changed(gd_collection *collection) {
    bool changed = collection->assigned || collection->lent;
    if (changed)
        collection->assigned = false;
    return changed;
}

/* NULL if the table lacks the name. */
static inline const gd_entry *gd_look_up(gd_table table, gd_name name) {
    for (int32_t i = 0; i < table.count; i++)
        if (table.entries[i].name.interned == name.interned)
            return &table.entries[i];
    return NULL;
}

/* Of a packed array. */
void gd_resize(GDExtensionVariantType type, void *array, int64_t size);

/* Carries out a gd_binding for a gd_instance, with arguments and result as in a ptrcall. */
void gd_call_with_pointers(void *binding, void *instance, const void *const *arguments, void *result);

void gd_emit(void *object, const gd_name *signal, const gd_variant *arguments, int32_t count);

void *gd_singleton(const char *name);

/* Logs an error in Godot. */
void gd_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

gd_name gd_name_new(const char *utf8);
gd_name gd_name_from_string(const void *string);
void gd_name_free(gd_name *name);
void gd_name_copy(gd_name *to, const gd_name *name); /* over one that is there, such as a result */

/* Assigns to a constructed String. */
void gd_name_to_string(void *string, const gd_name *name);

/* Writes the name as UTF-8, cut to fit, with a final zero. */
void gd_name_text(const gd_name *name, char *text, size_t size);

#endif
