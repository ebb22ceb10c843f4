/* The list of matchers, and fetching the next ones in it ahead of their turn. */
#include "character/node.h"
#include "mm/base/prefetch.h"

static const size_t SKELETON_BYTES = 1536; /* about what a Skeleton3D takes, less its bones */

tick_list matchers = {.scratch_size = sizeof(mm_slot) + sizeof(int32_t)};

void lookahead_fetch(int32_t slot, uint32_t parts) {
    if (slot + 1 < matchers.count && matchers.entries[slot + 1].node)
        prefetch(matchers.entries[slot + 1].node, offsetof(matcher_node, rays) + 64);
    const matcher_node *next = slot < matchers.count ? matchers.entries[slot].node : NULL;
    if (!next || !next->tick.can_process)
        return;
    __builtin_prefetch(next->tick.instance);
    if (!parts || !next->character)
        return;
    prefetch(next->skeleton_place, next->skeleton_place ? SKELETON_BYTES : 0);
    if (parts & (FETCH_BODY | FETCH_FEET))
        mm_character_prefetch(next->character, next->character->database, parts & FETCH_FEET);
    if (parts & FETCH_POSE) {
        prefetch(mm_character_pose(next->character), next->pose_size);
        prefetch(next->written, next->pose_size);
    }
}
