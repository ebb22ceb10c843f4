/* The triangles that a crowd stands on and is stopped by, in a grid. It never changes, so threads share it.
 */
#ifndef MM_WORLD_H
#define MM_WORLD_H

#include "mm/pose/terrain.h"

typedef struct mm_world mm_world;

/* Three indices make a triangle, wound either way. `radius` is the widest that will be asked about. NULL if
 * there are no triangles, or no memory. */
mm_world *mm_world_create(const mm_vec3 *vertices, const int32_t *indices, int32_t triangle_count,
                          float radius);
void mm_world_destroy(mm_world *world);

/* The highest floor that is not above a point, or else the lowest that is. */
mm_ground mm_world_floor(const mm_world *world, mm_vec3 from);

/* Moves an upright cylinder, given by the centre of its base, out of the walls. */
mm_vec3 mm_world_clear(const mm_world *world, mm_vec3 base, float radius, float height);

#endif
