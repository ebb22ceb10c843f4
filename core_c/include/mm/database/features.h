/* Feature vectors. The bake and a running character both describe a moment, and the same code measures it. */
#ifndef MM_FEATURES_H
#define MM_FEATURES_H

#include "mm/database/database.h"

/* A pose, and two more on either side of it, from which velocities are measured. Either may be `pose` itself.
 * Frames are as seen from the character's. */
typedef struct mm_moment {
    const mm_transform *earlier, *pose, *later;
    mm_frame earlier_frame, frame, later_frame;
    float seconds; /* from earlier to later */
} mm_moment;

/* Fills every row of `features`, apart from phase and user channels, which are left as they are. */
void mm_features_bake(const mm_database *database, float *features);

/* Writes the channels that are about bones in the present. */
void mm_features_write_pose(const mm_database *database, const mm_moment *moment, float *query);

/* Writes one trajectory channel, from where the character is at that channel's time and its velocity then. */
void mm_features_write_trajectory(const mm_channel *channel, mm_frame frame, mm_vec3 velocity, float *query);

#endif
