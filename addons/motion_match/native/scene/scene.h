/* The little of Godot's scene that several kinds of node need. */
#ifndef SCENE_H
#define SCENE_H

#include "bridge/engine.h"
#include "mm/base/algebra.h"

/* Godot's notifications. */
enum { PREDELETE = 1, ENTER_TREE = 10, EXIT_TREE, PAUSED = 14, UNPAUSED, PARENTED = 18 };
enum { INTERNAL_PROCESS = 25, INTERNAL_PHYSICS_PROCESS, DISABLED = 28, ENABLED };

typedef struct gd_transform {
    mm_vec3 rows[3], origin;
} gd_transform;

static inline mm_vec3 gd_transform_vector(const gd_transform *t, mm_vec3 v) {
    return (mm_vec3){vec3_dot(t->rows[0], v), vec3_dot(t->rows[1], v), vec3_dot(t->rows[2], v)};
}

static inline mm_vec3 gd_transform_point(const gd_transform *t, mm_vec3 point) {
    return vec3_add(t->origin, gd_transform_vector(t, point));
}

/* Into a transform's own space. Its axes are taken to be at right angles. */
static inline mm_vec3 gd_transform_into(const gd_transform *t, mm_vec3 point) {
    mm_vec3 v = vec3_sub(point, t->origin), turned = VEC3_ZERO, squares = VEC3_ZERO;
    for (int32_t row = 0; row < 3; row++) {
        mm_vec3 r = t->rows[row];
        turned = vec3_add_scaled(turned, r, row == 0 ? v.x : row == 1 ? v.y : v.z);
        squares = vec3_add(squares, (mm_vec3){r.x * r.x, r.y * r.y, r.z * r.z});
    }
    return (mm_vec3){turned.x / squares.x, turned.y / squares.y, turned.z / squares.z};
}

/* Call a method that has no arguments. */
static inline bool gd_get_bool(gd_method *method, void *object) {
    uint8_t value;
    gd_call(method, object, NULL, &value);
    return value;
}

static inline float gd_get_float(gd_method *method, void *object) {
    double value;
    gd_call(method, object, NULL, &value);
    return (float)value;
}

static inline mm_vec3 gd_get_vec3(gd_method *method, void *object) {
    mm_vec3 value;
    gd_call(method, object, NULL, &value);
    return value;
}

/* The node, or NULL if it has been freed or is outside the tree. */
void *scene_node(uint64_t id);

/* With physics interpolation, where a node is drawn lags where it is. */
gd_transform scene_transform(void *node);
gd_transform scene_drawn_transform(void *node);

bool scene_in_physics(void);
bool scene_in_editor(void);

/* The length of this physics step or drawn frame, with the engine's time scale. */
double scene_delta(void *node, bool physics);

#endif
