#ifndef ADDON_CELS_H
#define ADDON_CELS_H

#include "api/cel_node.h"
#include "scene/tick_list.h"

/* Makes the one next change that the sprite needs to show this, and returns whether there was one. A change
 * runs the game's signal handlers, so the caller checks that all is still there before it asks again. */
bool cel_sprite_approach(cel_sprite *sprite, int32_t cel, bool flip);

/* Shows what the state has just decided, emits the signals, and does the same for each step that it missed.
 * The game's handlers may free the node. */
void cel_node_publish(cel_node *node);

/* Assigns to a constructed String. */
static inline void cel_give_string(const gd_variant *text, void *result) {
    gd.variant_get_ptr_destructor(GDEXTENSION_VARIANT_TYPE_STRING)(result);
    gd.get_variant_to_type_constructor(GDEXTENSION_VARIANT_TYPE_STRING)(result, (void *)text);
}

extern tick_list cel_nodes;

static inline bool cel_node_is_playing(const cel_node *node) {
    return node->state && node->active && node->tick.can_process && node->speed_scale > 0;
}

/* The ticker calls this. */
void cel_nodes_tick(double dt);

#endif
