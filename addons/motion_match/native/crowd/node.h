/* What the files of a MotionCrowd3D share. */
#ifndef CROWD_PRIVATE_H
#define CROWD_PRIVATE_H

#include "api/crowd_node.h"
#include "scene/scene.h"

#define VECTORS GDEXTENSION_VARIANT_TYPE_PACKED_VECTOR3_ARRAY
#define FARTHEST 1e9f

/* arrays.c. Each says what is wrong before it returns NULL or -1. */
crowd_node *crowd_playing(gd_instance *self);
int32_t crowd_index(gd_instance *self, const int64_t *given);
const mm_vec3 *crowd_vectors(const crowd_node *node, const char *method, const void *array, float limit);

/* goals.c */
void crowd_find_paths(crowd_node *node, void *object);

/* reports.c. It is called as a character is written, on any thread. */
void crowd_note(const crowd_node *node, int32_t index, const mm_transform *bones);

#endif
