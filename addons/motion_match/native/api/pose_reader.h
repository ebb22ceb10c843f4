/* Follows where a skeleton's bones are in the world, from one frame to the next. */
#ifndef POSE_READER_H
#define POSE_READER_H

#include "gd_bridge.h"
#include "mm/base/geometry.h"

typedef struct named_bone {
    gd_name name;
    int32_t bone;
} named_bone;

/* Python fills it in and owns the arrays. */
typedef struct pose_reader {
    uint64_t skeleton, matcher_id;
    const void *matcher; /* its matcher_node, while the object of that id lives */
    named_bone *names;   /* roles and names */
    mm_vec3 *positions, *velocities;
    int32_t name_count, bone_count;
    bool started;     /* `positions` holds the last frame's */
    char wanted[256]; /* a name that was not found */
} pose_reader;

/* Works out the last frame, which the reader did not follow, from the poses that its matcher keeps. */
void pose_reader_catch_up(pose_reader *reader);

void pose_reader_get_bone_position(gd_instance *self, const void *const *arguments, void *result);
void pose_reader_get_bone_velocity(gd_instance *self, const void *const *arguments, void *result);

#endif
