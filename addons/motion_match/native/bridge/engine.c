#include "bridge/engine.h"

#include <stdarg.h>
#include <stdio.h>

GD_METHOD(Object, call);
GD_METHOD(Object, emit_signal);

gd_interface gd;

static GDExtensionVariantFromTypeConstructorFunc wrappers[GDEXTENSION_VARIANT_TYPE_VARIANT_MAX];
static GDExtensionVariantGetInternalPtrFunc openers[GDEXTENSION_VARIANT_TYPE_VARIANT_MAX];
static GDExtensionPtrDestructor destroy_string, destroy_name;

const char *gd_load(GDExtensionInterfaceGetProcAddress get_proc_address) {
#define LOAD(name)                                                                                           \
    if (!(gd.name = (__typeof__(gd.name))get_proc_address(#name)))                                           \
        return #name;
    GD_EACH_FUNCTION(LOAD)
    for (int type = GDEXTENSION_VARIANT_TYPE_BOOL; type < GDEXTENSION_VARIANT_TYPE_VARIANT_MAX; type++) {
        wrappers[type] = gd.get_variant_from_type_constructor(type);
        openers[type] = gd.variant_get_ptr_internal_getter(type);
    }
    destroy_string = gd.variant_get_ptr_destructor(GDEXTENSION_VARIANT_TYPE_STRING);
    destroy_name = gd.variant_get_ptr_destructor(GDEXTENSION_VARIANT_TYPE_STRING_NAME);
    return NULL;
}

const void *gd_find_method(gd_method *method) {
    gd_name owner = gd_name_new(method->owner), name = gd_name_new(method->name);
    method->bind = gd.classdb_get_method_bind(&owner, &name, method->hash);
    gd_name_free(&owner);
    gd_name_free(&name);
    return method->bind;
}

void gd_emit(void *object, const gd_name *signal, const gd_variant *arguments, int32_t count) {
    gd_variant own[2]; /* the name, and the result */
    gd_wrap(&own[0], GDEXTENSION_VARIANT_TYPE_STRING_NAME, signal);
    const void *pointers[1 + GD_MAX_ARGUMENTS] = {&own[0]};
    for (int32_t i = 0; i < count; i++)
        pointers[1 + i] = &arguments[i];
    GDExtensionCallError error;
    const void *bind =
        Object_emit_signal.bind ? Object_emit_signal.bind : gd_find_method(&Object_emit_signal);
    gd.object_method_bind_call(bind, object, pointers, 1 + count, &own[1], &error);
    gd_destroy_all(own, 2);
}

void *gd_singleton(const char *text) {
    gd_name name = gd_name_new(text);
    void *object = gd.global_get_singleton(&name);
    gd_name_free(&name);
    return object;
}

void gd_error(const char *format, ...) {
    char text[1024];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    gd.print_error(text, "Motion Match", "addons/motion_match/native", 0, false);
}

gd_name gd_name_new(const char *utf8) {
    gd_name name;
    gd.string_name_new_with_utf8_chars(&name, utf8);
    return name;
}

gd_name gd_name_from_string(const void *string) {
    gd_name name;
    gd.variant_get_ptr_constructor(GDEXTENSION_VARIANT_TYPE_STRING_NAME, 2)(&name, GD_ARGS(string));
    return name;
}

void gd_name_free(gd_name *name) {
    destroy_name(name);
    name->interned = NULL;
}

void gd_name_to_string(void *string, const gd_name *name) {
    destroy_string(string);
    gd.variant_get_ptr_constructor(GDEXTENSION_VARIANT_TYPE_STRING, 2)(string, GD_ARGS(name));
}

void gd_name_copy(gd_name *to, const gd_name *name) {
    gd_name_free(to);
    gd.variant_get_ptr_constructor(GDEXTENSION_VARIANT_TYPE_STRING_NAME, 1)(to, GD_ARGS(name));
}

void gd_name_text(const gd_name *name, char *text, size_t size) {
    void *string = NULL;
    gd_name_to_string(&string, name);
    size_t length = (size_t)gd.string_to_utf8_chars(&string, text, (int64_t)size - 1);
    text[length < size ? length : size - 1] = '\0';
    destroy_string(&string);
}

GDExtensionVariantType gd_type_of(const gd_variant *variant) {
    return gd.variant_get_type(variant);
}

void *gd_contents(const gd_variant *variant) {
    GDExtensionVariantType type = gd_type_of(variant);
    return type == GDEXTENSION_VARIANT_TYPE_NIL ? NULL : openers[type]((void *)variant);
}

void gd_wrap(gd_variant *variant, GDExtensionVariantType type, const void *value) {
    if (type == GDEXTENSION_VARIANT_TYPE_NIL)
        gd.variant_new_copy(variant, value);
    else
        wrappers[type](variant, (void *)value);
}

void gd_wrap_text(gd_variant *variant, GDExtensionVariantType type, const char *utf8, int64_t size) {
    void *string;
    gd.string_new_with_utf8_chars_and_len2(&string, utf8, size);
    gd_variant text;
    gd_wrap(&text, GDEXTENSION_VARIANT_TYPE_STRING, &string);
    gd_convert(variant, type, &text);
    gd.variant_destroy(&text);
    destroy_string(&string);
}

int64_t gd_unwrap_text(const gd_variant *variant, char *utf8, int64_t size) {
    gd_variant text;
    gd_convert(&text, GDEXTENSION_VARIANT_TYPE_STRING, variant);
    int64_t needed = gd.string_to_utf8_chars(gd_contents(&text), utf8, size);
    gd.variant_destroy(&text);
    return needed;
}

bool gd_convert(gd_variant *variant, GDExtensionVariantType type, const gd_variant *from) {
    GDExtensionCallError error = {0};
    *variant = (gd_variant){0};
    gd.variant_construct(type, variant, GD_ARGS(from), from ? 1 : 0, &error);
    return error.error == GDEXTENSION_CALL_OK;
}

/* The hashes of these methods' signatures, which collections share. */
static const GDExtensionInt SIZE_HASH = 3173160232, RESIZE_HASH = 848867239;

static GDExtensionPtrBuiltInMethod find_builtin(GDExtensionVariantType type, const char *method,
                                                GDExtensionInt hash) {
    gd_name name = gd_name_new(method);
    GDExtensionPtrBuiltInMethod found = gd.variant_get_ptr_builtin_method(type, &name, hash);
    gd_name_free(&name);
    return found;
}

int64_t gd_size(GDExtensionVariantType type, const void *collection) {
    static _Atomic(GDExtensionPtrBuiltInMethod) methods[GDEXTENSION_VARIANT_TYPE_VARIANT_MAX];
    if (!methods[type])
        methods[type] = find_builtin(type, "size", SIZE_HASH);
    GDExtensionPtrBuiltInMethod method = methods[type];
    int64_t size = 0;
    method((void *)collection, NULL, &size, 0);
    return size;
}

void gd_resize(GDExtensionVariantType type, void *array, int64_t size) {
    int64_t error;
    find_builtin(type, "resize", RESIZE_HASH)(array, GD_ARGS(&size), &error, 1);
}

bool gd_equal(const gd_variant *a, const gd_variant *b) {
    return gd.variant_hash_compare(a, b);
}

void gd_destroy_all(gd_variant *variants, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        gd.variant_destroy(&variants[i]);
        variants[i] = (gd_variant){0};
    }
}

GDExtensionCallError gd_call_by_name(void *object, const gd_variant *arguments, int32_t count,
                                     gd_variant *result) {
    const void *pointers[2 * GD_MAX_ARGUMENTS];
    GDExtensionCallError error = {0};
    if (count > 2 * GD_MAX_ARGUMENTS)
        return (GDExtensionCallError){GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS, 0, 0};
    for (int32_t i = 0; i < count; i++)
        pointers[i] = &arguments[i];
    const void *bind = Object_call.bind ? Object_call.bind : gd_find_method(&Object_call);
    gd.object_method_bind_call(bind, object, pointers, count, result, &error);
    return error;
}
