/* The packed arrays that steer a MotionCrowd3D, and those that it gives back. */
#include <inttypes.h>
#include <string.h>

#include "crowd/node.h"
#include "mm/search/input.h"

static const GDExtensionVariantType FLOATS = GDEXTENSION_VARIANT_TYPE_PACKED_FLOAT32_ARRAY;
static const float FASTEST = 1e3f;

crowd_node *crowd_playing(gd_instance *self) {
    crowd_node *node = self->state;
    if (node->needs_binding)
        gd_wake(self, CROWD_BIND);
    return node->crowd ? node : NULL;
}

int32_t crowd_index(gd_instance *self, const int64_t *given) {
    const crowd_node *node = crowd_playing(self);
    int32_t count = node ? node->crowd->count : 0;
    if (*given >= 0 && *given < count)
        return (int32_t)*given;
    gd_error("MotionCrowd3D: there is no character %" PRId64 ". It has %d, numbered from 0.", *given, count);
    return -1;
}

const mm_vec3 *crowd_vectors(const crowd_node *node, const char *method, const void *array, float limit) {
    int64_t size = gd_size(VECTORS, array);
    if (size != node->crowd->count) {
        gd_error("MotionCrowd3D.%s: the array has %" PRId64
                 " vectors, and is ignored. Pass one for each of the %d characters.",
                 method, size, node->crowd->count);
        return NULL;
    }
    const float *values = gd.packed_vector3_array_operator_index_const(array, 0);
    size_t fault = mm_first_outside(values, 3 * (size_t)size, -limit, limit) / 3;
    if (fault < (size_t)size)
        gd_error("MotionCrowd3D.%s: vector %zu is NaN or beyond %g, so the array is ignored. Check how it is "
                 "computed.",
                 method, fault, (double)limit);
    return fault < (size_t)size ? NULL : (const mm_vec3 *)values;
}

static bool take(const crowd_node *node, const char *method, const void *array, float limit, mm_vec3 *to) {
    const mm_vec3 *values = crowd_vectors(node, method, array, limit);
    return values && memcpy(to, values, (size_t)node->crowd->count * sizeof *to);
}

void crowd_set_obstacles(gd_instance *self, const void *const *arguments, void *result) {
    const crowd_node *node = crowd_playing(self);
    int64_t size = gd_size(VECTORS, arguments[0]);
    const mm_vec3 *places = size ? gd.packed_vector3_array_operator_index_const(arguments[0], 0) : NULL;
    size_t floats = 3 * (size_t)size;
    if (size > MM_MAX_OBSTACLES ||
        mm_first_outside((const float *)places, floats, -FARTHEST, FARTHEST) < floats) {
        gd_error("MotionCrowd3D.set_obstacles: the array is ignored. Pass at most %d positions, all finite.",
                 MM_MAX_OBSTACLES);
    } else if (node) {
        mm_avoidance *avoidance = &node->crowd->avoidance;
        avoidance->obstacle_count = (int32_t)size;
        avoidance->obstacle_radius = clampf((float)*(const double *)arguments[1], 0, 1e3f);
        for (int32_t i = 0; i < size; i++)
            avoidance->obstacles[i].position = places[i];
    }
}

void crowd_set_velocities(gd_instance *self, const void *const *arguments, void *result) {
    const crowd_node *node = crowd_playing(self);
    if (node)
        take(node, "set_velocities", arguments[0], FASTEST, node->velocities);
}

void crowd_set_facings(gd_instance *self, const void *const *arguments, void *result) {
    const crowd_node *node = crowd_playing(self);
    if (node)
        take(node, "set_facings", arguments[0], FARTHEST, node->facings);
}

void crowd_set_positions(gd_instance *self, const void *const *arguments, void *result) {
    crowd_node *node = crowd_playing(self);
    if (node)
        node->has_positions |= take(node, "set_positions", arguments[0], FARTHEST, node->positions);
}

void crowd_get_positions(gd_instance *self, const void *const *arguments, void *result) {
    const crowd_node *node = crowd_playing(self);
    if (!node)
        return;
    gd_resize(VECTORS, result, node->crowd->count);
    mm_vec3 *positions = gd.packed_vector3_array_operator_index(result, 0);
    for (int32_t i = 0; i < node->crowd->count; i++)
        positions[i] = node->has_positions ? node->positions[i]
                                           : place_offset((mm_place){0}, node->crowd->members[i].place);
}

void crowd_get_yaws(gd_instance *self, const void *const *arguments, void *result) {
    const crowd_node *node = crowd_playing(self);
    if (!node)
        return;
    gd_resize(FLOATS, result, node->crowd->count);
    float *yaws = gd.packed_float32_array_operator_index(result, 0);
    for (int32_t i = 0; i < node->crowd->count; i++)
        yaws[i] = node->crowd->members[i].place.yaw;
}
