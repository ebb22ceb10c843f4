#include "mm/character.h"

#include <string.h>

#include "algebra.h"
#include "mm/query.h"
#include "random.h"
#include "situation.h"

/* A body that moves this many leg lengths further in a frame than its speed explains has been teleported. */
static const float TELEPORT = 2;
static const float SHORTEST_DT = 1e-6f;
static const float SOON = 0.2f;  /* seconds in which most of a step can be taken */
static const float LATER = 0.6f; /* seconds by which a start or a turn is mostly done */

/* After the struct come the pose, the pose of the frame before, and the transition's remnants. */
const mm_transform *mm_character_pose(const mm_character *character) {
    return (const mm_transform *)(character + 1);
}
static mm_transform *pose_of(const mm_character *character) {
    return (mm_transform *)(character + 1);
}
static int32_t bone_count(const mm_character *character) {
    return character->database->rig.bone_count;
}
static mm_transform *previous_of(const mm_character *character) {
    return pose_of(character) + bone_count(character);
}
static mm_remnant *remnants_of(const mm_character *character) {
    return (mm_remnant *)(previous_of(character) + bone_count(character));
}

static void copy_pose(const mm_character *character, mm_transform *to, const mm_transform *from) {
    memmove(to, from, (size_t)bone_count(character) * sizeof *to);
}

size_t mm_character_size(const mm_database *database) {
    size_t bones = (size_t)database->rig.bone_count * (2 * sizeof(mm_transform) + sizeof(mm_remnant));
    return sizeof(mm_character) + bones;
}

static void build_query(const mm_character *character, mm_goal goal, const mm_transform *played,
                        float *query) {
    const mm_character_state *state = &character->state;
    mm_transform read[MM_MAX_BONES];
    if (played) {
        copy_pose(character, read, played);
        mm_transition_apply(&state->transition, remnants_of(character), bone_count(character),
                            &character->settings, read);
    }
    /* Feet are measured against the animation's own root, so a planted one is still whatever the body does.
     */
    mm_query_source source = {
        .moment = {.earlier = previous_of(character),
                   .pose = played ? read : pose_of(character),
                   .later = pose_of(character),
                   .earlier_frame = frame_scale(state->root_velocity, -state->last_seconds),
                   .seconds = state->last_seconds},
        .at = state->matcher.at,
        .settings = &character->settings,
        .movement = &state->movement,
        .trail = &state->trail,
        .goal = goal,
        .route = character->input.route,
        .route_point = state->route_point,
        .place = state->place,
        .user = character->input.user,
    };
    mm_query_build(character->database, &source, query);
}

/* Shows the playing moment at once, as if it had been playing all along. */
static void cut(mm_character *character) {
    mm_character_state *state = &character->state;
    state->transition = (mm_transition){0};
    state->root_velocity = mm_playhead_velocity(character->database, state->matcher.at);
    mm_playhead_pose(character->database, state->matcher.at, pose_of(character));
    copy_pose(character, previous_of(character), pose_of(character));
    state->last_dt = state->last_seconds = 0;
}

static void start_transition(mm_character *character, mm_playhead from) {
    mm_character_state *state = &character->state;
    state->switched_to = state->matcher.at;
    if (!state->placed && !state->foreign_pose) {
        cut(character);
        return;
    }
    mm_shown shown = {previous_of(character), pose_of(character), state->last_dt, state->last_seconds,
                      state->root_velocity};
    mm_transition_start(&state->transition, remnants_of(character), character->database, &character->settings,
                        &shown, state->foreign_pose ? NULL : &from, state->matcher.at);
    state->foreign_pose = false;
}

static void search(mm_character *character, mm_goal goal, const mm_situation *situation,
                   const mm_transform *played, float seconds) {
    mm_character_state *state = &character->state;
    const mm_filter *filter = &character->input.filter;
    float query[MM_MAX_DIMENSIONS];
    build_query(character, goal, played, query);
    mm_playhead from = state->matcher.at;
    if (mm_matcher_search(&state->matcher, character->database, &character->settings, filter, situation,
                          query, seconds))
        start_transition(character, from);
    state->searched_goal = goal;
    state->searched_tags[0] = filter->required;
    state->searched_tags[1] = filter->excluded;
    state->searched_tags[2] = filter->favoured;
}

void mm_character_reset(mm_character *character, mm_place place) {
    mm_character_state *state = &character->state;
    mm_matcher matcher = state->matcher;
    mm_matcher_reset(&matcher);
    memset(state, 0, sizeof *state);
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
    search(character, (mm_goal){0}, &(mm_situation){.enter = database->known.idle, .resting = true}, NULL, 0);
    character->input.route = route;

    /* Characters with different seeds neither breathe nor search in step. */
    const mm_clip *clip = &database->clips[state->matcher.at.clip];
    float stagger = character->settings.seed ? random_fraction(character->settings.seed, UINT32_MAX) : 0;
    if (clip->loop)
        state->switched_to = state->matcher.at =
            mm_playhead_after(database, state->matcher.at, stagger * clip->duration);
    state->matcher.until_search *= stagger;
    state->matcher.since_switch = character->settings.min_switch_interval;
    cut(character);
}

void mm_character_init(mm_character *character, const mm_database *database, const mm_settings *settings) {
    memset(character, 0, mm_character_size(database));
    character->database = database;
    character->settings = *settings;
    mm_character_reset(character, (mm_place){0});
}

void mm_character_set_database(mm_character *character, const mm_database *database) {
    mm_character_state *state = &character->state;
    character->database = database;
    character->input.filter = (mm_filter){0};
    character->input.user = NULL;
    state->matcher.at = state->switched_to = (mm_playhead){0};
    state->transition.fade_count = 0;
    state->foreign_pose = state->placed;
    mm_matcher_reset(&state->matcher);
}

void mm_character_blend_from(mm_character *character, const mm_transform *previous, const mm_transform *pose,
                             float dt) {
    mm_character_state *state = &character->state;
    copy_pose(character, previous_of(character), previous);
    copy_pose(character, pose_of(character), pose);
    state->last_dt = state->last_seconds = maxf(dt, 0);
    state->feet = (mm_feet){0};
    state->warp = mm_warp_none();
    state->transition = (mm_transition){0};
    state->foreign_pose = state->matcher.must_search = true;
}

/* How the blended, warped animation moves its root in the next dt seconds. */
static mm_frame root_step(const mm_character *character, float dt) {
    const mm_character_state *state = &character->state;
    const mm_clip *clip = &character->database->clips[state->matcher.at.clip];
    float seconds = dt * state->warp.rate;
    /* The next select will leave a clip that ends, and that frame must still travel. */
    float played = clip->loop ? seconds : minf(seconds, clip->duration - state->matcher.at.time);
    mm_frame step = mm_playhead_travel(character->database, state->matcher.at, played);
    step = frame_add_scaled(step, mm_transition_root_offset(&state->transition, &character->settings, dt / 2),
                            played);
    step = frame_add_scaled(step, state->root_velocity, seconds - played);
    return (mm_frame){mm_warp_step(&state->warp, step.position), step.yaw};
}

void mm_character_move(mm_character *character, float dt) {
    if (!(dt >= SHORTEST_DT))
        return;
    mm_settings settings = character->settings;
    /* An animation of a fall does not travel as the body does. */
    if (character_is_flying(character))
        settings.movement = MM_MOVEMENT_CONTROLLER;
    mm_frame step = settings.movement == MM_MOVEMENT_CONTROLLER ? (mm_frame){0} : root_step(character, dt);
    mm_movement_step(&character->state.movement, &settings,
                     character_goal(character, &character->state.route_point), step, dt);
}

void mm_character_observe(mm_character *character, mm_vec3 velocity, float yaw, float dt) {
    if (dt >= SHORTEST_DT)
        mm_movement_observe(&character->state.movement, &character->settings,
                            character_goal(character, &character->state.route_point), velocity, yaw, dt);
}

void mm_character_carry(mm_character *character, mm_frame carried) {
    character->state.place = place_moved(character->state.place, carried.position);
    character->state.place.yaw += carried.yaw;
}

mm_place mm_character_probe(const mm_character *character, int32_t foot, int32_t probe) {
    mm_place place = character->state.place;
    return place_moved(place, vec3_turn(mm_feet_probe(&character->state.feet, foot, probe), place.yaw));
}

bool mm_character_will_search(const mm_character *character, float dt) {
    int32_t route_point = character->state.route_point;
    mm_situation situation = character_situation(character, character_goal(character, &route_point));
    return dt >= SHORTEST_DT &&
           mm_matcher_due(&character->state.matcher, character->database, &character->settings,
                          &character->input.filter, &situation, dt * character->state.warp.rate);
}

/* Returns how it moved, as seen from where it was. */
static mm_frame arrive(mm_character *character, mm_place shown, float dt) {
    mm_character_state *state = &character->state;
    mm_frame step = mm_place_step(state->place, shown);
    float speed = vec3_length(state->movement.steering.velocity) + vec3_length(state->movement.real_velocity);
    if (!state->placed ||
        vec3_length(step.position) > TELEPORT * character->database->rig.leg_length + speed * dt) {
        step = (mm_frame){0};
        state->feet = (mm_feet){0};
    }
    state->place = shown;
    mm_trail_add(&state->trail, (mm_frame){vec3_flat(step.position), step.yaw}, dt);
    return step;
}

static void animate(mm_character *character, const mm_situation *situation, float dt, float seconds) {
    mm_character_state *state = &character->state;
    const mm_database *database = character->database;
    const mm_settings *settings = &character->settings;
    mm_matcher_advance(&state->matcher, database, situation, dt, seconds);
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
    };
    if (character_is_flying(character))
        mismatch = (mm_mismatch){0};
    mm_warp_update(&state->warp, &character->settings, &character->database->rig, &mismatch, dt);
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

void mm_character_select(mm_character *character, mm_place shown, float dt, const mm_transform *played) {
    mm_character_state *state = &character->state;
    if (!(dt >= SHORTEST_DT) || !isfinite(shown.x + shown.y + shown.z + (double)shown.yaw))
        return;
    mm_frame step = arrive(character, shown, dt);
    mm_goal goal = character_goal(character, &state->route_point);
    mm_situation situation = character_situation(character, goal);
    float seconds = dt * state->warp.rate;
    if (mm_matcher_due(&state->matcher, character->database, &character->settings, &character->input.filter,
                       &situation, seconds))
        search(character, goal, &situation, state->placed && !state->foreign_pose ? played : NULL, seconds);
    state->placed = true;
    state->air_seconds = character->input.airborne ? state->air_seconds + dt : 0;
    animate(character, &situation, dt, seconds);
    update_warp(character, goal, dt);
    update_feet(character, step, dt);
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
    mm_warp_pose(&state->warp, &character->database->rig, out);
    if (settings->foot_lock || settings->ground_placement || settings->stride_warping)
        mm_feet_pose(&state->feet, &character->database->rig, out);
}
