/* Classes defined in Python, as Godot sees them. Every call from the engine arrives here first, and reaches
 * Python only if the class has asked for it. */
#ifndef GD_BRIDGE_H
#define GD_BRIDGE_H

#include <stdbool.h>
#include <stdint.h>

#include "gd_interface.h"

#define GD_MAX_ARGUMENTS 12

typedef struct gd_variant {
    uint64_t opaque[3];
} gd_variant;

/* A StringName. They are interned, so two are equal if their pointers are. */
typedef struct gd_name {
    void *interned;
} gd_name;

/* Numbers by name. Python's `name_table` makes one. */
typedef struct gd_entry {
    gd_name name;
    uint64_t value;
} gd_entry;

typedef struct gd_table {
    const gd_entry *entries;
    int32_t count;
} gd_table;

/* The field of a collection property that lives in C. Once it is lent, a script may change it at any time. */
typedef struct gd_collection {
    gd_variant value;
    bool assigned, lent;
} gd_collection;

/* A collection of Python's that a script may hold and change, and what was in it when Python last looked. */
typedef struct gd_loan {
    const gd_variant *lent, *seen;
} gd_loan;

typedef struct gd_instance {
    void *object; /* the engine's side */
    void *state;  /* the class's `native_state` struct, zeroed at first; NULL if it has none */
    const struct gd_class *type;
    const gd_loan *loans;
    int32_t loan_count;
} gd_instance;

/* A method written in C. Arguments and the result are as in a ptrcall: a float is a double, an int or enum
 * an int64_t, a bool a uint8_t, an object a pointer. The result is already constructed. */
typedef void (*gd_function)(gd_instance *self, const void *const *arguments, void *result);

typedef enum gd_access { GD_NO_FIELD, GD_READ_FIELD, GD_WRITE_FIELD } gd_access;

/* How one method is carried out: by a function or a field of the state, then by Python, each if given. */
typedef struct gd_binding {
    gd_function function;
    gd_access access;
    int32_t field_offset, field_size;
    int32_t python; /* the key of the Python function, or -1 */
    const char *label;
    bool returns;
    GDExtensionVariantType result_type, argument_types[GD_MAX_ARGUMENTS]; /* NIL is any Variant */
    int32_t argument_count, default_count;
    const gd_variant *defaults;
} gd_binding;

typedef struct gd_virtual {
    gd_name name;
    gd_binding *binding;
} gd_virtual;

typedef struct gd_class {
    void (*notify)(gd_instance *self, int32_t what); /* hears every notification; may be NULL */
    const int32_t *notifications;                    /* those that Python hears */
    const gd_virtual *virtuals;
    int32_t notification_count, virtual_count;
    const char *dynamic_prefix; /* properties whose names start with this are asked of Python */
} gd_class;

typedef struct gd_hooks {
    void (*call)(gd_instance *self, int32_t key, const gd_variant *const *arguments, gd_variant *result);
    void (*notification)(gd_instance *self, int32_t what);
    bool (*set)(gd_instance *self, const char *name, const gd_variant *value);
    bool (*get)(gd_instance *self, const char *name, gd_variant *value);
    bool (*get_default)(gd_instance *self, const char *name, gd_variant *value);
} gd_hooks;

extern gd_interface gd;
extern gd_hooks gd_python;

/* Fills `gd`. Returns the name of a function that this Godot lacks, or NULL. */
const char *gd_load(GDExtensionInterfaceGetProcAddress get_proc_address);

/* Fill in the callbacks that serve a class and a method. */
void gd_serve_class(GDExtensionClassCreationInfo5 *info, gd_class *type);
void gd_serve_method(GDExtensionClassMethodInfo *info, gd_binding *binding);

/* Variants. Those written to must hold nothing that needs destroying. */
GDExtensionVariantType gd_type_of(const gd_variant *variant);
void *gd_contents(const gd_variant *variant); /* the value inside, laid out as in a ptrcall */
void gd_wrap(gd_variant *variant, GDExtensionVariantType type, const void *value);
void gd_wrap_text(gd_variant *variant, GDExtensionVariantType type, const char *utf8, int64_t size);
bool gd_convert(gd_variant *variant, GDExtensionVariantType type, const gd_variant *from);
int64_t gd_unwrap_text(const gd_variant *variant, char *utf8,
                       int64_t size);                                 /* returns the size that it needs */
int64_t gd_size(GDExtensionVariantType type, const void *collection); /* laid out as in a ptrcall */
bool gd_equal(const gd_variant *a, const gd_variant *b);
void gd_destroy_all(gd_variant *variants, int32_t count);

/* Calls the method that the first argument names. It takes no reference, so it is safe on a RefCounted
 * that is being made or freed. */
GDExtensionCallError gd_call_by_name(void *object, const gd_variant *arguments, int32_t count,
                                     gd_variant *result);

#endif
