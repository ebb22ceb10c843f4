#include "database/checks.h"
#include "mm/character/character.h"

static bool is_playhead(const mm_database *database, mm_playhead at) {
    return within(at.clip, database->clip_count) && at.time >= 0 &&
           at.time <= database->clips[at.clip].duration;
}

static bool are_fades(const mm_database *database, const mm_fade *fades, int32_t count, bool may_be_empty) {
    for (int32_t i = 0; i < count && i < MM_MAX_FADES; i++)
        if (!is_playhead(database, fades[i].at) && !(may_be_empty && fades[i].at.clip == -1))
            return false;
    return within(count, MM_MAX_FADES + 1);
}

static bool is_track(const mm_database *database, const mm_track *track, int32_t index) {
    const mm_repertoire *repertoire = &database->repertoire;
    if (!are_fades(database, track->fades, track->fade_count, true) || track->move < 0 ||
        (track->move >= repertoire->move_count && (track->playing || track->move > 0)))
        return false;
    if (!within(track->suspended, repertoire->action_count + 1) ||
        (track->suspended && (repertoire->actions[track->suspended - 1].hold < 0 ||
                              repertoire->actions[track->suspended - 1].track != index)))
        return false;
    if (!track->playing)
        return true;
    const mm_move *move = &repertoire->moves[track->move];
    return is_playhead(database, track->at) && repertoire->actions[move->action].track == index &&
           (!track->queued || move->next >= 0);
}

bool mm_character_check(const mm_character *character) {
    const mm_database *database = character->database;
    const mm_character_state *state = &character->state;
    bool sound = is_playhead(database, state->matcher.at) && is_playhead(database, state->switched_to) &&
                 is_playhead(database, state->matcher.left) &&
                 are_fades(database, state->transition.fades, state->transition.fade_count, false) &&
                 within(state->trail.newest, MM_TRAIL_STEPS) && state->route_point >= 0 &&
                 state->actions.busy >> (database->repertoire.layer_count + 1) == 0;
    for (int32_t i = 0; sound && i < MM_BARRED_CLIPS; i++)
        sound = within(state->matcher.barred[i].clip, database->clip_count);
    for (int32_t i = 0; sound && i < MM_HANDS; i++)
        sound = within(character->input.grips[i].carrier, database->rig.bone_count + 1) &&
                within(state->hands[i].grip.carrier, database->rig.bone_count + 1);
    for (int32_t i = 0; sound && i < MM_TRACKS; i++)
        sound = is_track(database, &state->actions.tracks[i], i);
    return sound;
}
