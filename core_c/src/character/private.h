/* What the files that make up a character share. */
#ifndef MM_CHARACTER_PRIVATE_H
#define MM_CHARACTER_PRIVATE_H

#include <string.h>

#include "mm/character/character.h"

static const float SHORTEST_DT = 1e-6f;

/* After the struct come the pose, the pose of the frame before, and the transition's blends. */
static inline int32_t bone_count(const mm_character *character) {
    return character->database->rig.bone_count;
}
static inline mm_transform *pose_of(const mm_character *character) {
    return (mm_transform *)(character + 1);
}

static inline mm_transform *previous_of(const mm_character *character) {
    return pose_of(character) + bone_count(character);
}

static inline mm_bone_blend *blends_of(const mm_character *character) {
    return (mm_bone_blend *)(previous_of(character) + bone_count(character));
}

static inline void copy_pose(const mm_character *character, mm_transform *to, const mm_transform *from) {
    memmove(to, from, (size_t)bone_count(character) * sizeof *to);
}

/* The move that has the whole body, or NULL. */
static inline const mm_move *body_move(const mm_character *character) {
    const mm_track *track = &character->state.actions.tracks[0];
    return track->playing ? &character->database->repertoire.moves[track->move] : NULL;
}

static inline void clear_targets(mm_character *character) {
    character->input.target = (mm_target){0};
    memset(character->input.later_targets, 0, sizeof character->input.later_targets);
}

/* situation.c */

/* The goal, with the route's velocity if there is a route. `route_point` advances along it. */
mm_goal character_goal(const mm_character *character, int32_t *route_point);

/* Whether it is in the air, and has not merely left the ground for an instant on a stair. */
bool character_is_flying(const mm_character *character);

/* Takes note of the body's flight, and of how steadily it goes, after dt more seconds. */
void character_follow_body(mm_character *character, mm_goal goal, float dt);

/* The play rate that a jump needs, or -1 if none is playing in the air. */
float character_jump_rate(const mm_character *character);

/* What the state rules make of the character's input and movement. */
mm_situation character_situation(const mm_character *character, mm_goal goal);

/* switch.c */

void character_query(const mm_character *character, mm_goal goal, const mm_transform *played, float *query);
void character_search(mm_character *character, mm_goal goal, const mm_situation *situation,
                      const float *query, float seconds);

/* The matcher's playhead has just left `from`: starts the transition, and reports a foot that this put down.
 */
void character_switched(mm_character *character, mm_playhead from);

/* Shows the playing moment at once, as if it had been playing all along. */
void character_cut(mm_character *character);

/* Closes the spans of the locomotion clip, which is at `at`. They open again when locomotion next plays. */
void character_close_events(mm_character *character, mm_playhead at);

/* pose_steps.c */

/* Advances each step that comes between the blended pose and the one that is shown. */
void character_update_steps(mm_character *character, const mm_selecting *selecting);

/* requests.c */

/* Plays dt of every action. Returns whether one had the body, and so has moved the matcher's playhead. */
bool character_advance_actions(mm_character *character, mm_goal goal, float dt);

#endif
