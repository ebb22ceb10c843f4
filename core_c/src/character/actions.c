#include "mm/character/actions.h"

#include <string.h>

#include "mm/base/algebra.h"

/* Frame times add up with rounding. A window's edge counts as reached this much early, at any frame rate. */
static const float SLACK = 1e-4f;

/* One track, and what changing it takes. */
typedef struct cursor {
    mm_actions *actions;
    int32_t index;
    const mm_database *database;
    mm_event_log *log;
} cursor;

static mm_track *track_of(cursor d) {
    return &d.actions->tracks[d.index];
}

static const mm_move *move_of(const mm_track *track, const mm_database *database) {
    return &database->repertoire.moves[track->move];
}

static bool inside(mm_span span, float time) {
    return time + SLACK >= span.start && time + SLACK < span.end;
}

static void report(cursor d, int32_t kind) {
    mm_events_add(d.log, kind, move_of(track_of(d), d.database)->action, track_of(d)->at);
}

/* Closes what the track plays, and on a layer keeps it to fade from. */
static void leave_clip(cursor d) {
    mm_track *track = track_of(d);
    if (track->playing)
        mm_events_cut(d.log, d.database, track->at, MM_EVENT_END);
    if (d.index == 0)
        return;
    if (track->fade_count == MM_MAX_FADES)
        memmove(track->fades, track->fades + 1, (size_t)--track->fade_count * sizeof *track->fades);
    track->fades[track->fade_count++] = (mm_fade){track->playing ? track->at : (mm_playhead){-1, 0}, 0};
}

/* `ending` says how the action that played is reported, or is -1 if the new move carries it on. */
static void begin_move(cursor d, int32_t move, float time, int32_t ending) {
    mm_track *track = track_of(d);
    leave_clip(d);
    if (track->playing && ending >= 0)
        report(d, ending);
    track->playing = true;
    track->queued = false;
    track->move = move;
    track->at = (mm_playhead){d.database->repertoire.moves[move].clip, time};
    track->moves_begun++;
    d.actions->busy |= 1u << d.index;
    if (ending >= 0)
        report(d, MM_EVENT_ACTION_STARTED);
    mm_events_cut(d.log, d.database, track->at, MM_EVENT_BEGIN);
}

static void go_on(cursor d, int32_t move, mm_vec3 direction, int32_t ending) {
    begin_move(d, move, d.database->repertoire.moves[move].entry.start, ending);
    track_of(d)->direction = direction;
}

static void stop(cursor d, int32_t ending) {
    mm_track *track = track_of(d);
    if (!track->playing)
        return;
    leave_clip(d);
    report(d, ending);
    track->playing = track->queued = track->held = false;
}

/* An additive layer plays beside anything. The body and an override layer would fight over the same bones. */
static bool are_rivals(const mm_repertoire *repertoire, int32_t a, int32_t b) {
    return a == b || ((a == 0 || b == 0) && !repertoire->layers[a + b - 1].additive);
}

int32_t mm_actions_continue(mm_actions *actions, const mm_database *database, mm_event_log *log,
                            int32_t action, mm_vec3 direction) {
    const mm_action *rules = &database->repertoire.actions[action];
    cursor d = {actions, rules->track, database, log};
    mm_track *track = track_of(d);
    const mm_move *move = move_of(track, database);
    if (!track->playing || move->action != action)
        return -1;
    if (rules->hold >= 0 && move->stage != MM_STAGE_LEAVE) {
        track->held = true;
        return MM_ACTION_HELD;
    }
    if (move->next < 0 ||
        !inside((mm_span){move->combo.start - rules->buffer, move->combo.end}, track->at.time))
        return -1;
    if (track->at.time >= move->combo.start) {
        go_on(d, move->next, direction, MM_EVENT_ACTION_ENDED);
        return MM_ACTION_STARTED;
    }
    track->queued = true;
    track->queued_direction = direction;
    return MM_ACTION_QUEUED;
}

static bool gives_way(const mm_track *track, const mm_database *database, int32_t action) {
    const mm_move *move = move_of(track, database);
    for (int32_t i = 0; i < move->cancel_count; i++) {
        mm_cancel cancel = database->repertoire.cancels[move->first_cancel + i];
        if ((cancel.action < 0 || cancel.action == action) && inside(cancel.span, track->at.time))
            return true;
    }
    return !inside(move->protect, track->at.time);
}

int32_t mm_actions_permit(const mm_actions *actions, const mm_database *database, int32_t action) {
    const mm_repertoire *repertoire = &database->repertoire;
    const mm_action *asked = &repertoire->actions[action];
    for (int32_t i = 0; i <= repertoire->layer_count; i++) {
        const mm_track *track = &actions->tracks[i];
        if (!track->playing || !are_rivals(repertoire, i, asked->track) || gives_way(track, database, action))
            continue;
        int32_t priority = repertoire->actions[move_of(track, database)->action].priority;
        if (priority >= asked->priority)
            return priority > asked->priority ? MM_ACTION_OUTRANKED : MM_ACTION_PROTECTED;
    }
    return MM_ACTION_STARTED;
}

void mm_actions_start(mm_actions *actions, const mm_database *database, mm_event_log *log, int32_t move,
                      float time, mm_vec3 direction) {
    const mm_repertoire *repertoire = &database->repertoire;
    cursor d = {actions, repertoire->actions[repertoire->moves[move].action].track, database, log};
    for (int32_t i = 0; i <= repertoire->layer_count; i++)
        if (are_rivals(repertoire, i, d.index)) {
            mm_track *rival = &actions->tracks[i];
            int32_t action = rival->playing ? move_of(rival, database)->action : -1;
            if (action >= 0 && rival->held && repertoire->actions[action].hold >= 0)
                rival->suspended = action + 1;
            /* One hold takes another's place for good. */
            if (i == d.index && repertoire->actions[repertoire->moves[move].action].hold >= 0)
                rival->suspended = 0;
            if (i != d.index)
                mm_actions_cut(actions, database, log, i);
        }
    begin_move(d, move, time, MM_EVENT_ACTION_CUT);
    track_of(d)->direction = direction;
    track_of(d)->held = true;
}

void mm_actions_release(mm_actions *actions, const mm_database *database, int32_t action) {
    mm_track *track = &actions->tracks[database->repertoire.actions[action].track];
    if (track->playing && move_of(track, database)->action == action)
        track->held = false;
    if (track->suspended == action + 1)
        track->suspended = 0;
}

void mm_actions_cut(mm_actions *actions, const mm_database *database, mm_event_log *log, int32_t track) {
    stop((cursor){actions, track, database, log}, MM_EVENT_ACTION_CUT);
}

/* The time at which the playing move is over. */
static float exit_time(const mm_track *track, const mm_database *database, bool restless) {
    const mm_move *move = move_of(track, database);
    bool leads_to_hold =
        database->repertoire.actions[move->action].hold >= 0 && move->stage != MM_STAGE_LEAVE;
    if (move->stage == MM_STAGE_HOLD)
        return 0;
    if (track->queued)
        return move->combo.start;
    if (leads_to_hold ? !track->held : restless)
        return maxf(move->protect.end, move->combo.end);
    return database->clips[move->clip].duration;
}

static void finish_move(cursor d) {
    const mm_track *track = track_of(d);
    const mm_move *move = move_of(track, d.database);
    const mm_action *action = &d.database->repertoire.actions[move->action];
    int32_t sequel = move->stage == MM_STAGE_LEAVE ? -1 : track->held ? action->hold : action->leave;
    if (track->queued)
        go_on(d, move->next, track->queued_direction, MM_EVENT_ACTION_ENDED);
    else if (sequel >= 0)
        go_on(d, sequel, VEC3_ZERO, -1);
    else
        stop(d, MM_EVENT_ACTION_ENDED);
}

static void advance_track(cursor d, float left, bool restless, const float *muted) {
    mm_track *track = track_of(d);
    while (track->playing) {
        if (move_of(track, d.database)->stage == MM_STAGE_HOLD && track->held) {
            track->at = mm_events_advance(d.log, d.database, track->at, left, muted);
            return;
        }
        float end = maxf(exit_time(track, d.database, restless), track->at.time);
        bool finishes = track->at.time + left + SLACK >= end;
        float to = finishes ? end : track->at.time + left;
        mm_events_play(d.log, d.database, track->at, to, 0, muted);
        left = maxf(left - (to - track->at.time), 0);
        track->at.time = to;
        if (!finishes)
            return;
        finish_move(d);
    }
}

static void resume(cursor d) {
    const mm_repertoire *repertoire = &d.database->repertoire;
    mm_track *track = track_of(d);
    for (int32_t i = 0; i <= repertoire->layer_count; i++)
        if (d.actions->tracks[i].playing && are_rivals(repertoire, i, d.index))
            return;
    go_on(d, repertoire->actions[track->suspended - 1].hold, VEC3_ZERO, MM_EVENT_ACTION_ENDED);
    track->held = true;
    track->suspended = 0;
}

void mm_actions_advance(mm_actions *actions, const mm_database *database, mm_event_log *log, float dt,
                        bool restless, const float *muted) {
    for (int32_t i = 0; actions->busy >> i; i++) {
        mm_track *track = &actions->tracks[i];
        if (!(actions->busy >> i & 1))
            continue;
        if (i > 0)
            track->fade_count = mm_fades_advance(track->fades, track->fade_count, database,
                                                 database->repertoire.layers[i - 1].blend_time, dt, dt);
        advance_track((cursor){actions, i, database, log}, dt, restless && i == 0, i == 0 ? muted : NULL);
        if (track->suspended)
            resume((cursor){actions, i, database, log});
        if (!track->playing && track->fade_count == 0 && !track->suspended)
            actions->busy &= ~(1u << i);
    }
}

void mm_layers_apply(const mm_actions *actions, const mm_database *database, const float *dimming,
                     mm_transform *pose) {
    for (int32_t i = 1; actions->busy >> i; i++) {
        const mm_track *track = &actions->tracks[i];
        if (actions->busy >> i & 1)
            mm_layer_apply(database, &database->repertoire.layers[i - 1], track->fades, track->fade_count,
                           track->playing ? track->at : (mm_playhead){-1, 0}, 1 - dimming[i - 1], pose);
    }
}
