/* What comes between the blended pose and the one that is shown. Each step keeps its own state in the
 * character, advances it once in a select, and is applied at every show. */
#include "mm/base/algebra.h"
#include "private.h"

static const float SOON = 0.2f;  /* seconds in which most of a step can be taken */
static const float LATER = 0.6f; /* seconds by which a start or a turn is mostly done */

static void apply_layers(const mm_character *character, mm_transform *pose) {
    mm_layers_apply(&character->state.actions, character->database, character->input.dimming, pose);
}

static void update_warp(mm_character *character, const mm_selecting *selecting) {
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
        .wanted_speed_later = vec3_length(movement->held_seconds > 0 ? wanted : selecting->goal.velocity),
        .unevenness = mm_terrain_unevenness(&state->feet.terrain, character->database->rig.leg_length),
    };
    if (character_is_flying(character) || body_move(character))
        mismatch = (mm_mismatch){0};
    mismatch.slowest_gait = character->database->slowest_gait;
    mismatch.rate = character_jump_rate(character);
    mm_warp_update(&state->warp, &character->settings, &character->database->rig, &mismatch, selecting->dt);
}

static void apply_warp(const mm_character *character, mm_transform *pose) {
    mm_warp_pose(&character->state.warp, &character->database->rig, pose);
}

/* Into as much of the body's acceleration as the clip does not have, and with the slope. */
static void update_lean(mm_character *character, const mm_selecting *selecting) {
    mm_character_state *state = &character->state;
    const mm_database *database = character->database;
    mm_vec3 pull = vec3_scale(state->movement.real_acceleration, character->settings.lean);
    bool leans = vec3_length(pull) > 0.05f * database->rig.leg_length && !character_is_flying(character) &&
                 !body_move(character) && state->movement.held_seconds == 0;
    float pitch = mm_feet_pitch(&state->feet, &database->rig);
    if (!leans && pitch == 0 && state->lean.pelvis.rotation.w == 0)
        return;
    if (leans) {
        mm_frame now = mm_playhead_velocity(database, state->matcher.at);
        mm_frame soon = mm_playhead_velocity(database, mm_playhead_after(database, state->matcher.at, SOON));
        mm_vec3 own = vec3_add_scaled(vec3_scale(vec3_cross(VEC3_UP, now.position), now.yaw),
                                      vec3_sub(soon.position, now.position), 1 / SOON);
        pull = vec3_turn(pull, -state->place.yaw);
        pull = vec3_scale(pull, 1 - clampf(vec3_dot(own, pull) / vec3_dot(pull, pull), 0, 1));
    }
    mm_lean_update(&state->lean, &database->rig, leans ? pull : VEC3_ZERO, pitch, selecting->dt);
}

static void apply_lean(const mm_character *character, mm_transform *pose) {
    mm_lean_pose(&character->state.lean, &character->database->rig, pose);
}

static void update_gaze(mm_character *character, const mm_selecting *selecting) {
    mm_gaze_update(&character->state.gaze, character->input.look, character->state.place.yaw, selecting->dt);
}

static void apply_gaze(const mm_character *character, mm_transform *pose) {
    mm_gaze_pose(&character->state.gaze, &character->database->rig, pose);
}

static void update_arms(mm_character *character, const mm_selecting *selecting) {
    mm_character_state *state = &character->state;
    if (!character->input.uses_arms)
        return;
    mm_aim_update(&state->aim, character->input.aim, state->place.yaw, selecting->dt);
    for (int32_t i = 0; i < MM_HANDS; i++)
        if (character->input.grips[i].holds || state->hands[i].weight > 0) {
            mm_transform shown[MM_MAX_BONES];
            mm_character_show(character, NULL, shown);
            mm_hand_update(&state->hands[i], &character->input.grips[i], &character->database->rig, i, shown,
                           state->place, selecting->dt);
        }
}

/* A layer that has the chest is taken to aim straight ahead as its clip stands, whatever the pelvis under it
 * does. */
static void apply_aim(const mm_character *character, mm_transform *pose) {
    if (!character->input.uses_arms || character->state.aim.weight == 0)
        return;
    const mm_database *database = character->database;
    int32_t top =
        database->rig.spine_count ? database->rig.spine[database->rig.spine_count - 1] : database->rig.pelvis;
    mm_quat level = mm_pose_bone(&database->rig, pose, top).rotation;
    for (int32_t i = 0; i < database->repertoire.layer_count; i++) {
        const mm_track *track = &character->state.actions.tracks[i + 1];
        const mm_layer *layer = &database->repertoire.layers[i];
        if (!track->playing || layer->additive)
            continue;
        mm_transform sampled[MM_MAX_BONES];
        mm_playhead_pose(database, track->at, sampled);
        float faded = track->fade_count ? mm_fade_weight(track->fades[0].seconds, layer->blend_time) : 1;
        level = quat_nlerp(level, mm_pose_bone(&database->rig, sampled, top).rotation,
                           faded * layer->weights[top] * (1 - character->input.dimming[i]));
    }
    mm_aim_pose(&character->state.aim, &database->rig, level, pose);
}

static void apply_hands(const mm_character *character, mm_transform *pose) {
    const mm_character_state *state = &character->state;
    float sunk = state->actions.busy && body_move(character) ? state->action_motion.sunk : 0;
    if (!character->input.uses_arms && sunk == 0)
        return;
    /* One hand may hold what the other carries, so that one goes last. */
    for (int32_t last = 0; last < 2; last++)
        for (int32_t i = 0; i < MM_HANDS; i++)
            if ((state->hands[i].grip.carrier > 0) == last && (state->hands[i].weight > 0 || sunk > 0))
                mm_hand_pose(&state->hands[i], &character->database->rig, i, state->place,
                             (mm_vec3){0, -sunk, 0}, pose);
}

static bool has_leg_ik(const mm_character *character) {
    const mm_settings *settings = &character->settings;
    return !character->input.coarse &&
           !(character->state.actions.busy && mm_character_is_climbing(character)) &&
           (settings->foot_lock || settings->ground_placement || settings->stride_warping);
}

static void update_feet(mm_character *character, const mm_selecting *selecting) {
    mm_character_state *state = &character->state;
    const mm_database *database = character->database;
    if (!has_leg_ik(character)) {
        if (state->feet.started)
            state->feet = (mm_feet){0};
        return;
    }
    bool flying = character_is_flying(character), placed = character->settings.ground_placement && !flying;
    mm_ground ground[MM_MAX_LEGS][MM_PROBES];
    for (int32_t leg = 0; leg < database->rig.leg_count; leg++)
        for (int32_t probe = 0; probe < MM_PROBES; probe++) {
            const mm_ground *seen = &character->input.ground[leg][probe];
            ground[leg][probe] = placed && seen->found
                                     ? (mm_ground){true, (float)((double)seen->height - state->place.y),
                                                   vec3_turn(seen->normal, -state->place.yaw)}
                                     : (mm_ground){0};
        }
    mm_playhead soon = mm_playhead_after(database, state->matcher.at, SOON);
    mm_footing footing = {
        .pose = pose_of(character),
        .warp = &state->warp,
        .lean = state->lean.pelvis,
        .flying = flying,
        .acting = body_move(character) != NULL,
        .speed = maxf(vec3_length(state->movement.real_velocity), vec3_length(selecting->goal.velocity)),
        .step = selecting->step,
        .animated_turn = state->root_velocity.yaw * state->last_seconds,
        .contacts = flying ? 0 : database->contacts[mm_playhead_row(database, state->matcher.at)],
        .contacts_soon = flying ? 0 : database->contacts[mm_playhead_row(database, soon)],
        .ground = ground,
        .dt = selecting->dt};
    mm_feet_update(&state->feet, &database->rig, &character->settings, &footing);
}

static void apply_feet(const mm_character *character, mm_transform *pose) {
    mm_feet_pose(&character->state.feet, &character->database->rig, pose);
}

/* Last of all, and even with no IK: a blend takes a foot that hangs apart along another way than its leg. */
static void apply_shoes(const mm_character *character, mm_transform *pose) {
    const mm_rig *rig = &character->database->rig;
    for (const mm_limb *leg = rig->limbs; leg < rig->limbs + rig->leg_count; leg++)
        if (leg->shoe >= 0) {
            mm_transform above = mm_pose_bone(rig, pose, rig->parents[leg->shoe]),
                         end = mm_pose_bone(rig, pose, leg->end);
            mm_quat undo = quat_inverse(above.rotation);
            pose[leg->shoe] = (mm_transform){quat_multiply(undo, end.rotation),
                                             quat_rotate(undo, vec3_sub(end.translation, above.translation))};
        }
}

/* A step names the last bone of each chain that it works on. */
static void mark_chain(const mm_rig *rig, int32_t bone, bool *marks) {
    for (; bone >= 0 && !marks[bone]; bone = rig->parents[bone])
        marks[bone] = true;
}

static void mark_torso(const mm_character *character, bool *marks) {
    const mm_rig *rig = &character->database->rig;
    mark_chain(rig, rig->pelvis, marks);
    for (int32_t i = 0; i < rig->spine_count; i++)
        mark_chain(rig, rig->spine[i], marks);
}

static void mark_legs(const mm_character *character, bool *marks) {
    const mm_rig *rig = &character->database->rig;
    for (int32_t leg = 0; leg < rig->leg_count && rig->legs_bend; leg++)
        mark_chain(rig, rig->limbs[leg].tip, marks);
}

static void mark_arms(const mm_character *character, bool *marks) {
    const mm_rig *rig = &character->database->rig;
    for (int32_t i = rig->leg_count;
         i < rig->limb_count && (character->input.uses_arms || character->state.actions.busy); i++)
        mark_chain(rig, rig->limbs[i].end, marks);
}

static void mark_shoes(const mm_character *character, bool *marks) {
    const mm_rig *rig = &character->database->rig;
    for (int32_t leg = 0; leg < rig->leg_count; leg++)
        mark_chain(rig, rig->limbs[leg].shoe, marks);
}

static const struct {
    void (*update)(mm_character *character, const mm_selecting *selecting); /* or NULL */
    void (*apply)(const mm_character *character, mm_transform *pose);
    void (*mark)(const mm_character *character, bool *marks); /* for mm_character_mark_bones; or NULL */
} STEPS[] = {
    {NULL, apply_layers, NULL},
    {update_warp, apply_warp, mark_torso},
    {update_lean, apply_lean, mark_torso},
    {update_gaze, apply_gaze, mark_torso},
    {NULL, apply_aim, mark_torso},
    {update_feet, apply_feet, mark_legs},
    {update_arms, apply_hands, mark_arms},
    {NULL, apply_shoes, mark_shoes},
};

void mm_character_mark_bones(const mm_character *character, bool *marks) {
    memset(marks, 0, (size_t)bone_count(character) * sizeof *marks);
#pragma GCC unroll 16
    for (size_t i = 0; i < sizeof STEPS / sizeof *STEPS; i++)
        if (STEPS[i].mark)
            STEPS[i].mark(character, marks);
}

void character_update_steps(mm_character *character, const mm_selecting *selecting) {
#pragma GCC unroll 16
    for (size_t i = 0; i < sizeof STEPS / sizeof *STEPS; i++)
        if (STEPS[i].update)
            STEPS[i].update(character, selecting);
}

void mm_character_show(const mm_character *character, const mm_transform *played, mm_transform *out) {
    copy_pose(character, out, played ? played : pose_of(character));
    if (played)
        mm_transition_apply(&character->state.transition, blends_of(character), bone_count(character),
                            &character->settings, out);
#pragma GCC unroll 16
    for (size_t i = 0; i < sizeof STEPS / sizeof *STEPS; i++)
        STEPS[i].apply(character, out);
}
