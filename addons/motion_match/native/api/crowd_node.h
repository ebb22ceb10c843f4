/* The frame of a MotionCrowd3D. Python builds the crowd and its meshes, and owns all the memory. */
#ifndef CROWD_NODE_H
#define CROWD_NODE_H

#include "detail_options.h"
#include "gd_bridge.h"
#include "mm/crowd/crowd.h"

/* What C wakes Python for. */
enum { CROWD_BIND = -2 };

/* One matrix that the shader reads: a bone of the database, or -1 for the character's frame, times `bind`. */
typedef struct crowd_slot {
    float bind[3][4];
    int32_t bone;
} crowd_slot;

typedef struct crowd_node {
    /* The game writes these, as properties. */
    float time_scale;
    detail_options detail_options;

    /* Python writes these. */
    bool needs_binding;
    mm_crowd *crowd; /* NULL while it cannot play */
    mm_vec3 *velocities, *facings, *positions;
    uint8_t *visible;
    /* The image holds, for each character in turn, its position and yaw, then three rows for each slot. */
    const crowd_slot *slots;
    int64_t image, texture; /* ids: those of resources are negative */
    const uint64_t *meshes; /* the MultiMeshInstance3Ds */
    int32_t slot_count, mesh_count;
    float radius; /* the link's */

    /* C writes these, and what is in the arrays. */
    bool has_positions; /* for the next frame */
    float *texels;
    mm_vec3 bounds[2];
} crowd_node;

/* Makes the node the crowd's writer, and draws every character as it stands. */
void crowd_start(crowd_node *node);

/* Call it before Python resets a character there, in place of a position that was set earlier in this frame.
 */
void crowd_prepare_place(crowd_node *node, int32_t index, mm_vec3 position);

/* Call these before and after the crowd writes characters. */
void crowd_open_image(crowd_node *node);
void crowd_show(crowd_node *node);

void crowd_notify(gd_instance *self, int32_t what);

void crowd_set_velocities(gd_instance *self, const void *const *arguments, void *result);
void crowd_set_facings(gd_instance *self, const void *const *arguments, void *result);
void crowd_set_positions(gd_instance *self, const void *const *arguments, void *result);
void crowd_get_positions(gd_instance *self, const void *const *arguments, void *result);
void crowd_get_yaws(gd_instance *self, const void *const *arguments, void *result);

#endif
