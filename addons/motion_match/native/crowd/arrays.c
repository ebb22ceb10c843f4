/* The packed arrays that steer a MotionCrowd3D, and those that it gives back. */
#include <inttypes.h>
#include <string.h>

#include "api/crowd_node.h"
#include "bridge/engine.h"
#include "mm/base/algebra.h"
#include "mm/search/input.h"

static const GDExtensionVariantType VECTORS = GDEXTENSION_VARIANT_TYPE_PACKED_VECTOR3_ARRAY,
                                    FLOATS = GDEXTENSION_VARIANT_TYPE_PACKED_FLOAT32_ARRAY;
static const float FASTEST = 1e3f, FARTHEST = 1e9f;

static crowd_node *playing(gd_instance *self) {
    crowd_node *node = self->state;
    if (node->needs_binding)
        gd_wake(self, CROWD_BIND);
    return node->crowd ? node : NULL;
}

/* Copies one vector for each character, or says what is wrong and leaves `to` as it was. */
static bool take(const crowd_node *node, const char *method, const void *array, float limit, mm_vec3 *to) {
    int64_t size = gd_size(VECTORS, array);
    if (size != node->crowd->count) {
        gd_error("MotionCrowd3D.%s: the array has %" PRId64
                 " vectors, and is ignored. Pass one for each of the %d characters.",
                 method, size, node->crowd->count);
        return false;
    }
    const float *values = gd.packed_vector3_array_operator_index_const(array, 0);
    size_t fault = mm_first_outside(values, 3 * (size_t)size, -limit, limit) / 3;
    if (fault < (size_t)size)
        gd_error("MotionCrowd3D.%s: vector %zu is NaN or beyond %g, so the array is ignored. Check how it is "
                 "computed.",
                 method, fault, (double)limit);
    else
        memcpy(to, values, (size_t)size * sizeof *to);
    return fault >= (size_t)size;
}

void crowd_set_velocities(gd_instance *self, const void *const *arguments, void *result) {
    const crowd_node *node = playing(self);
    if (node)
        take(node, "set_velocities", arguments[0], FASTEST, node->velocities);
}

void crowd_set_facings(gd_instance *self, const void *const *arguments, void *result) {
    const crowd_node *node = playing(self);
    if (node)
        take(node, "set_facings", arguments[0], FARTHEST, node->facings);
}

void crowd_set_positions(gd_instance *self, const void *const *arguments, void *result) {
    crowd_node *node = playing(self);
    if (node)
        node->has_positions |= take(node, "set_positions", arguments[0], FARTHEST, node->positions);
}

void crowd_get_positions(gd_instance *self, const void *const *arguments, void *result) {
    const crowd_node *node = playing(self);
    if (!node)
        return;
    gd_resize(VECTORS, result, node->crowd->count);
    mm_vec3 *positions = gd.packed_vector3_array_operator_index(result, 0);
    for (int32_t i = 0; i < node->crowd->count; i++)
        positions[i] = node->has_positions ? node->positions[i]
                                           : place_offset((mm_place){0}, node->crowd->members[i].place);
}

void crowd_get_yaws(gd_instance *self, const void *const *arguments, void *result) {
    const crowd_node *node = playing(self);
    if (!node)
        return;
    gd_resize(FLOATS, result, node->crowd->count);
    float *yaws = gd.packed_float32_array_operator_index(result, 0);
    for (int32_t i = 0; i < node->crowd->count; i++)
        yaws[i] = node->crowd->members[i].place.yaw;
}
