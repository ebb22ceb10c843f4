/* Levels of detail, for a crowd's members and for a host's own characters. At each, a body still moves in
 * every frame. */
#ifndef MM_DETAIL_H
#define MM_DETAIL_H

#include "mm/character/character.h"

enum {
    MM_DETAIL_FULL,
    MM_DETAIL_REDUCED, /* half as many searches, and no leg IK */
    MM_DETAIL_FAR,     /* the same, and it is animated in one frame of three */
    MM_DETAIL_HIDDEN   /* the same, in one frame of eight */
};

typedef struct mm_detail {
    int32_t level;
    float unanimated_seconds; /* the host selects for these, and zeroes them */
} mm_detail;

/* Either limit may be zero, for never. */
int32_t mm_detail_at(float distance, float reduced_distance, float far_distance);

/* Puts a character at a level for a frame of dt seconds, and returns whether to animate it in this one. While
 * an action plays it goes no lower than reduced, since a game's rules hang on those events. `turn` counts
 * frames, from a different start for each character. */
bool mm_detail_update(mm_detail *detail, mm_character *character, int32_t level, float dt, uint32_t turn);

#endif
