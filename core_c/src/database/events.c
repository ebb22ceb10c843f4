#include "mm/database/events.h"

#include "mm/base/algebra.h"

static const float FASTEST_RATE = 6; /* above what any setting of rate warping allows */
static const float MOST_EVENTS = 1e6f;

int32_t mm_events_bound(const mm_database *database, float dt) {
    const mm_repertoire *repertoire = &database->repertoire;
    float most = 0;
    for (int32_t i = 0; i < database->clip_count; i++) {
        const mm_clip *clip = &database->clips[i];
        float laps = clip->loop ? FASTEST_RATE * dt / clip->duration : 0;
        most = maxf(most, (laps + 1) * (float)(repertoire->first_marks[i + 1] - repertoire->first_marks[i]));
    }
    /* In one frame a track may leave a clip, play a second, and enter a third. */
    return (int32_t)minf((3 * most + 8) * (float)(repertoire->layer_count + 1), MOST_EVENTS);
}

void mm_events_add(mm_event_log *log, int32_t kind, int32_t name, mm_playhead at) {
    if (log->count < log->capacity)
        log->events[log->count++] = (mm_event){kind, name, at};
}

/* The first of a clip's marks that is at or after a time. */
static int32_t find_mark(const mm_repertoire *repertoire, mm_playhead at) {
    int32_t low = repertoire->first_marks[at.clip], high = repertoire->first_marks[at.clip + 1];
    while (low < high) {
        int32_t middle = low + (high - low) / 2;
        if (repertoire->marks[middle].time < at.time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void mm_events_play(mm_event_log *log, const mm_database *database, mm_playhead from, float to, int32_t laps,
                    const float *muted) {
    const mm_repertoire *repertoire = &database->repertoire;
    for (int32_t lap = 0; lap <= laps && log->count < log->capacity; lap++) {
        int32_t i = lap == 0 ? find_mark(repertoire, from) : repertoire->first_marks[from.clip];
        for (; i < repertoire->first_marks[from.clip + 1] && (lap < laps || repertoire->marks[i].time < to);
             i++) {
            mm_mark mark = repertoire->marks[i];
            float after = (float)lap * database->clips[from.clip].duration + mark.time - from.time;
            if (mark.name >= database->rig.leg_count || (muted && after >= muted[mark.name]))
                mm_events_add(log, mark.kind, mark.name, (mm_playhead){from.clip, mark.time});
        }
    }
}

mm_playhead mm_events_advance(mm_event_log *log, const mm_database *database, mm_playhead from, float seconds,
                              const float *muted) {
    const mm_clip *clip = &database->clips[from.clip];
    mm_playhead to = mm_playhead_after(database, from, seconds);
    float laps =
        clip->loop ? clampf((from.time + seconds - to.time) / clip->duration + 0.5f, 0, MOST_EVENTS) : 0;
    mm_events_play(log, database, from, to.time, (int32_t)laps, muted);
    return to;
}

void mm_events_cut(mm_event_log *log, const mm_database *database, mm_playhead at, int32_t kind) {
    const mm_repertoire *repertoire = &database->repertoire;
    if (log->capacity == 0)
        return;
    for (int32_t i = repertoire->first_marks[at.clip], past = find_mark(repertoire, at); i < past; i++)
        if (repertoire->marks[i].kind == MM_EVENT_BEGIN && at.time <= repertoire->marks[i].until)
            mm_events_add(log, kind, repertoire->marks[i].name, at);
}
