/* For the debugger, which shows an earlier frame on a copy of the character's skeleton. */
#ifndef GHOST_H
#define GHOST_H

#include "skeleton_link.h"

struct mm_character;

/* Gives the skeleton with this id the pose that the character shows. */
void ghost_pose(const skeleton_link *link, const struct mm_character *character, uint64_t skeleton);

#endif
