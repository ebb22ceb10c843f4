#include <math.h>
#include <stdlib.h>

#include "cels/cels.h"

enum { USUAL_WRITES = 32, MAX_SPEED_SCALE = 1000000 };

GD_METHOD(Object, emit_signal);
GD_METHOD(Object, has_connections);

/* Any call that reaches the game's code may free the node or give it another graph. */
typedef struct watch {
    cel_node *node;
    uint64_t id;
    uint32_t version, deaths;
} watch;

/* How many nodes have been freed. While it stands still, there is no need to ask the engine. */
static _Atomic uint32_t deaths;

static watch watching(cel_node *node) {
    return (watch){node, node->id, node->version, deaths};
}

static bool is_intact(watch w) {
    return (w.deaths == deaths || gd_object(w.id)) && w.node->version == w.version;
}

static bool is_heard(const cel_node *node, const gd_variant *signal) {
    bool heard = false;
    gd_call(&Object_has_connections, node->object, GD_ARGS(gd_contents(signal)), &heard);
    return heard;
}

/* The first argument is the signal's name. */
static bool emit(watch w, const void *const *arguments, int64_t count) {
    const void *bind =
        Object_emit_signal.bind ? Object_emit_signal.bind : gd_find_method(&Object_emit_signal);
    gd_variant result = {0};
    GDExtensionCallError error;
    gd.object_method_bind_call(bind, w.node->object, arguments, count, &result, &error);
    return is_intact(w);
}

static bool show(watch w) {
    cel_node *node = w.node;
    const mm_cel_state *state = node->state;
    if (!node->bound) {
        node->bound = true;
        gd_wake(node->tick.instance, CEL_BIND_SPRITE);
        if (!is_intact(w))
            return false;
    }
    while (cel_sprite_approach(&node->sprite, state->cel, state->flip)) {
        if (!is_intact(w))
            return false;
    }
    for (int32_t i = 0; i < node->follower_count;) {
        if (!cel_sprite_approach(node->followers[i], state->cel, state->flip))
            i++;
        else if (!is_intact(w))
            return false;
    }
    if (state->cel == node->announced)
        return true;
    node->announced = state->cel;
    const cel_names *names = node->names;
    return !is_heard(node, names->cel_changed) ||
           emit(w, GD_ARGS(names->cel_changed, &names->cels[state->cel]), 2);
}

static int32_t copy_writes(const cel_node *node, mm_cel_write *writes, int32_t room) {
    const mm_cel_driver *drivers = node->state->drivers;
    int32_t count = 0;
    for (int32_t i = 0; i < node->names->driver_count; i++) {
        if (drivers[i].assigned && count++ < room)
            writes[count - 1] = (mm_cel_write){i, drivers[i].value};
    }
    return count;
}

/* The writes are copied first, so that a handler that resolves again loses none of them. */
static bool publish_one(watch w) {
    const cel_names *names = w.node->names;
    mm_cel_write usual[USUAL_WRITES], *writes = usual;
    bool heard = w.node->state->assigned && is_heard(w.node, names->driver_written);
    int32_t count = heard ? copy_writes(w.node, usual, USUAL_WRITES) : 0;
    if (count > USUAL_WRITES) {
        writes = malloc((size_t)count * sizeof *writes);
        count = writes ? copy_writes(w.node, writes, count) : 0;
    }
    int32_t finished = w.node->state->finished;
    bool intact = show(w);
    for (int32_t i = 0; i < count && intact; i++) {
        gd_variant value;
        gd_wrap(&value, GDEXTENSION_VARIANT_TYPE_FLOAT, &writes[i].value);
        intact = emit(w, GD_ARGS(names->driver_written, &names->drivers[writes[i].driver], &value), 3);
    }
    if (writes != usual)
        free(writes);
    if (intact && finished >= 0)
        intact = emit(w, GD_ARGS(names->animation_finished, &names->nodes[finished]), 2);
    return intact;
}

void cel_node_publish(cel_node *node) {
    watch w = watching(node);
    bool intact, has_finished = false;
    do {
        has_finished |= node->state->finished >= 0;
        intact = publish_one(w);
    } while (intact && mm_cel_catch_up(node->state));
    /* What a handler picks to come next follows with no frame of something else between. */
    if (intact && has_finished && node->state->changed && node->state->graph->responsive &&
        mm_cel_tick(node->state, 0))
        publish_one(w);
}

static cel_node *node_of(gd_instance *self) {
    cel_node *node = self->state;
    node->tick.instance = self;
    node->object = self->object;
    return node;
}

void cel_node_notify(gd_instance *self, int32_t what) {
    cel_node *node = node_of(self);
    if (what == PREDELETE)
        deaths++;
    if (node->in_editor)
        return;
    if (tick_list_heeds(what))
        cel_clock_settle(node);
    tick_list_notify(&cel_nodes, self, what);
    if (what == ENTER_TREE)
        tick_list_add(&cel_nodes, self);
    /* A node with no sprite may have gained a neighbour since it looked. */
    if (what == PARENTED || (what == ENTER_TREE && !gd_object(node->sprite.id)))
        node->bound = false;
}

void cel_node_set_active(gd_instance *self, const void *const *arguments, void *result) {
    (void)result;
    cel_clock_settle(self->state);
    ((cel_node *)self->state)->active = *(const bool *)arguments[0];
}

void cel_node_set_speed_scale(gd_instance *self, const void *const *arguments, void *result) {
    (void)result;
    double scale = *(const double *)arguments[0];
    if (!(scale >= 0 && scale <= MAX_SPEED_SCALE)) {
        gd_error("CelGraphNode.speed_scale: %g is ignored. Give a number from 0 to %d.", scale,
                 MAX_SPEED_SCALE);
        return;
    }
    cel_clock_settle(self->state);
    ((cel_node *)self->state)->speed_scale = scale;
}

/* A node that is about to make its first decision makes it now, so that it has an answer. */
static const mm_cel_state *decided_state(gd_instance *self) {
    cel_node *node = node_of(self);
    mm_cel_state *state = node->state;
    uint64_t id = node->id;
    if (!state || state->path_length || !node->active)
        return state;
    cel_clock_settle(node);
    if (mm_cel_tick(state, 0))
        cel_node_publish(node);
    return gd_object(id) ? node->state : NULL;
}

static void give_cel(const cel_node *node, void *result) {
    cel_give_string(&node->names->cels[node->state->cel], result);
}

void cel_node_get_cel(gd_instance *self, const void *const *arguments, void *result) {
    (void)arguments;
    if (decided_state(self))
        give_cel(self->state, result);
}

void cel_node_is_flipped(gd_instance *self, const void *const *arguments, void *result) {
    (void)arguments;
    const mm_cel_state *state = decided_state(self);
    *(bool *)result = state && state->flip;
}

void cel_node_resolve(gd_instance *self, const void *const *arguments, void *result) {
    (void)arguments;
    cel_node *node = node_of(self);
    if (!node->state)
        return;
    cel_clock_settle(node);
    mm_cel_resolve(node->state);
    give_cel(node, result);
    publish_one(watching(node));
}

void cel_node_tick(gd_instance *self, const void *const *arguments, void *result) {
    cel_node *node = node_of(self);
    double dt = *(const double *)arguments[0];
    bool valid = isfinite(dt) && dt >= 0;
    if (!valid)
        gd_error("CelGraphNode.tick: delta is %g. Give a finite number of seconds, 0 or more.", dt);
    cel_clock_settle(node);
    *(bool *)result = valid && node->state && mm_cel_tick(node->state, dt);
    if (*(bool *)result)
        cel_node_publish(node);
}

void cel_node_refresh(gd_instance *self, const void *const *arguments, void *result) {
    (void)arguments, (void)result;
    cel_node *node = node_of(self);
    node->bound = false;
    cel_node_show(node);
}

void cel_node_show(cel_node *node) {
    if (node->state && node->state->path_length)
        show(watching(node));
}
