#include "scene/tick_list.h"

#include <stdlib.h>

GD_METHOD(Node, can_process);
GD_METHOD(Node, is_inside_tree);

static bool grow(tick_list *list) {
    size_t capacity = 2 * (size_t)list->capacity + 64;
    tick_entry *entries = realloc(list->entries, capacity * sizeof *entries);
    void *scratch = realloc(list->scratch, capacity * list->scratch_size + 1);
    list->entries = entries ? entries : list->entries;
    list->scratch = scratch ? scratch : list->scratch;
    if (entries && scratch)
        list->capacity = (int32_t)capacity;
    else
        gd_error("Out of memory. A node will not play.");
    return entries && scratch;
}

void tick_list_add(tick_list *list, gd_instance *self) {
    ticked *node = self->state;
    if (node->slot || scene_in_editor() || (list->count == list->capacity && !grow(list)))
        return;
    list->entries[list->count++] = (tick_entry){.node = node};
    node->slot = list->count;
}

void tick_list_notify(tick_list *list, gd_instance *self, int32_t what) {
    ticked *node = self->state;
    node->instance = self;
    if (tick_list_heeds(what))
        node->can_process = what != EXIT_TREE && gd_get_bool(&Node_is_inside_tree, self->object) &&
                            gd_get_bool(&Node_can_process, self->object);
    if (what == EXIT_TREE && node->slot) {
        list->entries[node->slot - 1] = (tick_entry){.quiet = INFINITY};
        list->has_gaps = true;
        node->slot = 0;
    }
}

void tick_list_close_gaps(tick_list *list) {
    if (!list->has_gaps)
        return;
    int32_t kept = 0;
    for (int32_t i = 0; i < list->count; i++) {
        ticked *node = list->entries[i].node;
        if (node)
            list->entries[kept++] = list->entries[i];
        if (node && kept != i + 1)
            node->slot = kept;
    }
    list->count = kept;
    list->has_gaps = false;
}
