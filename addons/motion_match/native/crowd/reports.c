/* What a game asks of a MotionCrowd3D after a frame: who passed an event, and where a bone is. */
#include "crowd/node.h"

void crowd_note(const crowd_node *node, int32_t index, const mm_transform *bones) {
    mm_event_log *log = &mm_crowd_character(node->crowd, index)->log;
    crowd_news *news = &node->news[index];
    news->count = 0;
    if (node->has_goals && node->errands[index].arrived) {
        node->errands[index].arrived = false;
        news->names[news->count++] = CROWD_ARRIVED;
    }
    for (const mm_event *event = log->events; event < log->events + log->count; event++)
        if (event->kind != MM_EVENT_END && event->kind != MM_EVENT_ACTION_STARTED)
            news->names[news->count++] =
                event->kind > MM_EVENT_ACTION_STARTED ? CROWD_ACTION_ENDED : (uint16_t)event->name;
    log->count = 0;
    for (int32_t i = 0; bones && i < node->watched_count; i++)
        node->bone_places[i * node->crowd->count + index] = bones[node->watched[i]].translation;
}

static bool has_passed(const crowd_news *news, uint64_t name) {
    for (int32_t i = 0; i < news->count; i++)
        if (news->names[i] == name)
            return true;
    return false;
}

void crowd_get_events(gd_instance *self, const void *const *arguments, void *result) {
    const crowd_node *node = crowd_playing(self);
    const gd_entry *event = node ? gd_look_up(node->events, *(const gd_name *)arguments[0]) : NULL;
    if (node && !event) {
        char name[128];
        gd_name_text(arguments[0], name, sizeof name);
        gd_error("MotionCrowd3D.get_events: its clips have no event \"%s\". Check the spelling.", name);
    }
    int32_t count = 0;
    for (int32_t i = 0; event && i < node->crowd->count; i++)
        count += has_passed(&node->news[i], event->value);
    gd_resize(GDEXTENSION_VARIANT_TYPE_PACKED_INT32_ARRAY, result, count);
    int32_t *found = count ? gd.packed_int32_array_operator_index(result, 0) : NULL;
    for (int32_t i = 0; found && i < node->crowd->count; i++)
        if (has_passed(&node->news[i], event->value))
            *found++ = i;
}

/* The first few bones that are asked for are kept from then on, as each character is posed. */
static mm_vec3 in_character(crowd_node *node, int32_t index, int32_t bone) {
    int32_t slot = 0, count = node->crowd->count;
    while (slot < node->watched_count && node->watched[slot] != bone)
        slot++;
    if (slot == node->watched_count && slot < CROWD_WATCHED) {
        node->watched[node->watched_count++] = bone;
        for (int32_t i = 0; i < count; i++)
            node->bone_places[slot * count + i].x = NAN;
    }
    if (slot < CROWD_WATCHED && !isnan(node->bone_places[slot * count + index].x))
        return node->bone_places[slot * count + index];
    const mm_character *character = mm_crowd_character(node->crowd, index);
    mm_transform pose[MM_MAX_BONES];
    mm_character_show(character, NULL, pose);
    mm_vec3 at = mm_pose_bone(&character->database->rig, pose, bone).translation;
    if (slot < CROWD_WATCHED)
        node->bone_places[slot * count + index] = at;
    return at;
}

void crowd_get_bone_position(gd_instance *self, const void *const *arguments, void *result) {
    crowd_node *node = self->state;
    const gd_name *name = arguments[1];
    int32_t index = crowd_index(self, arguments[0]);
    if (index >= 0 && !gd_look_up(node->bones, *name)) {
        gd_name_text(name, node->wanted, sizeof node->wanted);
        gd_wake(self, CROWD_FIND_BONE);
    }
    const gd_entry *bone = index >= 0 && node->crowd ? gd_look_up(node->bones, *name) : NULL;
    *(mm_vec3 *)result = VEC3_ZERO;
    if (!bone)
        return;
    mm_place place = node->crowd->members[index].place;
    mm_vec3 offset = vec3_turn(in_character(node, index, (int32_t)bone->value), place.yaw);
    *(mm_vec3 *)result = place_offset((mm_place){0}, place_moved(place, offset));
}
