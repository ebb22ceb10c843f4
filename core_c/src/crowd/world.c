#include "mm/crowd/world.h"

#include <stdlib.h>

#include "mm/base/algebra.h"

static const float STEEPEST = 0.6f; /* of a floor's normal: about 53 degrees */
static const float LEAST_CELL = 1, ON_THE_EDGE = 1e-4f;
static const double MOST_CELLS = 1 << 20, MOST_ENTRIES = 1 << 24;

/* `u` and `v` give how far a point is along two of its edges, and `rise` its height, from the corner. */
typedef struct floor_piece {
    mm_vec3 corner;
    float u[2], v[2], rise[2];
} floor_piece;

typedef struct wall_piece {
    float x, z, along[2], low, high;
} wall_piece;

typedef union piece {
    floor_piece floor;
    wall_piece wall;
} piece;

typedef struct extent {
    float low[2], high[2];
    bool is_wall;
} extent;

/* Each cell has two lists: its floors, then its walls. */
struct mm_world {
    float origin[2], cells_a_metre;
    int32_t size[2];
    int32_t *starts, *entries;
    piece *pieces;
};

/* False for a triangle with no area. */
static bool cut_piece(const mm_vec3 *corners, float radius, piece *made, extent *reach) {
    mm_vec3 a = corners[0], b = vec3_sub(corners[1], a), c = vec3_sub(corners[2], a), up = vec3_cross(b, c);
    float area = vec3_length(up);
    if (!(area > 1e-9f && area < 1e18f))
        return false;
    *reach = (extent){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}, fabsf(up.y) < STEEPEST * area};
    wall_piece wall = {.low = INFINITY, .high = -INFINITY};
    float margin = reach->is_wall ? radius : 0, longest = -1;
    for (int32_t i = 0; i < 3; i++) {
        mm_vec3 at = corners[i], edge = vec3_flat(vec3_sub(corners[(i + 1) % 3], at));
        reach->low[0] = minf(reach->low[0], at.x - margin),
        reach->high[0] = maxf(reach->high[0], at.x + margin);
        reach->low[1] = minf(reach->low[1], at.z - margin),
        reach->high[1] = maxf(reach->high[1], at.z + margin);
        wall.low = minf(wall.low, at.y), wall.high = maxf(wall.high, at.y);
        if (vec3_length(edge) > longest)
            longest = vec3_length(edge),
            wall = (wall_piece){at.x, at.z, {edge.x, edge.z}, wall.low, wall.high};
    }
    if (reach->is_wall)
        made->wall = wall;
    else
        made->floor = (floor_piece){
            a, {-c.z / up.y, c.x / up.y}, {b.z / up.y, -b.x / up.y}, {-up.x / up.y, -up.z / up.y}};
    return true;
}

static int32_t cell_along(const mm_world *world, int32_t axis, float at) {
    return (int32_t)clampf((at - world->origin[axis]) * world->cells_a_metre, 0,
                           (float)(world->size[axis] - 1));
}

/* The finest grid that keeps within the limits. Returns how many entries it may have. */
static size_t lay_out(mm_world *world, const extent *extents, int32_t count) {
    extent all = extents[0];
    for (int32_t i = 0; i < 2 * count; i++) {
        all.low[i % 2] = minf(all.low[i % 2], extents[i / 2].low[i % 2]);
        all.high[i % 2] = maxf(all.high[i % 2], extents[i / 2].high[i % 2]);
    }
    for (double cell = LEAST_CELL;; cell *= 1.5) {
        double size[2], entries = 0;
        for (int32_t axis = 0; axis < 2; axis++)
            size[axis] = floor((double)(all.high[axis] - all.low[axis]) / cell) + 1;
        for (const extent *each = extents; each < extents + count; each++)
            entries += (ceil((double)(each->high[0] - each->low[0]) / cell) + 2) *
                       (ceil((double)(each->high[1] - each->low[1]) / cell) + 2);
        if (size[0] * size[1] <= MOST_CELLS && entries <= MOST_ENTRIES + 9.0 * count) {
            *world = (mm_world){{all.low[0], all.low[1]},
                                (float)(1 / cell),
                                {(int32_t)size[0], (int32_t)size[1]},
                                .pieces = world->pieces};
            return (size_t)entries;
        }
    }
}

/* With no `entries` it counts each list; with them it fills each from its end. */
static void enter(const mm_world *world, const extent *extents, int32_t count, int32_t *entries) {
    for (int32_t i = 0; i < count; i++) {
        const extent *each = &extents[i];
        for (int32_t z = cell_along(world, 1, each->low[1]); z <= cell_along(world, 1, each->high[1]); z++)
            for (int32_t x = cell_along(world, 0, each->low[0]); x <= cell_along(world, 0, each->high[0]);
                 x++) {
                int32_t *start = &world->starts[2 * (z * world->size[0] + x) + each->is_wall];
                if (entries)
                    entries[--*start] = i;
                else
                    ++*start;
            }
    }
}

mm_world *mm_world_create(const mm_vec3 *vertices, const int32_t *indices, int32_t triangle_count,
                          float radius) {
    mm_world *world = calloc(1, sizeof *world);
    extent *extents = calloc((size_t)triangle_count + 1, sizeof *extents);
    int32_t count = 0;
    if (world && extents && (world->pieces = calloc((size_t)triangle_count + 1, sizeof(piece))))
        for (const int32_t *at = indices; at < indices + 3 * (size_t)triangle_count; at += 3)
            count += cut_piece((mm_vec3[]){vertices[at[0]], vertices[at[1]], vertices[at[2]]}, radius,
                               &world->pieces[count], &extents[count]);
    size_t entries = count ? lay_out(world, extents, count) : 0;
    int32_t lists = count ? 2 * world->size[0] * world->size[1] : 0;
    if (count && (world->starts = calloc((size_t)lists + 1, sizeof(int32_t))) &&
        (world->entries = calloc(entries, sizeof(int32_t)))) {
        enter(world, extents, count, NULL);
        for (int32_t i = 0; i < lists; i++)
            world->starts[i + 1] += world->starts[i];
        enter(world, extents, count, world->entries);
    } else {
        mm_world_destroy(world);
        world = NULL;
    }
    free(extents);
    return world;
}

void mm_world_destroy(mm_world *world) {
    if (!world)
        return;
    free(world->starts);
    free(world->entries);
    free(world->pieces);
    free(world);
}

static const int32_t *lists_at(const mm_world *world, mm_vec3 at) {
    return &world->starts[2 * (cell_along(world, 1, at.z) * world->size[0] + cell_along(world, 0, at.x))];
}

mm_ground mm_world_floor(const mm_world *world, mm_vec3 from) {
    const int32_t *lists = lists_at(world, from);
    const floor_piece *best = NULL;
    float nearest = INFINITY, height = 0;
    for (int32_t i = lists[0]; i < lists[1]; i++) {
        const floor_piece *each = &world->pieces[world->entries[i]].floor;
        float x = from.x - each->corner.x, z = from.z - each->corner.z;
        float u = each->u[0] * x + each->u[1] * z, v = each->v[0] * x + each->v[1] * z;
        if (minf(minf(u, v), 1 - u - v) < -ON_THE_EDGE)
            continue;
        float y = each->corner.y + each->rise[0] * x + each->rise[1] * z;
        float gap = y <= from.y ? from.y - y : 1e4f + y - from.y;
        if (gap < nearest)
            nearest = gap, height = y, best = each;
    }
    return best ? (mm_ground){true, height, vec3_normalize((mm_vec3){-best->rise[0], 1, -best->rise[1]})}
                : (mm_ground){0};
}

mm_vec3 mm_world_clear(const mm_world *world, mm_vec3 base, float radius, float height) {
    const int32_t *lists = lists_at(world, base);
    for (int32_t i = lists[1]; i < lists[2]; i++) {
        const wall_piece *wall = &world->pieces[world->entries[i]].wall;
        if (wall->high <= base.y || wall->low >= base.y + height)
            continue;
        mm_vec3 along = {wall->along[0], 0, wall->along[1]}, off = {base.x - wall->x, 0, base.z - wall->z};
        off = vec3_add_scaled(off, along, -clampf(vec3_dot(off, along) / vec3_dot(along, along), 0, 1));
        float squared = vec3_dot(off, off);
        if (squared < radius * radius && squared > 1e-12f)
            base = vec3_add_scaled(base, off, radius / sqrtf(squared) - 1);
    }
    return base;
}
