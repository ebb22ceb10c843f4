/* Turns the core's log into signals. A handler may ask for an action, change the database or free the node,
 * so events wait by name in a queue of the node's own, and go out one at a time. */
#include <stdlib.h>

#include "character/node.h"

enum { SIGNAL_CLIP_CHANGED = MM_EVENT_ACTION_CUT + 1 };

static void enqueue(matcher_signals *signals, int32_t kind, gd_name name) {
    if (signals->count == signals->capacity) {
        int32_t capacity = 2 * signals->capacity + 8;
        matcher_signal *larger = realloc(signals->queue, (size_t)capacity * sizeof *larger);
        if (!larger)
            return;
        signals->queue = larger;
        signals->capacity = capacity;
    }
    signals->queue[signals->count++] = (matcher_signal){kind, name};
}

void matcher_collect(matcher_node *node) {
    if (!node->character)
        return;
    mm_event_log *log = &node->character->log;
    for (const mm_event *event = log->events; event < log->events + log->count; event++) {
        const gd_name *names = event->kind < MM_EVENT_ACTION_STARTED ? node->event_names : node->action_names;
        enqueue(&node->signals, event->kind, names[event->name]);
    }
    log->count = 0;
}

void signals_note_clip(matcher_node *node) {
    gd_name clip = node->clips[node->character->state.matcher.at.clip].name;
    if (node->signals.last_clip.interned != clip.interned)
        enqueue(&node->signals, SIGNAL_CLIP_CHANGED, clip);
    node->signals.last_clip = clip;
    node->signals.last_switches = node->character->state.matcher.switches;
}

static void emit(gd_instance *self, matcher_signal signal) {
    const matcher_node *node = self->state;
    gd_variant name, arguments[2];
    gd_wrap(&name, GDEXTENSION_VARIANT_TYPE_STRING_NAME, &signal.name);
    bool is_clip = signal.kind == SIGNAL_CLIP_CHANGED;
    gd_convert(&arguments[0],
               is_clip ? GDEXTENSION_VARIANT_TYPE_STRING : GDEXTENSION_VARIANT_TYPE_STRING_NAME, &name);
    uint8_t was_cut = signal.kind == MM_EVENT_ACTION_CUT;
    gd_wrap(&arguments[1], GDEXTENSION_VARIANT_TYPE_BOOL, &was_cut);
    gd_emit(self->object, &node->signals.names[signal.kind], arguments,
            was_cut || signal.kind == MM_EVENT_ACTION_ENDED ? 2 : 1);
    gd_destroy_all(arguments, 2);
    gd_destroy_all(&name, 1);
}

void matcher_deliver(gd_instance *self) {
    matcher_node *node = self->state;
    matcher_collect(node);
    if (node->signals.delivering || node->signals.count == 0)
        return;
    uint64_t id = gd.object_get_instance_id(self->object);
    node->signals.delivering = true;
    for (int32_t i = 0; i < node->signals.count; i++) {
        emit(self, node->signals.queue[i]);
        if (!gd_object(id))
            return;
    }
    node->signals.count = 0;
    node->signals.delivering = false;
}

void matcher_drop_signals(matcher_node *node) {
    free(node->signals.queue);
    node->signals = (matcher_signals){0};
}
