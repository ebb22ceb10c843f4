/* For the debugger, which shows an earlier frame on a copy of the character's skeleton. */
#ifndef GHOST_H
#define GHOST_H

#include "mm/character/character.h"
#include "skeleton_link.h"

/* Gives the skeleton with this id the pose that the character shows. */
void ghost_pose(const skeleton_link *link, const mm_character *character, uint64_t skeleton);

#endif
