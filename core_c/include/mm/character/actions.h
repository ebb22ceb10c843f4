/* The rules of actions: which may start, what follows what, and when each ends. There is one track for the
 * whole body and one for each layer. Changes happen at their exact time within a frame, so the frame rate
 * does not move them. */
#ifndef MM_ACTIONS_H
#define MM_ACTIONS_H

#include "mm/database/events.h"
#include "mm/pose/layers.h"

#define MM_TRACKS 8 /* the body, and MM_MAX_LAYERS */

/* The answer to a request. All after the first two are refusals. */
enum {
    MM_ACTION_STARTED,
    MM_ACTION_QUEUED,    /* for the playing move's combo window */
    MM_ACTION_PROTECTED, /* one of the same priority is in its protected span, and no cancel window lets this
                            in */
    MM_ACTION_OUTRANKED, /* the same, for one of a higher priority */
    MM_ACTION_HELD,      /* it is being held already */
    MM_ACTION_NO_CLIP    /* the filter excludes every clip that could start it */
};

typedef struct mm_track {
    bool playing, held, queued;
    int32_t move;
    mm_playhead at;
    mm_vec3 direction, queued_direction; /* asked for, in the world; zero for none */
    uint32_t moves_begun;
    /* What a layer is fading from, oldest first. Clip -1 is the pose beneath the layer. */
    mm_fade fades[MM_MAX_FADES];
    int32_t fade_count;
    int32_t suspended; /* 1 more than a held action that another has cut, and that will resume; or 0 */
} mm_track;

/* Zeroed, nothing plays. */
typedef struct mm_actions {
    uint32_t busy; /* a bit for each track that plays, fades or waits to resume */
    mm_track tracks[MM_TRACKS];
} mm_actions;

/* Takes a request that the playing move answers itself, by a combo or by being held, and returns the answer;
 * or returns -1. */
int32_t mm_actions_continue(mm_actions *actions, const mm_database *database, mm_event_log *log,
                            int32_t action, mm_vec3 direction);

/* MM_ACTION_STARTED if what plays would give way to the action, or else why not. */
int32_t mm_actions_permit(const mm_actions *actions, const mm_database *database, int32_t action);

/* Plays a move from a time, whatever the rules say. What it cannot play beside is cut. */
void mm_actions_start(mm_actions *actions, const mm_database *database, mm_event_log *log, int32_t move,
                      float time, mm_vec3 direction);

void mm_actions_release(mm_actions *actions, const mm_database *database, int32_t action);
void mm_actions_cut(mm_actions *actions, const mm_database *database, mm_event_log *log, int32_t track);

/* While `restless`, an action of the whole body ends as soon as it may. `muted` is as for mm_events_play. */
void mm_actions_advance(mm_actions *actions, const mm_database *database, mm_event_log *log, float dt,
                        bool restless, const float *muted);

/* Lays what the layers play over a pose. `dimming` is 1 less the weight of each. */
void mm_layers_apply(const mm_actions *actions, const mm_database *database, const float *dimming,
                     mm_transform *pose);

#endif
