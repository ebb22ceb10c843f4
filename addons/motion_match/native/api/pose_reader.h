/* Follows where a skeleton's bones are in the world, from one frame to the next. */
#ifndef POSE_READER_H
#define POSE_READER_H

#include "matcher_node.h"

/* What C wakes Python for. */
enum { READER_FIND_BONE = -2 };

typedef struct pose_reader {
    ticked tick;

    /* Python writes these, and owns the memory. */
    uint64_t skeleton, matcher_id;
    const matcher_node *matcher; /* while the object of that id lives */
    gd_table bones;              /* by role and name */
    mm_vec3 *positions, *velocities;
    float *captured; /* for each bone, twelve: its transform in the world as it was last drawn */
    int32_t bone_count;
    bool drawn; /* the game writes this */

    /* C writes these. */
    bool has_captured;
    bool started;     /* `positions` holds the last frame's */
    char wanted[256]; /* a name that was not found */
} pose_reader;

/* Follows the skeleton from now until the node leaves the tree. */
void pose_reader_start(gd_instance *self);

void pose_reader_notify(gd_instance *self, int32_t what);
void pose_reader_get_bone_position(gd_instance *self, const void *const *arguments, void *result);
void pose_reader_capture(gd_instance *self, const void *const *arguments, void *result);
void pose_reader_get_bone_transform(gd_instance *self, const void *const *arguments, void *result);
void pose_reader_get_bone_velocity(gd_instance *self, const void *const *arguments, void *result);

#endif
