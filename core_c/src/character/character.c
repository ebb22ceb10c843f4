/* A character's life: its start, its teleports, and changes of database. */
#include "mm/base/algebra.h"
#include "mm/base/prefetch.h"
#include "mm/base/random.h"
#include "private.h"

const mm_transform *mm_character_pose(const mm_character *character) {
    return pose_of(character);
}

size_t mm_character_size(const mm_database *database) {
    size_t bones = (size_t)database->rig.bone_count * (2 * sizeof(mm_transform) + sizeof(mm_bone_blend));
    return sizeof(mm_character) + bones;
}

#define FETCH(from, to)                                                                                      \
    prefetch((const char *)character + offsetof(mm_character, from), (to) - offsetof(mm_character, from))
#define AT(field) offsetof(mm_character, field)

/* What only an action, a grip or a third leg uses is passed over. */
void mm_character_prefetch(const mm_character *character, const mm_database *database, bool posing) {
    prefetch(character, AT(input.grips));
    FETCH(state, AT(state.movement.follow) + 1);
    FETCH(state.matcher, AT(state.hands));
    FETCH(state.transition, posing ? AT(state.action_motion) : AT(state.trail));
    FETCH(state.actions, AT(state.actions.tracks[1]));
    if (posing) {
        FETCH(input.ground,
              AT(input.ground) + (size_t)database->rig.leg_count * sizeof *character->input.ground);
        FETCH(state.feet, AT(state.feet.feet) + (size_t)database->rig.leg_count * sizeof(mm_foot));
    }
}

/* Keeps characters from breathing and searching in step. With no seed, where each stands tells them apart. */
static float stagger_of(int32_t seed, mm_place place) {
    if (seed)
        return random_fraction(seed, UINT32_MAX);
    float ground[2] = {(float)place.x + 0.0f, (float)place.z + 0.0f};
    uint32_t bits[2];
    memcpy(bits, ground, sizeof bits);
    return bits[0] || bits[1] ? random_fraction((int32_t)bits[0], bits[1]) : 0;
}

void mm_character_reset(mm_character *character, mm_place place) {
    mm_character_state *state = &character->state;
    mm_character_interrupt(character);
    mm_matcher matcher = state->matcher;
    mm_matcher_reset(&matcher);
    int32_t route_point = mm_route_rejoin(&character->input.route, place, state->route_point);
    mm_follow follow = state->movement.follow;
    memset(state, 0, sizeof *state);
    state->route_point = route_point;
    state->movement = mm_movement_at_rest(place.yaw);
    if (follow.follows)
        mm_follow_receive(&state->movement.follow, follow.target, place);
    state->place = place;
    state->place.yaw = state->movement.yaw;
    state->matcher = matcher;
    state->warp = mm_warp_none();

    /* Stand: find the pose that is most like the rest pose at a standstill. */
    const mm_database *database = character->database;
    copy_pose(character, pose_of(character), database->rig.rest);
    copy_pose(character, previous_of(character), database->rig.rest);
    mm_route route = character->input.route;
    character->input.route.count = 0;
    float query[MM_MAX_DIMENSIONS];
    character_query(character, (mm_goal){0}, NULL, query);
    character_search(character, (mm_goal){0}, &(mm_situation){.enter = database->known.idle, .resting = true},
                     query, 0);
    character->input.route = route;

    const mm_clip *clip = &database->clips[state->matcher.at.clip];
    float stagger = stagger_of(character->settings.seed, place);
    if (clip->loop)
        state->switched_to = state->matcher.at =
            mm_playhead_after(database, state->matcher.at, stagger * clip->duration);
    state->matcher.until_search *= stagger;
    state->matcher.since_switch = character->settings.min_switch_interval;
    character_cut(character);
}

void mm_character_init(mm_character *character, const mm_database *database, const mm_settings *settings) {
    memset(character, 0, mm_character_size(database));
    character->database = database;
    character->settings = *settings;
    mm_character_reset(character, (mm_place){0});
}

void mm_character_take_up(mm_character *character, const mm_character *other) {
    mm_character_state *state = &character->state;
    mm_character_reset(character, other->state.place);
    character->input = other->input;
    clear_targets(character);
    memset(character->input.grips, 0, sizeof character->input.grips);
    state->movement = other->state.movement;
    state->trail = other->state.trail;
    state->gaze = other->state.gaze;
    state->route_point = other->state.route_point;
    state->air = other->state.air;
    state->air_seconds = other->state.air_seconds;
    state->matcher.must_search = true;
}

void mm_character_set_database(mm_character *character, const mm_database *database) {
    mm_character_state *state = &character->state;
    mm_character_interrupt(character);
    /* A layer cannot fade out of clips that are gone, so it becomes part of the pose to blend from. */
    mm_layers_apply(&state->actions, character->database, character->input.dimming, pose_of(character));
    mm_layers_apply(&state->actions, character->database, character->input.dimming, previous_of(character));
    state->actions = (mm_actions){0};
    character->database = database;
    character->input.filter = (mm_filter){0};
    character->input.user = NULL;
    state->matcher.at = state->switched_to = (mm_playhead){0};
    state->transition.fade_count = 0;
    state->foreign_pose |= state->placed;
    mm_matcher_reset(&state->matcher);
}

void mm_character_blend_from(mm_character *character, const mm_transform *previous, const mm_transform *pose,
                             float dt) {
    mm_character_state *state = &character->state;
    mm_character_interrupt(character);
    state->actions = (mm_actions){0};
    copy_pose(character, previous_of(character), previous);
    copy_pose(character, pose_of(character), pose);
    state->last_dt = state->last_seconds = maxf(dt, 0);
    state->feet = (mm_feet){0};
    state->warp = mm_warp_none();
    state->transition = (mm_transition){0};
    state->foreign_pose = state->matcher.must_search = true;
}

void mm_character_carry(mm_character *character, mm_frame carried) {
    character->state.place = place_moved(character->state.place, carried.position);
    character->state.place.yaw = wrap_angle(character->state.place.yaw + carried.yaw);
}

void mm_character_transplant(mm_character *character, mm_place place) {
    mm_movement *movement = &character->state.movement;
    float turn = wrap_angle(place.yaw - character->state.place.yaw);
    mm_vec3 *vectors[] = {
        &movement->velocity,          &movement->real_velocity,         &movement->real_acceleration,
        &movement->steering.velocity, &movement->steering.acceleration, &movement->gap,
        &movement->obstacle,          &character->input.goal.velocity,  &character->input.goal.facing};
    for (size_t i = 0; i < sizeof vectors / sizeof *vectors; i++)
        *vectors[i] = vec3_turn(*vectors[i], turn);
    mm_movement_turn(movement, turn);
    movement->detour = VEC3_ZERO;
    character->state.place = character->input.body = place;
    memset(character->input.ground, 0, sizeof character->input.ground);
}

mm_place mm_character_probe(const mm_character *character, int32_t foot, int32_t probe) {
    mm_place place = character->state.place;
    return place_moved(place, vec3_turn(mm_feet_probe(&character->state.feet, foot, probe), place.yaw));
}
