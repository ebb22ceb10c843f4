/* Leans the body into a turn or a change of speed that its clip does not have. */
#ifndef MM_LEAN_H
#define MM_LEAN_H

#include "mm/pose/pose.h"

/* Zeroed, it is upright. */
typedef struct mm_lean {
    mm_vec3 tilt, tilt_velocity; /* radians, toward this way */
    float pitch, pitch_velocity; /* radians by which a long trunk is raised at the front */
    mm_transform pelvis;         /* the turn and the shift that come to; zero for none */
} mm_lean;

/* `pull` is the acceleration to lean into, along the character's axes. */
void mm_lean_update(mm_lean *lean, const mm_rig *rig, mm_vec3 pull, float pitch, float dt);

void mm_lean_pose(const mm_lean *lean, const mm_rig *rig, mm_transform *pose);

#endif
