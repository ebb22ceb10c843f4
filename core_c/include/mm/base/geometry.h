/* Metres and radians, right-handed, Y up. A character faces +Z; positive yaw turns +Z toward +X. */
#ifndef MM_GEOMETRY_H
#define MM_GEOMETRY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct mm_vec3 {
    float x, y, z;
} mm_vec3;

typedef struct mm_quat {
    float x, y, z, w;
} mm_quat;

/* A pose is one of these for each bone, in parent space. */
typedef struct mm_transform {
    mm_quat rotation;
    mm_vec3 translation;
} mm_transform;

/* An upright frame: where a character stands and the way it faces, or a change in those. */
typedef struct mm_frame {
    mm_vec3 position;
    float yaw;
} mm_frame;

/* A frame in the world. Doubles keep a step exact far from the origin. */
typedef struct mm_place {
    double x, y, z;
    float yaw;
} mm_place;

#endif
