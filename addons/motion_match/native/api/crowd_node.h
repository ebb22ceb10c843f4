/* The frame of a MotionCrowd3D. Python builds the crowd and its meshes, and owns all the memory. */
#ifndef CROWD_NODE_H
#define CROWD_NODE_H

#include "detail_options.h"
#include "gd_bridge.h"
#include "mm/crowd/crowd.h"

/* What C wakes Python for. */
enum { CROWD_BIND = -2, CROWD_READ_GROUND = -3, CROWD_FIND_BONE = -4 };

enum { CROWD_EVENTS = 6, CROWD_WATCHED = 8 };
enum { CROWD_ARRIVED = 0xffff, CROWD_ACTION_ENDED = 0xfffe };

/* The events that a character passed in the last frame: its database's, or those two. */
typedef struct crowd_news {
    uint16_t count, names[CROWD_EVENTS + 1];
} crowd_news;

/* One matrix that the shader reads: a bone of the database, or -1 for the character's frame, times `bind`. */
typedef struct crowd_slot {
    float bind[3][4];
    int32_t bone;
} crowd_slot;

typedef struct crowd_node {
    /* The game writes these, as properties. */
    float time_scale, path_speed, avoidance_radius;
    int64_t navigation_layers;
    detail_options detail_options;

    /* Python writes these. */
    bool needs_binding, needs_ground;
    uint64_t map; /* the RID of the navigation map, or 0 */
    gd_table bones, events;
    mm_crowd *crowd; /* NULL while it cannot play */
    mm_vec3 *velocities, *facings, *positions;
    uint8_t *visible;
    mm_errand *errands;
    mm_event *logs; /* CROWD_EVENTS for each character */
    crowd_news *news;
    mm_vec3 *bone_places; /* for each watched bone, where it is in each character */
    /* The image holds, for each character in turn, its position and yaw, then three rows for each slot. */
    const crowd_slot *slots;
    int64_t image, texture; /* ids: those of resources are negative */
    const uint64_t *meshes; /* the MultiMeshInstance3Ds */
    int32_t slot_count, mesh_count;
    float radius; /* the link's */

    /* C writes these, and what is in the arrays. */
    bool has_positions; /* for the next frame */
    bool has_goals;
    int64_t map_iteration;
    int32_t next_path, watched[CROWD_WATCHED], watched_count;
    char wanted[256]; /* a bone that was not found */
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

/* Takes vertices in the world, and overwrites them. */
mm_world *crowd_make_world(gd_instance *self, mm_vec3 *vertices, int32_t vertex_count, const int32_t *indices,
                           int32_t triangle_count);

void crowd_notify(gd_instance *self, int32_t what);

void crowd_set_velocities(gd_instance *self, const void *const *arguments, void *result);
void crowd_set_facings(gd_instance *self, const void *const *arguments, void *result);
void crowd_set_positions(gd_instance *self, const void *const *arguments, void *result);
void crowd_get_positions(gd_instance *self, const void *const *arguments, void *result);
void crowd_get_yaws(gd_instance *self, const void *const *arguments, void *result);
void crowd_set_goals(gd_instance *self, const void *const *arguments, void *result);
void crowd_set_goal(gd_instance *self, const void *const *arguments, void *result);
void crowd_clear_goal(gd_instance *self, const void *const *arguments, void *result);
void crowd_set_obstacles(gd_instance *self, const void *const *arguments, void *result);
void crowd_get_events(gd_instance *self, const void *const *arguments, void *result);
void crowd_get_bone_position(gd_instance *self, const void *const *arguments, void *result);

#endif
