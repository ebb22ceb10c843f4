/* A character's life, and its drawn frame. */
#include "mm/base/algebra.h"
#include "mm/base/random.h"
#include "private.h"

/* A body that moves this many leg lengths further in a frame than a sprint would take it has been snapped
 * there. */
static const float SNAP = 0.4f, SPRINT = 10;
static const float SOON = 0.2f;  /* seconds in which most of a step can be taken */
static const float LATER = 0.6f; /* seconds by which a start or a turn is mostly done */

const mm_transform *mm_character_pose(const mm_character *character) {
    return pose_of(character);
}

size_t mm_character_size(const mm_database *database) {
    size_t bones = (size_t)database->rig.bone_count * (2 * sizeof(mm_transform) + sizeof(mm_remnant));
    return sizeof(mm_character) + bones;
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
    if (RECORDED(character, MM_CALL_RESET, .place = place))
        return;
    mm_character_state *state = &character->state;
    mm_character_interrupt(character);
    mm_matcher matcher = state->matcher;
    mm_matcher_reset(&matcher);
    int32_t route_point = mm_route_rejoin(&character->input.route, place, state->route_point);
    memset(state, 0, sizeof *state);
    state->route_point = route_point;
    state->movement = mm_movement_at_rest(place.yaw);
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
    character_search(character, (mm_goal){0}, &(mm_situation){.enter = database->known.idle, .resting = true},
                     NULL, 0);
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
    character->input.target = (mm_target){0};
    state->movement = other->state.movement;
    state->trail = other->state.trail;
    state->gaze = other->state.gaze;
    state->route_point = other->state.route_point;
    state->air_seconds = other->state.air_seconds;
    state->matcher.must_search = true;
}

void mm_character_set_database(mm_character *character, const mm_database *database) {
    if (RECORDED(character, MM_CALL_SET_DATABASE, .database = database))
        return;
    mm_character_state *state = &character->state;
    mm_character_interrupt(character);
    /* A layer cannot fade out of clips that are gone, so it becomes part of the pose to blend from. */
    mm_layers_apply(&state->actions, character->database, pose_of(character));
    mm_layers_apply(&state->actions, character->database, previous_of(character));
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
    if (RECORDED(character, MM_CALL_BLEND_FROM, .seconds = dt, .pose = pose, .previous_pose = previous))
        return;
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

mm_place mm_character_probe(const mm_character *character, int32_t foot, int32_t probe) {
    mm_place place = character->state.place;
    return place_moved(place, vec3_turn(mm_feet_probe(&character->state.feet, foot, probe), place.yaw));
}

bool mm_character_will_search(const mm_character *character, float dt) {
    int32_t route_point = character->state.route_point;
    mm_situation situation = character_situation(character, character_goal(character, &route_point));
    return dt >= SHORTEST_DT && !body_move(character) &&
           mm_matcher_due(&character->state.matcher, character->database, &character->settings,
                          &character->input.filter, &situation, dt * character->state.warp.rate);
}

/* Returns how it moved, as seen from where it was. */
static mm_frame arrive(mm_character *character, mm_place shown, float dt) {
    mm_character_state *state = &character->state;
    mm_frame step = mm_place_step(state->place, shown);
    if (!state->placed ||
        vec3_length(step.position) > SNAP * character->database->rig.leg_length +
                                         maxf(SPRINT, 2 * vec3_length(character->input.goal.velocity)) * dt) {
        step = (mm_frame){0};
        state->feet = (mm_feet){0};
    }
    state->place = shown;
    mm_trail_add(&state->trail, (mm_frame){vec3_flat(step.position), step.yaw}, dt);
    return step;
}

static void advance_locomotion(mm_character *character, const mm_situation *situation, float dt,
                               float seconds) {
    mm_character_state *state = &character->state;
    const mm_database *database = character->database;
    if (!state->events_open)
        mm_events_cut(&character->log, database, state->matcher.at, MM_EVENT_BEGIN);
    state->events_open = true;
    if (character->log.capacity > 0)
        mm_events_advance(&character->log, database, state->matcher.at, seconds,
                          character_is_flying(character) ? NULL : state->muted_steps);
    mm_matcher_advance(&state->matcher, database, situation, dt, seconds);
}

static void animate(mm_character *character, float dt, float seconds) {
    mm_character_state *state = &character->state;
    const mm_database *database = character->database;
    const mm_settings *settings = &character->settings;
    mm_transition_advance(&state->transition, database, settings, dt, seconds);
    copy_pose(character, previous_of(character), pose_of(character));
    mm_transition_sample(&state->transition, database, settings, state->matcher.at, pose_of(character));
    mm_transition_apply(&state->transition, remnants_of(character), bone_count(character), settings,
                        pose_of(character));
    state->root_velocity = frame_add_scaled(mm_playhead_velocity(database, state->matcher.at),
                                            mm_transition_root_offset(&state->transition, settings, 0), 1);
    state->last_dt = dt;
    state->last_seconds = seconds;
}

static void update_warp(mm_character *character, mm_goal goal, float dt) {
    mm_character_state *state = &character->state;
    const mm_movement *movement = &state->movement;
    /* Under root motion the body goes as the warps make it go, so they aim at the steering instead. */
    bool follows_body = character->settings.movement == MM_MOVEMENT_CONTROLLER || movement->held_seconds > 0;
    mm_vec3 wanted =
        vec3_turn(follows_body ? movement->real_velocity : movement->steering.velocity, -state->place.yaw);
    mm_playhead later = mm_playhead_after(character->database, state->matcher.at, LATER);
    mm_mismatch mismatch = {
        .animated = state->root_velocity.position,
        .wanted = wanted,
        .animated_speed_later =
            vec3_length(vec3_flat(mm_playhead_velocity(character->database, later).position)),
        .wanted_speed_later = vec3_length(movement->held_seconds > 0 ? wanted : goal.velocity),
        .unevenness = mm_terrain_unevenness(&state->feet.terrain, character->database->rig.leg_length),
    };
    if (character_is_flying(character) || body_move(character))
        mismatch = (mm_mismatch){0};
    mm_warp_update(&state->warp, &character->settings, &character->database->rig, &mismatch, dt);
}

static bool has_leg_ik(const mm_character *character) {
    const mm_settings *settings = &character->settings;
    return !character->input.coarse &&
           (settings->foot_lock || settings->ground_placement || settings->stride_warping);
}

static void update_feet(mm_character *character, mm_frame step, float dt) {
    mm_character_state *state = &character->state;
    const mm_database *database = character->database;
    bool flying = character_is_flying(character);
    mm_playhead soon = mm_playhead_after(database, state->matcher.at, SOON);
    mm_footing footing = {.pose = pose_of(character),
                          .warp = &state->warp,
                          .step = step,
                          .animated_turn = state->root_velocity.yaw * state->last_seconds,
                          .contacts =
                              flying ? 0 : database->contacts[mm_playhead_row(database, state->matcher.at)],
                          .contacts_soon = flying ? 0 : database->contacts[mm_playhead_row(database, soon)],
                          .dt = dt};
    for (int32_t i = 0; i < 4 && character->settings.ground_placement && !flying; i++) {
        mm_ground ground = character->input.ground[i / 2][i % 2];
        if (ground.found)
            footing.ground[i / 2][i % 2] = (mm_ground){true, (float)((double)ground.height - state->place.y),
                                                       vec3_turn(ground.normal, -state->place.yaw)};
    }
    mm_feet_update(&state->feet, &database->rig, &character->settings, &footing);
}

mm_selecting mm_character_select_begin(mm_character *character, mm_place shown, float dt) {
    mm_character_state *state = &character->state;
    if (!(dt >= SHORTEST_DT) || !isfinite(shown.x + shown.y + shown.z + (double)shown.yaw))
        return (mm_selecting){0};
    mm_selecting selecting = {.dt = dt, .step = arrive(character, shown, dt)};
    selecting.goal = character_goal(character, &state->route_point);
    selecting.acted = state->actions.busy && character_advance_actions(character, selecting.goal, dt);
    if (!selecting.acted) {
        selecting.situation = character_situation(character, selecting.goal);
        selecting.urgency =
            mm_matcher_due(&state->matcher, character->database, &character->settings,
                           &character->input.filter, &selecting.situation, dt * state->warp.rate);
    }
    return selecting;
}

void mm_character_select_search(mm_character *character, const mm_selecting *selecting,
                                const mm_transform *played) {
    mm_character_state *state = &character->state;
    character_search(character, selecting->goal, &selecting->situation,
                     state->placed && !state->foreign_pose ? played : NULL, selecting->dt * state->warp.rate);
    if (character->input.coarse)
        state->matcher.until_search += character->settings.search_interval;
}

void mm_character_select_end(mm_character *character, const mm_selecting *selecting) {
    mm_character_state *state = &character->state;
    float dt = selecting->dt, seconds = selecting->acted ? dt : dt * state->warp.rate;
    if (dt == 0)
        return;
    if (!selecting->acted)
        advance_locomotion(character, &selecting->situation, dt, seconds);
    state->placed = true;
    state->air_seconds = character->input.airborne ? state->air_seconds + dt : 0;
    /* The lead leaks away, so that a game which stops asking for moves leaves no debt. */
    state->lead = maxf(state->lead - dt, -dt) * maxf(1 - dt, 0);
    for (int32_t foot = 0; foot < MM_FOOTSTEPS; foot++)
        state->muted_steps[foot] = maxf(state->muted_steps[foot] - seconds, 0);
    animate(character, dt, seconds);
    mm_gaze_update(&state->gaze, character->input.look, state->place.yaw, dt);
    update_warp(character, selecting->goal, dt);
    if (has_leg_ik(character))
        update_feet(character, selecting->step, dt);
    else if (state->feet.started)
        state->feet = (mm_feet){0};
}

void mm_character_select(mm_character *character, mm_place shown, float dt, const mm_transform *played) {
    if (RECORDED(character, MM_CALL_SELECT, .seconds = dt, .place = shown, .pose = played))
        return;
    mm_selecting selecting = mm_character_select_begin(character, shown, dt);
    if (selecting.urgency != MM_SEARCH_NOT_DUE)
        mm_character_select_search(character, &selecting, played);
    mm_character_select_end(character, &selecting);
}

void mm_character_update(mm_character *character, float dt) {
    const mm_movement *movement = &character->state.movement;
    mm_character_move(character, dt);
    mm_character_observe(character, movement->velocity, movement->yaw, dt);
    mm_place shown = place_moved(character->state.place, vec3_scale(movement->velocity, dt));
    shown.yaw = movement->yaw;
    mm_character_select(character, shown, dt, NULL);
}

void mm_character_show(const mm_character *character, const mm_transform *played, mm_transform *out) {
    const mm_character_state *state = &character->state;
    const mm_settings *settings = &character->settings;
    copy_pose(character, out, played ? played : pose_of(character));
    if (played)
        mm_transition_apply(&state->transition, remnants_of(character), bone_count(character), settings, out);
    mm_layers_apply(&state->actions, character->database, out);
    mm_warp_pose(&state->warp, &character->database->rig, out);
    mm_gaze_pose(&state->gaze, &character->database->rig, out);
    mm_feet_pose(&state->feet, &character->database->rig, out);
}
