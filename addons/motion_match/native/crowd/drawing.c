/* Puts a crowd's bones into the texture that its shader skins from. */
#include "crowd/node.h"
#include "mm/base/simd.h"

GD_METHOD(GeometryInstance3D, set_custom_aabb);
GD_METHOD(ImageTexture, update);

static const float BOUNDS_STEP = 4; /* metres: the renderer is told only when the crowd crosses such a line */

static void write_matrix(const mm_transform *bone, const crowd_slot *slot, float *out) {
    mm_quat q = bone->rotation;
    mm_vec3 t = bone->translation;
    float x = 2 * q.x, y = 2 * q.y, z = 2 * q.z;
    f4 a = f4_load(slot->bind[0]), b = f4_load(slot->bind[1]), c = f4_load(slot->bind[2]), w = {0, 0, 0, 1};
    f4_store(out, a * (1 - y * q.y - z * q.z) + b * (x * q.y - z * q.w) + c * (x * q.z + y * q.w) + w * t.x);
    f4_store(out + 4,
             a * (x * q.y + z * q.w) + b * (1 - x * q.x - z * q.z) + c * (y * q.z - x * q.w) + w * t.y);
    f4_store(out + 8,
             a * (x * q.z - y * q.w) + b * (y * q.z + x * q.w) + c * (1 - x * q.x - y * q.y) + w * t.z);
}

static void write_character(void *context, int32_t index, const mm_member *member,
                            const mm_transform *bones) {
    static const mm_transform frame = {{0, 0, 0, 1}, {0, 0, 0}};
    const crowd_node *node = context;
    float *out = node->texels + 4 * (size_t)index * (1 + 3 * (size_t)node->slot_count);
    f4_store(out,
             (f4){(float)member->place.x, (float)member->place.y, (float)member->place.z, member->place.yaw});
    crowd_note(node, index, bones);
    if (member->agent.index < 0)
        memset(out + 4, 0, 12 * (size_t)node->slot_count * sizeof *out);
    for (int32_t i = 0; bones && i < node->slot_count; i++)
        write_matrix(node->slots[i].bone < 0 ? &frame : &bones[node->slots[i].bone], &node->slots[i],
                     out + 4 + 12 * i);
}

void crowd_open_image(crowd_node *node) {
    node->texels = (float *)gd.image_ptrw(gd_object(node->image));
}

void crowd_prepare_place(crowd_node *node, int32_t index, mm_vec3 position) {
    crowd_open_image(node);
    node->positions[index] = position;
    node->errands[index].wants_path = true;
}

static float step_below(float x) {
    return BOUNDS_STEP * floorf(x / BOUNDS_STEP);
}

static void update_bounds(crowd_node *node) {
    mm_vec3 low = {INFINITY, INFINITY, INFINITY}, high = vec3_scale(low, -1);
    for (int32_t i = 0; i < node->crowd->count; i++) {
        mm_vec3 at = place_offset((mm_place){0}, node->crowd->members[i].place);
        low = (mm_vec3){minf(low.x, at.x), minf(low.y, at.y), minf(low.z, at.z)};
        high = (mm_vec3){maxf(high.x, at.x), maxf(high.y, at.y), maxf(high.z, at.z)};
    }
    float r = node->radius;
    low = (mm_vec3){step_below(low.x - r), step_below(low.y - r), step_below(low.z - r)};
    high = (mm_vec3){-step_below(-high.x - r), -step_below(-high.y - r), -step_below(-high.z - r)};
    mm_vec3 bounds[2] = {low, vec3_sub(high, low)};
    if (memcmp(bounds, node->bounds, sizeof bounds) == 0)
        return;
    memcpy(node->bounds, bounds, sizeof bounds);
    void *mesh;
    for (int32_t i = 0; i < node->mesh_count; i++)
        if ((mesh = gd_object(node->meshes[i])))
            gd_call(&GeometryInstance3D_set_custom_aabb, mesh, GD_ARGS(bounds), NULL);
}

void crowd_show(crowd_node *node) {
    void *image = gd_object(node->image);
    gd_call(&ImageTexture_update, gd_object(node->texture), GD_ARGS(&image), NULL);
    update_bounds(node);
}

void crowd_start(crowd_node *node) {
    node->crowd->write = write_character;
    node->crowd->write_context = node;
    node->bounds[1] = VEC3_ZERO;
    node->has_positions = false;
    crowd_open_image(node);
    node->watched_count = 0;
    for (int32_t i = 0; i < node->crowd->count; i++) {
        bool is_lent = node->crowd->members[i].agent.index < 0;
        mm_crowd_character(node->crowd, i)->log =
            (mm_event_log){node->logs + CROWD_EVENTS * (size_t)i, CROWD_EVENTS, 0};
        mm_crowd_sync(node->crowd, i);
        if (is_lent)
            mm_crowd_lend(node->crowd, i);
    }
    crowd_show(node);
}
