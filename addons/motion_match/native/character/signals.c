/* Turns the core's events into signals. A handler may ask for an action, change the database or free the
 * node. */
#include "character/node.h"

enum { CLIP_CHANGED = MM_EVENT_ACTION_CUT + 1 };

void signals_collect(matcher_node *node, float dt) {
    if (node->character)
        mm_event_queue_collect(&node->events, node->character, (uintptr_t)node->binding.names, dt);
}

void signals_note_clip(matcher_node *node) {
    const mm_matcher *matcher = &node->character->state.matcher;
    gd_name clip = node->binding.names->clips[matcher->at.clip].name;
    if (node->last_clip.interned != clip.interned)
        mm_event_queue_add(&node->events, (mm_event){CLIP_CHANGED, 0, matcher->at},
                           (uintptr_t)node->binding.names);
    node->last_clip = clip;
    node->last_switches = matcher->switches;
}

static void emit(void *object, mm_event event, const matcher_names *names) {
    bool is_clip = event.kind == CLIP_CHANGED, was_cut = event.kind == MM_EVENT_ACTION_CUT;
    const gd_name *table = event.kind < MM_EVENT_ACTION_STARTED ? names->events : names->actions;
    gd_variant name, arguments[2];
    gd_wrap(&name, GDEXTENSION_VARIANT_TYPE_STRING_NAME,
            is_clip ? &names->clips[event.at.clip].name : &table[event.name]);
    gd_convert(&arguments[0],
               is_clip ? GDEXTENSION_VARIANT_TYPE_STRING : GDEXTENSION_VARIANT_TYPE_STRING_NAME, &name);
    gd_wrap(&arguments[1], GDEXTENSION_VARIANT_TYPE_BOOL, &was_cut);
    gd_emit(object, &names->signals[event.kind], arguments,
            was_cut || event.kind == MM_EVENT_ACTION_ENDED ? 2 : 1);
    gd_destroy_all(arguments, 2);
    gd_destroy_all(&name, 1);
}

void matcher_deliver(gd_instance *self) {
    matcher_node *node = self->state;
    signals_collect(node, 0);
    if (!mm_event_queue_begin(&node->events))
        return;
    uint64_t id = gd.object_get_instance_id(self->object);
    mm_queued_event next;
    while (gd_object(id) && mm_event_queue_next(&node->events, &next))
        emit(self->object, next.event, (const matcher_names *)next.source);
}
