#include <math.h>

#include "checks.h"

static bool is_optional(int32_t index, int32_t count) {
    return index == -1 || within(index, count);
}
static bool is_window(mm_span span, float duration) {
    return span.start >= 0 && span.start <= span.end && span.end <= duration;
}
static bool is_amount(float value) {
    return value >= 0 && value < 1e6f;
}

static bool are_marks(const mm_database *database) {
    const mm_repertoire *repertoire = &database->repertoire;
    for (int32_t clip = 0; clip < database->clip_count; clip++)
        if (repertoire->first_marks[clip] < 0 ||
            repertoire->first_marks[clip] > repertoire->first_marks[clip + 1])
            return false;
    for (int32_t i = 0; i < repertoire->mark_count; i++) {
        mm_mark mark = repertoire->marks[i];
        if (!within(mark.name, repertoire->name_count) || !within(mark.kind, MM_EVENT_END + 1) ||
            !is_amount(mark.time))
            return false;
    }
    return repertoire->first_marks[database->clip_count] == repertoire->mark_count &&
           repertoire->name_count >= database->rig.leg_count;
}

/* Whether `move` is absent, or is that stage of that action. So every chain of moves comes to an end. */
static bool is_stage(const mm_repertoire *repertoire, int32_t move, int32_t action, int32_t stage) {
    return move == -1 || (within(move, repertoire->move_count) && repertoire->moves[move].action == action &&
                          repertoire->moves[move].stage == stage);
}

static bool is_action(const mm_repertoire *repertoire, int32_t index) {
    const mm_action *action = &repertoire->actions[index];
    return within(action->track, repertoire->layer_count + 1) &&
           is_stage(repertoire, action->hold, index, MM_STAGE_HOLD) &&
           is_stage(repertoire, action->leave, index, MM_STAGE_LEAVE) && is_amount(action->buffer) &&
           is_amount(action->max_warp_distance) && is_amount(action->max_warp_angle);
}

static bool is_move(const mm_database *database, const mm_move *move) {
    const mm_repertoire *repertoire = &database->repertoire;
    if (!within(move->action, repertoire->action_count) || !within(move->clip, database->clip_count) ||
        !is_optional(move->next, repertoire->move_count) ||
        !within(move->first_cancel, repertoire->cancel_count + 1) ||
        !within(move->cancel_count, repertoire->cancel_count - move->first_cancel + 1))
        return false;
    float duration = database->clips[move->clip].duration;
    for (int32_t i = 0; i < move->window_count && i < MM_MAX_WINDOWS; i++)
        if (!is_window(move->windows[i].span, duration) || !vec3_is_finite(move->windows[i].point) ||
            move->windows[i].span.end <= move->windows[i].span.start)
            return false;
    return (move->next < 0 || repertoire->moves[move->next].action == move->action) &&
           isfinite(move->direction) && is_window(move->entry, duration) &&
           is_window(move->combo, duration) && within(move->window_count, MM_MAX_WINDOWS + 1) &&
           is_window(move->protect, move->stage == MM_STAGE_HOLD ? 2 * duration : duration);
}

static bool is_layer(const mm_layer *layer, int32_t bone_count) {
    for (int32_t bone = 0; bone < bone_count; bone++)
        if (!(layer->weights[bone] >= 0 && layer->weights[bone] <= 1))
            return false;
    return is_amount(layer->blend_time);
}

bool repertoire_is_sound(const mm_database *database) {
    const mm_repertoire *repertoire = &database->repertoire;
    bool sound = within(repertoire->layer_count, MM_MAX_LAYERS + 1) && are_marks(database);
    for (int32_t i = 0; sound && i < repertoire->action_count; i++)
        sound = is_action(repertoire, i);
    for (int32_t i = 0; sound && i < repertoire->move_count; i++)
        sound = is_move(database, &repertoire->moves[i]);
    for (int32_t i = 0; sound && i < repertoire->layer_count; i++)
        sound = is_layer(&repertoire->layers[i], database->rig.bone_count);
    return sound;
}
