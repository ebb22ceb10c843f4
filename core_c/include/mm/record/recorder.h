/* Writes down every call that decides what a character plays, so that the calls can be made again. It wraps
 * the character from above: a host that wants a call recorded makes it through mm_request_make.
 *
 * What the body did between two calls is the game's doing, so it is stored and not computed again. Any other
 * change that a host makes to the state, such as restoring a saved one, is noticed and stored as a jump.
 * docs/formats.md describes the tape. The numbers of both enums are in users' files: only add to them. */
#ifndef MM_RECORDER_H
#define MM_RECORDER_H

#include "mm/character/character.h"

#define MM_RECORDED_DATABASES 256

enum {
    MM_CALL_SELECT,
    MM_CALL_RESET,
    MM_CALL_SET_DATABASE,
    MM_CALL_BLEND_FROM,
    MM_CALL_PLAY,
    MM_CALL_RELEASE,
    MM_CALL_CANCEL,
    MM_CALL_FORCE,
    MM_CALL_INTERRUPT
};

/* A call is its parts, then its mm_call. A part from SETTINGS to ROUTE holds until the next of its kind. */
enum {
    MM_PART_CALL,
    MM_PART_KEYFRAME, /* the state and the bones, after which every lasting part is written again */
    MM_PART_JUMP,     /* a keyframe that does not follow from the calls before it */
    MM_PART_SETTINGS,
    MM_PART_EXCLUDED,
    MM_PART_WEIGHTS,
    MM_PART_USER,
    MM_PART_ROUTE,
    MM_PART_POSE,
    MM_PART_PREVIOUS_POSE,
    MM_PART_QUERY,
    MM_PART_KINDS
};

/* `size` bytes follow it, and then zeros up to a multiple of 8. */
typedef struct mm_part {
    uint32_t kind, size;
} mm_part;

/* The arguments of a call. */
typedef struct mm_request {
    int32_t kind;
    int32_t index;  /* an action, a clip, or on the tape a database */
    int32_t choice; /* to play: 1 more than the number of a move within the action, or 0 for the best */
    float seconds;  /* a dt, or a time in the clip */
    mm_vec3 direction;
    mm_place place;
    const mm_transform *pose, *previous_pose;
    const mm_database *database;
} mm_request;

/* The part of a character's state that moving and observing write. */
typedef struct mm_body {
    mm_place place;
    mm_movement movement;
    mm_action_motion action_motion;
    float lead;
    int32_t route_point;
} mm_body;

typedef struct mm_outcome {
    mm_playhead at;
    float cost;
    int32_t answer; /* to MM_CALL_PLAY */
    bool searched, switched;
} mm_outcome;

/* On the tape its pointers are NULL, and it ends after the ground of the rig's last leg. */
typedef struct mm_call {
    double clock; /* seconds of selects since recording began, this one included */
    int32_t database;
    float microseconds;
    mm_request request;
    mm_body body;
    mm_outcome outcome;
    mm_input input;
} mm_call;

/* All that a search was given. */
typedef struct mm_question {
    const mm_database *database;
    mm_matcher matcher;
    mm_settings settings;
    mm_filter filter;
    mm_situation situation;
    float seconds;
    float query[MM_MAX_DIMENSIONS];
} mm_question;

/* Zero it, give it two buffers, and point a character's `recorder` at it. When one buffer is full the other
 * is overwritten, from a keyframe, so the older buffer and then the newer are always a whole tape. */
typedef struct mm_recorder {
    uint8_t *buffers[2]; /* each of `capacity` bytes, aligned to 8 */
    size_t capacity, used[2];
    uint32_t turns;  /* the buffer being written is turns % 2 */
    uint32_t missed; /* calls that were larger than a buffer */
    const mm_database *databases[MM_RECORDED_DATABASES];
    int32_t database_count;

    mm_call last;
    mm_question question; /* of `last`, if it searched; its filter points into the tape */

    bool in_step;
    double keyframe_clock;
    const mm_part *lasting[MM_PART_KINDS];
    const mm_database *left_database;
    mm_character_state left; /* as the last call left it */
} mm_recorder;

/* Makes the call, and records it if the character has a recorder. Returns the answer to MM_CALL_PLAY, or else
 * 0. */
int32_t mm_request_make(mm_character *character, const mm_request *request);

/* Move, observe and select, for a character that nothing stands in the way of. */
void mm_request_update(mm_character *character, float dt);

void mm_body_restore(mm_character_state *state, const mm_body *body);

#endif
