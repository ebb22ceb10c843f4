/* Looks for the ground under each heel and toe. It runs with physics, the only time that is always safe. */
#include "character/node.h"

GD_METHOD(Node, is_ancestor_of);
GD_METHOD(Node3D, set_position);
GD_METHOD(RayCast3D, add_exception_rid);
GD_METHOD(RayCast3D, force_raycast_update);
GD_METHOD(RayCast3D, get_collider);
GD_METHOD(RayCast3D, get_collider_rid);
GD_METHOD(RayCast3D, get_collision_normal);
GD_METHOD(RayCast3D, get_collision_point);
GD_METHOD(RayCast3D, is_colliding);
GD_METHOD(RayCast3D, set_target_position);

_Static_assert(sizeof((matcher_node *)0)->rays == MM_MAX_LEGS * MM_PROBES * sizeof(matcher_ray),
               "a ray a probe");

static const float REACH = 0.7f;        /* leg lengths above and below the character */
static const float SAME_PLACE = 0.02f;  /* leg lengths */
static const float FARTHEST_BELOW = 30; /* leg lengths */
static const float STALE_SECONDS = 0.25f;
static const float STEEPEST = 0.5f; /* the least height of a normal; anything steeper is a wall or a body */
static const int32_t MOST_OWN_COLLIDERS = 64;

/* A body that was made through the physics server may belong to any object. */
static bool is_node(void *object) {
    static void *tag;
    if (!tag) {
        gd_name name = gd_name_new("Node");
        tag = gd.classdb_get_class_tag(&name);
        gd_name_free(&name);
    }
    return gd.object_cast_to(object, tag) != NULL;
}

static bool hit_itself(void *ray, void *own) {
    void *collider = NULL;
    uint8_t is_below = 0;
    gd_call(&RayCast3D_get_collider, ray, NULL, &collider);
    if (own && collider && collider != own && is_node(collider))
        gd_call(&Node_is_ancestor_of, own, GD_ARGS(&collider), &is_below);
    return own && (collider == own || is_below);
}

/* Passes through `own` and all below it: the body, its ragdoll and whatever it carries. Each becomes an
 * exception only once it has been hit, because Godot allocates a copy of the exceptions at every cast. */
static bool hits_ground(void *ray, void *own) {
    for (int32_t i = 0; i < MOST_OWN_COLLIDERS; i++) {
        gd_call(&RayCast3D_force_raycast_update, ray, NULL, NULL);
        if (!gd_get_bool(&RayCast3D_is_colliding, ray))
            return false;
        if (!hit_itself(ray, own))
            return true;
        uint64_t rid = 0;
        gd_call(&RayCast3D_get_collider_rid, ray, NULL, &rid);
        gd_call(&RayCast3D_add_exception_rid, ray, GD_ARGS(&rid), NULL);
    }
    return false;
}

static mm_ground cast(const matcher_node *node, void *ray, mm_vec3 at, float reach) {
    void *own = gd_object(node->binding.own_colliders);
    mm_vec3 from = tilt_point_out(node, (mm_vec3){at.x, at.y + reach, at.z}),
            down = tilt_out(node, (mm_vec3){0, -2 * reach, 0});
    gd_call(&Node3D_set_position, ray, GD_ARGS(&from), NULL);
    gd_call(&RayCast3D_set_target_position, ray, GD_ARGS(&down), NULL);
    if (!hits_ground(ray, own))
        return (mm_ground){0};
    mm_vec3 normal = tilt_in(node, gd_get_vec3(&RayCast3D_get_collision_normal, ray));
    return (mm_ground){normal.y > STEEPEST,
                       matcher_point_in(node, gd_get_vec3(&RayCast3D_get_collision_point, ray)).y, normal};
}

/* For the time to land. */
static void measure_clearance(const matcher_node *node, void *ray) {
    mm_character *character = node->character;
    float scale = node->body.scale, reach = FARTHEST_BELOW * character->database->rig.leg_length * scale / 2;
    mm_vec3 at = {(float)node->body.seen.x, (float)node->body.seen.y - reach, (float)node->body.seen.z};
    mm_ground below = cast(node, ray, at, reach);
    character->input.clearance =
        below.found ? (float)node->body.seen.y / scale - below.height : 2 * reach / scale;
}

void ground_probe(matcher_node *node, float dt) {
    mm_character *character = node->character;
    void *ray = gd_object(node->binding.ray);
    if (ray && character->input.airborne)
        measure_clearance(node, ray);
    if (!ray || !character->settings.ground_placement || !character->database->rig.legs_bend)
        return;
    float scale = node->body.scale, leg = character->database->rig.leg_length * scale;
    bool ground_moves = node->body.platform.position.y != 0;
    mm_ground(*ground)[MM_PROBES] = character->input.ground;
    int32_t count = character->database->rig.leg_count * MM_PROBES;
    bool in_the_void = true;
    for (int32_t i = 0; i < count; i++)
        in_the_void &= !ground[i / MM_PROBES][i % MM_PROBES].found;
    for (int32_t i = 0; i < count; i++) {
        matcher_ray *last = &node->rays[i / MM_PROBES][i % MM_PROBES];
        last->seconds_left -= dt;
        bool fresh = last->seconds_left > 0 && !ground_moves;
        if (fresh && in_the_void &&
            fabsf(last->at.y - (float)character->state.place.y * scale) < SAME_PLACE * leg)
            continue;
        mm_place probe = mm_character_probe(character, i / MM_PROBES, i % MM_PROBES);
        mm_vec3 at = vec3_scale(place_offset((mm_place){0}, probe), scale);
        if (fresh && vec3_length(vec3_sub(at, last->at)) < SAME_PLACE * leg)
            continue;
        *last = (matcher_ray){at, STALE_SECONDS};
        ground[i / MM_PROBES][i % MM_PROBES] = cast(node, ray, at, REACH * leg);
    }
}
