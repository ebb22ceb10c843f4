/* Reports what happens in clips. A mark fires when play goes from at or before it to after it, so each fires
 * once however time is cut into frames. */
#ifndef MM_EVENTS_H
#define MM_EVENTS_H

#include "mm/database/database.h"

typedef struct mm_event {
    int32_t kind;
    int32_t name; /* an event's, or for the last three kinds an action */
    mm_playhead at;
} mm_event;

/* The host owns it, and zeroes `count` when it has read the events. With no capacity, events cost nothing. */
typedef struct mm_event_log {
    mm_event *events;
    int32_t capacity, count;
} mm_event_log;

/* Enough capacity for a select of up to dt seconds, or for one request. */
int32_t mm_events_bound(const mm_database *database, float dt);

void mm_events_add(mm_event_log *log, int32_t kind, int32_t name, mm_playhead at);

/* Play goes from `from` to the time `to`, passing the end of the clip `laps` times. A footstep is passed over
 * while its foot's `muted` seconds last, counted from `from`; with NULL, all are. */
void mm_events_play(mm_event_log *log, const mm_database *database, mm_playhead from, float to, int32_t laps,
                    const float *muted);

/* The same, for `seconds` of natural play. Returns where that leads. */
mm_playhead mm_events_advance(mm_event_log *log, const mm_database *database, mm_playhead from, float seconds,
                              const float *muted);

/* Play begins (MM_EVENT_BEGIN) or stops (MM_EVENT_END) at a moment, and so do the spans that it is inside. */
void mm_events_cut(mm_event_log *log, const mm_database *database, mm_playhead at, int32_t kind);

#endif
