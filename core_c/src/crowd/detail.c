#include "mm/crowd/detail.h"

static const uint32_t FRAMES_A_POSE[] = {1, 1, 3, 8};

int32_t mm_detail_at(float distance, float reduced_distance, float far_distance) {
    if (far_distance > 0 && distance > far_distance)
        return MM_DETAIL_FAR;
    return reduced_distance > 0 && distance > reduced_distance ? MM_DETAIL_REDUCED : MM_DETAIL_FULL;
}

bool mm_detail_update(mm_detail *detail, mm_character *character, int32_t level, float dt, uint32_t turn) {
    int32_t earlier = detail->level;
    if (level > MM_DETAIL_REDUCED && character->state.actions.busy)
        level = MM_DETAIL_REDUCED;
    *detail = (mm_detail){level, detail->unanimated_seconds + dt};
    character->input.coarse = level != MM_DETAIL_FULL;
    return level < earlier || turn % FRAMES_A_POSE[level] == 0;
}
