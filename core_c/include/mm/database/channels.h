/* The kinds of thing that a pose is matched on. They are the rows of one table, in channels.c, which the
 * bake, the query, the schema's checks and the editor all read. Files name a kind, so its place means
 * nothing. */
#ifndef MM_CHANNELS_H
#define MM_CHANNELS_H

#include "mm/database/rig.h"

/* Some of the floats of a feature vector. */
typedef struct mm_channel {
    int32_t kind, bone, offset, size;
    uint32_t axes; /* of a vector: 1 keeps x, 2 y, 4 z */
    float time;
} mm_channel;

/* A character at one time. The bake and a running character both describe one, and the same code measures it.
 * Frames and the velocity are as seen from where the character is now. */
typedef struct mm_moment {
    const mm_transform *earlier, *pose, *later; /* the outer two may be `pose` itself */
    mm_frame earlier_frame, frame, later_frame;
    float seconds; /* from earlier to later */
    mm_vec3 velocity;
} mm_moment;

/* Where a channel's values come from. */
enum {
    MM_SOURCE_POSE,       /* a bone, in the poses of a moment */
    MM_SOURCE_TRAJECTORY, /* a moment's `frame` and `velocity` */
    MM_SOURCE_CLIP,       /* the bake works them out, and a query takes the playing clip's */
    MM_SOURCE_GAME        /* the clips' entries and the game give them */
};

/* How many floats it holds: one for each axis that is kept, two, one for each leg, or as many as it says. */
enum { MM_SIZE_AXES, MM_SIZE_PAIR, MM_SIZE_LEGS, MM_SIZE_OWN };

/* What bounds the scale that the bake divides it by, which is otherwise its deviation. */
enum { MM_SCALE_FREE, MM_SCALE_DIRECTION, MM_SCALE_SPEED, MM_SCALE_DISTANCE };

typedef struct mm_channel_kind {
    const char *name;
    int32_t source, size, scale;
    const char *axes; /* kept by default */
    bool needs_time;  /* it says nothing about the present */
    mm_vec3 (*measure)(const mm_rig *rig, int32_t bone, const mm_moment *moment);
} mm_channel_kind;

/* NULL past the last. */
const mm_channel_kind *mm_channel_kind_at(int32_t kind);

/* Writes a channel of the pose or the trajectory into a feature vector. */
void mm_channel_write(const mm_channel *channel, const mm_rig *rig, const mm_moment *moment, float *features);

#endif
