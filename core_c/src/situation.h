#ifndef MM_SITUATION_H
#define MM_SITUATION_H

#include "mm/character.h"

/* The goal, with the route's velocity if there is a route. `route_point` advances along it. */
mm_goal character_goal(const mm_character *character, int32_t *route_point);

/* Whether it is in the air, and has not merely left the ground for an instant on a stair. */
bool character_is_flying(const mm_character *character);

/* What the state rules make of the character's input and movement. */
mm_situation character_situation(const mm_character *character, mm_goal goal);

#endif
