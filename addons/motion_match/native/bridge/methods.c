/* Godot calls a method with Variants or with typed pointers. C methods take pointers, and Python ones take
 * Variants; this file turns each into the other. */
#include <math.h>
#include <string.h>

#include "bridge/engine.h"

enum {
    ANY = GDEXTENSION_VARIANT_TYPE_NIL,
    INT = GDEXTENSION_VARIANT_TYPE_INT,
    FLOAT = GDEXTENSION_VARIANT_TYPE_FLOAT,
    VECTOR2 = GDEXTENSION_VARIANT_TYPE_VECTOR2,
    VECTOR3 = GDEXTENSION_VARIANT_TYPE_VECTOR3,
    OBJECT = GDEXTENSION_VARIANT_TYPE_OBJECT,
    FIRST_COLLECTION = GDEXTENSION_VARIANT_TYPE_DICTIONARY,
};

/* If Python has failed, `value` is nil, and a typed caller must still get its type. */
static void default_if_nil(int type, gd_variant *value) {
    if (type != ANY && (int)gd_type_of(value) == ANY)
        gd_convert(value, type, NULL);
}

static void store_result(int type, gd_variant *value, void *result) {
    default_if_nil(type, value);
    if (type == ANY) {
        gd.variant_destroy(result);
        gd.variant_new_copy(result, value);
    } else if ((int)gd_type_of(value) != type) {
        return;
    } else if (type == OBJECT) {
        void *object = *(void **)gd_contents(value);
        if (gd.variant_get_object_instance_id(value) >> 63) /* The top bit marks a RefCounted. */
            gd.ref_set_object(result, object);
        else
            *(void **)result = object;
    } else {
        GDExtensionPtrDestructor destroy = gd.variant_get_ptr_destructor(type);
        if (destroy)
            destroy(result);
        gd.get_variant_to_type_constructor(type)(result, value);
    }
}

static gd_variant *lend(gd_collection *collection) {
    collection->lent = true;
    return &collection->value;
}

static void assign(gd_collection *collection, int type, const void *value) {
    gd_variant earlier = collection->value;
    *collection = (gd_collection){.assigned = true};
    gd_wrap(&collection->value, type, value);
    gd.variant_destroy(&earlier);
}

static void read_field(const gd_binding *binding, void *field, void *result) {
    int type = binding->result_type;
    if (type >= FIRST_COLLECTION)
        store_result(type, lend(field), result);
    else if (type == FLOAT && binding->field_size == 4)
        *(double *)result = (double)*(const float *)field;
    else if (type == INT && binding->field_size == 4)
        *(int64_t *)result = *(const int32_t *)field;
    else
        memcpy(result, field, (size_t)binding->field_size);
}

static bool is_finite(int type, const void *value) {
    const float *v = value;
    if (type == FLOAT)
        return isfinite((float)*(const double *)value);
    if (type == VECTOR2 || type == VECTOR3)
        return isfinite(v[0]) && isfinite(v[1]) && (type == VECTOR2 || isfinite(v[2]));
    return true;
}

static void write_field(const gd_binding *binding, void *field, const void *value) {
    int type = binding->argument_types[0];
    if (!is_finite(type, value))
        gd_error("%s: the value is NaN or infinite, and is ignored. Check how it is computed.",
                 binding->label);
    else if (type >= FIRST_COLLECTION)
        assign(field, type, value);
    else if (type == FLOAT && binding->field_size == 4)
        *(float *)field = (float)*(const double *)value;
    else if (type == INT && binding->field_size == 4)
        *(int32_t *)field = (int32_t)*(const int64_t *)value;
    else
        memcpy(field, value, (size_t)binding->field_size);
}

static bool has_c(const gd_binding *binding) {
    return binding->function || binding->access != GD_NO_FIELD;
}

static void run_c(const gd_binding *binding, gd_instance *self, const void *const *arguments, void *result) {
    if (binding->function)
        binding->function(self, arguments, result);
    else if (binding->access == GD_READ_FIELD)
        read_field(binding, (char *)self->state + binding->field_offset, result);
    else
        write_field(binding, (char *)self->state + binding->field_offset, arguments[0]);
}

void gd_call_with_pointers(void *userdata, void *instance, const void *const *arguments, void *result) {
    const gd_binding *binding = userdata;
    if (has_c(binding))
        run_c(binding, instance, arguments, result);
    if (binding->python < 0)
        return;
    gd_variant values[GD_MAX_ARGUMENTS], value = {0};
    const gd_variant *pointers[GD_MAX_ARGUMENTS];
    for (int32_t i = 0; i < binding->argument_count; i++) {
        static const void *const no_object = NULL;
        gd_wrap(&values[i], binding->argument_types[i], arguments[i] ? arguments[i] : &no_object);
        pointers[i] = &values[i];
    }
    gd_python.call(instance, binding->python, pointers, &value);
    if (binding->returns)
        store_result(binding->result_type, &value, result);
    gd_destroy_all(values, binding->argument_count);
    gd_destroy_all(&value, 1);
}

static void run_with_variants(const gd_binding *binding, gd_instance *self, const gd_variant *const *values,
                              gd_variant *result) {
    /* Only through its Variant is a packed array shared, and not copied. */
    if (binding->access == GD_READ_FIELD && (int)binding->result_type >= FIRST_COLLECTION) {
        gd.variant_new_copy(result, lend((void *)((char *)self->state + binding->field_offset)));
    } else if (has_c(binding)) {
        const void *pointers[GD_MAX_ARGUMENTS];
        for (int32_t i = 0; i < binding->argument_count; i++)
            pointers[i] = (int)binding->argument_types[i] == ANY ? values[i] : gd_contents(values[i]);
        bool typed = (int)binding->result_type != ANY;
        if (typed)
            gd_convert(result, binding->result_type, NULL);
        run_c(binding, self, pointers, typed ? gd_contents(result) : result);
    }
    if (binding->python >= 0)
        gd_python.call(self, binding->python, values, result);
    default_if_nil(binding->result_type, result);
}

static void call_with_variants(void *userdata, void *instance, const void *const *arguments, int64_t count,
                               void *result, GDExtensionCallError *error) {
    const gd_binding *binding = userdata;
    int32_t required = binding->argument_count - binding->default_count;
    *error = (GDExtensionCallError){0};
    if (count > binding->argument_count)
        *error =
            (GDExtensionCallError){GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS, 0, binding->argument_count};
    if (count < required)
        *error = (GDExtensionCallError){GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS, 0, required};

    gd_variant converted[GD_MAX_ARGUMENTS];
    const gd_variant *values[GD_MAX_ARGUMENTS];
    int32_t converted_count = 0;
    for (int32_t i = 0; i < binding->argument_count && !error->error; i++) {
        values[i] = i < count ? arguments[i] : &binding->defaults[i - required];
        int wanted = binding->argument_types[i], given = gd_type_of(values[i]);
        if (wanted == ANY || wanted == given)
            continue;
        if (gd.variant_can_convert_strict(given, wanted) &&
            gd_convert(&converted[converted_count], wanted, values[i]))
            values[i] = &converted[converted_count++];
        else
            *error = (GDExtensionCallError){GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT, i, wanted};
    }
    if (!error->error)
        run_with_variants(binding, instance, values, result);
    gd_destroy_all(converted, converted_count);
}

void gd_serve_method(GDExtensionClassMethodInfo *info, gd_binding *binding) {
    info->method_userdata = binding;
    info->call_func = call_with_variants;
    info->ptrcall_func = gd_call_with_pointers;
}
