/* The part of a database that is not locomotion: events on clips, actions, and layers. Read-only. */
#ifndef MM_REPERTOIRE_H
#define MM_REPERTOIRE_H

#include "mm/base/geometry.h"

#include "mm/base/algebra.h"

#define MM_MAX_LAYERS 7
#define MM_MAX_WINDOWS 4

/* Seconds of a clip. */
typedef struct mm_span {
    float start, end;
} mm_span;

enum {
    MM_EVENT_INSTANT,
    MM_EVENT_BEGIN,
    MM_EVENT_END,
    MM_EVENT_ACTION_STARTED,
    MM_EVENT_ACTION_ENDED,
    MM_EVENT_ACTION_CUT
};

/* An instant, or one end of a span. Every mark lies before its clip's end. */
typedef struct mm_mark {
    float time, until;  /* `until` is the end of a span that begins here */
    int32_t name, kind; /* the first names are the footsteps, one for each leg */
} mm_mark;

typedef struct mm_cancel {
    mm_span span;
    int32_t action; /* that may cut in; -1 for any */
} mm_cancel;

enum { MM_STAGE_START, MM_STAGE_FOLLOW, MM_STAGE_HOLD, MM_STAGE_LEAVE };
enum { MM_DIRECTION_NONE, MM_DIRECTION_SIDE, MM_DIRECTION_TRAVEL };

/* Root motion bends inside it, so that at its end a point of the character is on a target. */
typedef struct mm_window {
    mm_span span;
    mm_vec3 point; /* in the character's frame */
    bool by_hands; /* that point is between the hands */
} mm_window;

/* One clip of an action. A window that ends at 0 is absent. */
typedef struct mm_move {
    int32_t action, clip, stage;
    bool opens; /* a request may choose it */
    mm_span entry, protect, combo;
    mm_window windows[MM_MAX_WINDOWS]; /* in order */
    int32_t window_count;
    bool climbs;  /* its path leaves the ground */
    int32_t next; /* the move that a combo goes on to; -1 for none */
    int32_t first_cancel, cancel_count;
    int32_t direction_kind;
    float direction; /* a yaw */
} mm_move;

typedef struct mm_action {
    int32_t priority;
    int32_t track;       /* 0 for the whole body, or 1 more than its layer */
    int32_t hold, leave; /* moves; -1 for none */
    float buffer;
    bool root_motion;
    float max_warp_distance, max_warp_angle;
} mm_action;

typedef struct mm_layer {
    const float *weights; /* one for each bone */
    bool additive;
    float blend_time;
} mm_layer;

typedef struct mm_repertoire {
    int32_t name_count, mark_count, action_count, move_count, cancel_count, layer_count;
    const int32_t *first_marks; /* for each clip and one past the last; a clip's marks are in order of time */
    const mm_mark *marks;
    const mm_action *actions;
    const mm_move *moves;
    const mm_cancel *cancels;
    const mm_layer *layers;
} mm_repertoire;

#endif
