/* Notifications, virtuals and dynamic properties, filtered so that Python hears only what it asked for. */
#include <string.h>

#include "bridge/engine.h"

enum { NAME_SIZE = 1024 };

gd_hooks gd_python;

static void notify(void *instance, int32_t what, GDExtensionBool reversed) {
    gd_instance *self = instance;
    const gd_class *type = self->type;
    if (type->notify)
        type->notify(self, what);
    for (int32_t i = 0; i < type->notification_count; i++)
        if (type->notifications[i] == what)
            gd_python.notification(self, what);
}

static void *find_virtual(void *userdata, const void *name, uint32_t hash) {
    const gd_class *type = userdata;
    for (int32_t i = 0; i < type->virtual_count; i++)
        if (type->virtuals[i].name.interned == ((const gd_name *)name)->interned)
            return type->virtuals[i].binding;
    return NULL;
}

static void call_virtual(void *instance, const void *name, void *binding, const void *const *arguments,
                         void *result) {
    gd_call_with_pointers(binding, instance, arguments, result);
}

static bool is_dynamic(const gd_instance *self, const gd_name *name, char text[NAME_SIZE]) {
    gd_name_text(name, text, NAME_SIZE);
    return strncmp(text, self->type->dynamic_prefix, strlen(self->type->dynamic_prefix)) == 0;
}

static GDExtensionBool set(void *self, const void *name, const void *value) {
    char text[NAME_SIZE];
    return is_dynamic(self, name, text) && gd_python.set(self, text, value);
}

static GDExtensionBool get(void *self, const void *name, void *value) {
    char text[NAME_SIZE];
    return is_dynamic(self, name, text) && gd_python.get(self, text, value);
}

static GDExtensionBool get_default(void *self, const void *name, void *value) {
    char text[NAME_SIZE];
    return is_dynamic(self, name, text) && gd_python.get_default(self, text, value);
}

static GDExtensionBool has_default(void *self, const void *name) {
    gd_variant value = {0};
    GDExtensionBool found = get_default(self, name, &value);
    gd_destroy_all(&value, 1);
    return found;
}

void gd_serve_class(GDExtensionClassCreationInfo5 *info, gd_class *type) {
    info->class_userdata = type;
    info->notification_func = notify;
    info->get_virtual_call_data_func = find_virtual;
    info->call_virtual_with_data_func = call_virtual;
    if (type->dynamic_prefix) {
        info->set_func = set;
        info->get_func = get;
        info->property_can_revert_func = has_default;
        info->property_get_revert_func = get_default;
    }
}
