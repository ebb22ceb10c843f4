/* A cel node's drivers, as a script sets and reads them. Whatever is unusual goes to Python. */
#include <math.h>

#include "cels/cels.h"

enum { NAME_SIZE = 128 };

static int32_t find_driver(const cel_node *node, const gd_name *name) {
    for (int32_t i = 0; node->state && i < 2 * node->names->driver_count; i++) {
        if (node->names->driver_keys[i].interned == name->interned)
            return i % node->names->driver_count;
    }
    return -1;
}

static bool set_named(cel_node *node, int32_t driver, const gd_variant *text) {
    const cel_branches *branches = &node->names->branches[driver];
    gd_variant name;
    if (!gd_convert(&name, GDEXTENSION_VARIANT_TYPE_STRING_NAME, text))
        return false;
    const void *key = ((const gd_name *)gd_contents(&name))->interned;
    int32_t at = 0;
    while (at < branches->count && branches->keys[at].interned != key)
        at++;
    gd_destroy_all(&name, 1);
    if (at < branches->count)
        mm_cel_set_named(node->state, driver, branches->values[at]);
    return at < branches->count;
}

/* Returns how many numbers the value has: 1, 2 for a direction, or 0. */
static int32_t read_numbers(const gd_variant *value, double *numbers) {
    GDExtensionVariantType type = gd_type_of(value);
    switch (type) {
    case GDEXTENSION_VARIANT_TYPE_BOOL:
        numbers[0] = *(const bool *)gd_contents(value);
        return 1;
    case GDEXTENSION_VARIANT_TYPE_INT:
        numbers[0] = (double)*(const int64_t *)gd_contents(value);
        return 1;
    case GDEXTENSION_VARIANT_TYPE_FLOAT:
        numbers[0] = *(const double *)gd_contents(value);
        return 1;
    case GDEXTENSION_VARIANT_TYPE_VECTOR2:
    case GDEXTENSION_VARIANT_TYPE_VECTOR3: {
        const float *parts = gd_contents(value);
        numbers[0] = (double)parts[0];
        numbers[1] = (double)parts[type == GDEXTENSION_VARIANT_TYPE_VECTOR3 ? 2 : 1];
        return 2;
    }
    case GDEXTENSION_VARIANT_TYPE_VECTOR2I:
        numbers[0] = ((const int32_t *)gd_contents(value))[0];
        numbers[1] = ((const int32_t *)gd_contents(value))[1];
        return 2;
    default:
        return 0;
    }
}

static bool set(cel_node *node, int32_t driver, const gd_variant *value, const double *numbers,
                int32_t count) {
    if (count == 1)
        return mm_cel_set(node->state, driver, numbers[0]);
    if (count == 2)
        return node->names->branches[driver].is_direction &&
               mm_cel_set_vector(node->state, driver, numbers[0], numbers[1]);
    GDExtensionVariantType type = gd_type_of(value);
    return (type == GDEXTENSION_VARIANT_TYPE_STRING || type == GDEXTENSION_VARIANT_TYPE_STRING_NAME) &&
           set_named(node, driver, value);
}

void cel_node_set_driver(gd_instance *self, const void *const *arguments, void *result) {
    (void)result;
    cel_node *node = self->state;
    double numbers[2] = {0, 0};
    int32_t count = read_numbers(arguments[1], numbers), driver = find_driver(node, arguments[0]);
    if (!isfinite(numbers[0]) || !isfinite(numbers[1])) {
        char name[NAME_SIZE];
        gd_name_text(arguments[0], name, sizeof name);
        gd_error("CelGraphNode: driver \"%s\" was given NaN or infinity, which is ignored. Check how it is "
                 "computed.",
                 name);
    } else if (driver < 0 || !set(node, driver, arguments[1], numbers, count)) {
        node->other_name = arguments[0];
        node->other_given = arguments[1];
        gd_wake(self, CEL_SET_OTHER);
    } else if (node->state->changed && node->state->graph->responsive) {
        cel_clock_settle(node);
    }
}

void cel_node_get_driver(gd_instance *self, const void *const *arguments, void *result) {
    cel_node *node = self->state;
    int32_t driver = find_driver(node, arguments[0]);
    if (driver < 0) {
        node->other_name = arguments[0];
        gd_wake(self, CEL_GET_OTHER);
    }
    *(double *)result = driver < 0 ? node->other_value : node->state->drivers[driver].value;
}

void cel_node_get_branch(gd_instance *self, const void *const *arguments, void *result) {
    const cel_node *node = self->state;
    int32_t driver = find_driver(node, arguments[0]);
    const gd_variant *labels = driver < 0 ? NULL : node->names->branches[driver].labels;
    if (labels)
        cel_give_string(&labels[mm_cel_branch(node->state, driver)], result);
}
