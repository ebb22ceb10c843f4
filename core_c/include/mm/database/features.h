/* The feature vectors of a database's rows. */
#ifndef MM_FEATURES_H
#define MM_FEATURES_H

#include "mm/database/database.h"

/* Fills in the channels of the pose and the trajectory, in every row. The others are left as they are. */
void mm_features_bake(const mm_database *database, float *features);

#endif
