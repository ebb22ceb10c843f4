/* Follows the game's ground: the height and tilt under each foot, and a steady height for the body. Heights
 * are from the character's frame. */
#ifndef MM_TERRAIN_H
#define MM_TERRAIN_H

#include "mm/database/rig.h"

enum { MM_PROBE_HEEL, MM_PROBE_TOE, MM_PROBES };

/* What lies under a probe. */
typedef struct mm_ground {
    bool found;
    float height;
    mm_vec3 normal;
} mm_ground;

typedef struct mm_foothold {
    float height, height_velocity; /* at the toe */
    mm_vec3 slope, slope_velocity; /* the level part of the normal */
} mm_foothold;

/* Zeroed, the ground is level with the character. */
typedef struct mm_terrain {
    float body, body_velocity;
    float climb, climb_acceleration; /* how fast the character has been rising */
    float roughness;                 /* how far apart in height the feet have lately been */
    mm_foothold feet[MM_MAX_LEGS];
} mm_terrain;

/* The higher of the surfaces under heel and toe, as a plane through the toe, which is `to_toe` from each
 * probe. Ground further than `reach` up or down from `level` is a wall or a drop, and is not found. */
mm_ground mm_ground_under_foot(const mm_ground probes[MM_PROBES], const mm_vec3 to_toe[MM_PROBES],
                               float level, float reach);

/* From 0 on level ground to 1 on stairs. */
float mm_terrain_unevenness(const mm_terrain *terrain, float leg_length);

/* `step` is how the character moved in the last dt seconds, as seen from where it was. */
void mm_terrain_update(mm_terrain *terrain, const mm_ground *under_feet, int32_t leg_count, mm_frame step,
                       float dt);

#endif
