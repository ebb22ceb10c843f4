/* The walk down a tree, written once. Each kernel includes this after defining `lanes`, 16 int32 that wrap
 * on overflow, and these operations. `factors` is NULL in the rotated view.
 *
 *   lanes_splat(value), lanes_add(a, b), lanes_load(from), lanes_store(to, a)
 *   lanes_add_boxes(sum, blocks, point, factors)   adds the squared distance to 16 boxes, in one pair
 *   lanes_add_points(sum, block, point, factors)   the same, to 16 points
 *   lanes_within(a, threshold)                     a bit for each lane that is not above the threshold
 *   lanes_keys(a, open)                            bits 4 to 30 of each lane, then its number;
 *                                                  INT32_MAX where its bit in `open` is not set
 *   lanes_least(a)                                 the least lane, taken as unsigned
 *
 * It may also define the macro lanes_holding, in place of the function below. */
#include "points.h"
#include "probe.h"

ALWAYS_INLINE const int16_t *factors_at(const search_probe *probe, index_view view, size_t pair) {
    return view == PLAIN ? probe->factors + 2 * pair : NULL;
}

ALWAYS_INLINE const int16_t *boxes_of(const search_probe *probe, size_t node) {
    return probe->boxes + node * probe->pairs * 2 * BLOCK;
}

ALWAYS_INLINE lanes box_heads(const search_probe *probe, index_view view, const int16_t *boxes) {
    lanes sum = lanes_splat(0);
#pragma GCC unroll 8
    for (size_t pair = 0; pair < HEAD_PAIRS; pair++)
        sum = lanes_add_boxes(sum, boxes + pair * 2 * BLOCK, probe->point + 2 * pair,
                              factors_at(probe, view, pair));
    return sum;
}

ALWAYS_INLINE lanes box_tails(const search_probe *probe, index_view view, const int16_t *boxes) {
    lanes sum = lanes_splat(0);
    for (size_t pair = HEAD_PAIRS; pair < (size_t)probe->pairs; pair++)
        sum = lanes_add_boxes(sum, boxes + pair * 2 * BLOCK, probe->point + 2 * pair,
                              factors_at(probe, view, pair));
    return sum;
}

ALWAYS_INLINE void prefetch(const int16_t *blocks, size_t count) {
#pragma GCC unroll 16
    for (size_t i = 0; i < count; i++)
        __builtin_prefetch(blocks + i * BLOCK);
}

ALWAYS_INLINE int32_t lane_of(int64_t key) {
    return key & (LANES - 1);
}

/* The least key that is `from` or more; more than any threshold if there is none. */
ALWAYS_INLINE int64_t next_key(lanes keys, int64_t from) {
    return from + lanes_least(lanes_add(keys, lanes_splat((int32_t)-from)));
}

#ifndef lanes_holding
ALWAYS_INLINE uint32_t lanes_holding(const uint64_t *classes, uint64_t wanted) {
    uint32_t bits = 0;
#pragma GCC unroll 16
    for (int lane = LANES - 1; lane >= 0; lane--)
        bits = 2 * bits + ((classes[lane] & wanted) != 0);
    return bits;
}
#endif

/* A bit for each child that exists and holds an open class. */
ALWAYS_INLINE uint32_t open_children(const search_probe *probe, size_t node, int32_t count) {
    uint32_t open = count < LANES ? (1u << count) - 1 : UINT16_MAX;
    if (probe->barred_groups & probe->tree->groups)
        open &= lanes_holding(probe->tree->classes[node].groups, ~probe->barred_groups);
    if (probe->barred_slices & probe->tree->slices)
        open &= lanes_holding(probe->tree->classes[node].slices, ~probe->barred_slices);
    return open;
}

ALWAYS_INLINE const int16_t *head_of(const search_probe *probe, size_t leaf) {
    return probe->heads + leaf * HEAD_PAIRS * BLOCK;
}

ALWAYS_INLINE const int16_t *tail_of(const search_probe *probe, size_t leaf) {
    return probe->tails + leaf * (probe->pairs - HEAD_PAIRS) * BLOCK;
}

ALWAYS_INLINE lanes leaf_heads(const search_probe *probe, index_view view, size_t leaf) {
    lanes sum = lanes_splat(0);
#pragma GCC unroll 8
    for (size_t pair = 0; pair < HEAD_PAIRS; pair++)
        sum = lanes_add_points(sum, head_of(probe, leaf) + pair * BLOCK, probe->point + 2 * pair,
                               factors_at(probe, view, pair));
    return sum;
}

ALWAYS_INLINE void finish_leaf(search_probe *probe, index_view view, size_t leaf, lanes sum) {
    __builtin_prefetch(probe->tree->lane_rows + leaf * LANES);
    const int16_t *tail = tail_of(probe, leaf);
    for (size_t pair = HEAD_PAIRS; pair < (size_t)probe->pairs; pair++, tail += BLOCK)
        sum = lanes_add_points(sum, tail, probe->point + 2 * pair, factors_at(probe, view, pair));
    if (!lanes_within(sum, probe->threshold))
        return;
    lanes keys = lanes_keys(sum, UINT16_MAX);
    for (int64_t key = next_key(keys, 0); key <= probe->threshold; key = next_key(keys, key + 1))
        mm_probe_offer(probe, leaf * LANES + lane_of(key), (int32_t)key);
}

/* `tails` is the part of each key that lies past the head. Added to a row's head, it bounds the whole row.
 * Most leaves fail on that, unpredictably, so all heads are measured before any branch depends on one. */
ALWAYS_INLINE void visit_leaves(search_probe *probe, index_view view, size_t first, lanes keys, lanes tails) {
    uint32_t open = lanes_within(keys, probe->threshold);
    if (!open)
        return;
    lanes heads[LANES];
    int32_t nearest[LANES];
    lanes_store(nearest, tails);
    for (uint32_t left = open; left; left &= left - 1) {
        int lane = __builtin_ctz(left);
        heads[lane] = leaf_heads(probe, view, first + lane);
        nearest[lane] = (int32_t)((uint32_t)nearest[lane] + lanes_least(heads[lane]));
    }
    keys = lanes_keys(lanes_load(nearest), open);
    for (int64_t key = next_key(keys, 0); key <= probe->threshold; key = next_key(keys, key + 1))
        finish_leaf(probe, view, first + lane_of(key), heads[lane_of(key)]);
}

static void visit_rotated(search_probe *probe, int32_t level, int32_t node);
static void visit_plain(search_probe *probe, int32_t level, int32_t node);

/* Depth first, nearest child first. */
ALWAYS_INLINE void visit_node(search_probe *probe, index_view view, int32_t level, int32_t node) {
    size_t place = probe->tree->first[level] + node;
    const int16_t *boxes = boxes_of(probe, place);
    lanes heads = box_heads(probe, view, boxes);
    if (!lanes_within(heads, probe->threshold))
        return;
    lanes tails = box_tails(probe, view, boxes);
    int32_t first = node * LANES;
    lanes keys = lanes_keys(lanes_add(heads, tails),
                            open_children(probe, place, probe->tree->children[level] - first));
    if (level > 0) {
        const int16_t *children = boxes_of(probe, probe->tree->first[level - 1] + first);
        for (int64_t key = next_key(keys, 0), next; key <= probe->threshold; key = next) {
            next = next_key(keys, key + 1);
            if (next <= probe->threshold)
                prefetch(children + lane_of(next) * probe->pairs * 2 * BLOCK, 2 * HEAD_PAIRS);
            (view == PLAIN ? visit_plain : visit_rotated)(probe, level - 1, first + lane_of(key));
        }
        return;
    }
    visit_leaves(probe, view, (size_t)first, keys, tails);
}

static void visit_rotated(search_probe *probe, int32_t level, int32_t node) {
    visit_node(probe, ROTATED, level, node);
}

static void visit_plain(search_probe *probe, int32_t level, int32_t node) {
    visit_node(probe, PLAIN, level, node);
}

static void walk(search_probe *probe) {
    (probe->view == PLAIN ? visit_plain : visit_rotated)(probe, probe->tree->levels - 1, 0);
}

static bool rotate(search_probe *probe) {
    return rotate_point(probe->point, probe->query, probe->header->axes, probe->header->rotation,
                        probe->index->table.dimensions);
}

static const search_kernel kernel = {rotate, walk};
