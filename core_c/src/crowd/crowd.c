#include "mm/crowd/crowd.h"

#include "character/private.h"
#include "mm/base/algebra.h"
#include "mm/base/spring.h"

static const int32_t CHARACTERS_A_SHARE = 32;
static const float WHOLE_STEP = 0.9f; /* a game that makes this much of a step has made it all */

static const float STEP = 0.5f, HEIGHT = 2, SLIM = 0.3f, CORNER = 0.6f; /* leg lengths */
static const float SETTLING_HALFLIFE = 0.04f;
static const uint32_t FRAMES_A_DODGE = 4;

typedef struct job {
    mm_crowd *crowd;
    const mm_crowd_input *input;
    float dt, radius, settling;
} job;

mm_character *mm_crowd_character(const mm_crowd *crowd, int32_t index) {
    return (mm_character *)((char *)crowd->characters + (size_t)index * crowd->stride);
}

static int32_t detail_of(const mm_crowd *crowd, int32_t index) {
    if (crowd->visible && !crowd->visible[index])
        return MM_DETAIL_HIDDEN;
    mm_place viewer = {crowd->viewer.x, crowd->viewer.y, crowd->viewer.z, 0};
    float distance = vec3_length(place_offset(viewer, crowd->members[index].place));
    return mm_detail_at(distance, crowd->reduced_distance, crowd->far_distance);
}

/* Puts a body where the game says, and returns how far that is. The game is told places as floats, so one
 * that comes back unchanged keeps its finer digits. */
static mm_vec3 put_body(mm_place *place, mm_vec3 position) {
    mm_place from = *place;
    place->x = (float)from.x == position.x ? from.x : (double)position.x;
    place->y = (float)from.y == position.y ? from.y : (double)position.y;
    place->z = (float)from.z == position.z ? from.z : (double)position.z;
    return place_offset(from, *place);
}

/* The share of a frame's travel that is left to the steering, after what the game has made of it. */
static float share_left(mm_vec3 wanted_velocity, mm_vec3 given_velocity) {
    mm_vec3 wanted = vec3_flat(wanted_velocity);
    float whole = WHOLE_STEP * vec3_dot(wanted, wanted);
    return whole > 0 ? 1 - clampf(vec3_dot(given_velocity, wanted) / whole, 0, 1) : 1;
}

float mm_crowd_body_radius(const mm_crowd *crowd) {
    return maxf(crowd->avoidance.radius, SLIM * mm_crowd_character(crowd, 0)->database->rig.leg_length);
}

static void steer(const job *work, int32_t index, mm_character *character, mm_member *member) {
    const mm_crowd *crowd = work->crowd;
    if (crowd->errands && crowd->errands[index].active)
        character->input.goal.velocity =
            mm_errand_velocity(&crowd->errands[index], member->agent.position, member->agent.velocity,
                               CORNER * character->database->rig.leg_length, work->dt);
    if ((crowd->frame + (uint32_t)index) % FRAMES_A_DODGE)
        return;
    mm_dodge dodge = {0};
    if (crowd->avoidance.radius > 0)
        dodge =
            mm_avoidance_dodge(&crowd->avoidance, &member->agent, mm_character_wanted_velocity(character));
    character->state.movement.detour = dodge.detour;
    member->shove = dodge.shove;
}

/* What becomes of a step among the walls, and on the ground. */
static mm_vec3 step_in_world(const job *work, const mm_character *character, mm_vec3 from, mm_vec3 step) {
    const mm_world *world = work->crowd->world;
    float leg = character->database->rig.leg_length;
    int32_t parts = 1 + (int32_t)minf(vec3_length(step) / (0.8f * work->radius), 16);
    mm_vec3 knee = vec3_add_scaled(from, VEC3_UP, STEP * leg);
    for (int32_t i = 0; i < parts; i++)
        knee = mm_world_clear(world, vec3_add_scaled(knee, step, 1 / (float)parts), work->radius,
                              (HEIGHT - STEP) * leg);
    mm_ground floor = mm_world_floor(world, knee);
    step = vec3_flat(vec3_sub(knee, from));
    if (!floor.found)
        return step;
    /* It keeps to a slope, and eases up or down a stair. */
    step.y = -vec3_dot(step, floor.normal) / floor.normal.y;
    float left = floor.height - from.y - step.y;
    step.y += fabsf(left) > leg ? left : left * work->settling;
    return step;
}

static void probe_ground(const mm_world *world, mm_character *character) {
    const mm_rig *rig = &character->database->rig;
    for (int32_t leg = 0; leg < rig->leg_count; leg++)
        for (int32_t probe = 0; probe < MM_PROBES; probe++) {
            mm_vec3 at = place_offset((mm_place){0}, mm_character_probe(character, leg, probe));
            at.y = (float)character->state.place.y + STEP * rig->leg_length;
            mm_ground *ground = &character->input.ground[leg][probe];
            *ground = mm_world_floor(world, at);
            ground->found &=
                fabsf(ground->height - (float)character->state.place.y) <= STEP * rig->leg_length;
        }
}

static void move_body(const job *work, int32_t index, mm_character *character, mm_member *member) {
    const mm_movement *movement = &character->state.movement;
    const mm_crowd_input *input = work->input;
    if (input->velocities)
        character->input.goal.velocity = input->velocities[index];
    if (input->facings)
        character->input.goal.facing = input->facings[index];
    mm_vec3 given = VEC3_ZERO;
    if (input->positions)
        given = vec3_scale(put_body(&member->place, input->positions[index]), 1 / work->dt);
    steer(work, index, character, member);
    character->input.has_body = true;
    character->input.body = member->place;
    mm_character_move(character, work->dt);
    mm_vec3 steered = movement->velocity;
    if (input->positions)
        steered = vec3_scale(steered, share_left(character->input.goal.velocity, given));
    steered = vec3_add(steered, member->shove);
    mm_vec3 step = vec3_scale(steered, work->dt);
    if (work->crowd->world && !mm_character_is_climbing(character)) {
        step = step_in_world(work, character, place_offset((mm_place){0}, member->place), step);
        steered = vec3_scale(vec3_flat(step), 1 / work->dt);
        if (!character->input.coarse)
            probe_ground(work->crowd->world, character);
    }
    member->place = place_moved(member->place, step);
    member->agent =
        (mm_agent){place_offset((mm_place){0}, member->place), vec3_flat(vec3_add(given, steered)), index};
    mm_character_observe(character, vec3_add(given, steered), movement->yaw, work->dt);
    member->place.yaw = movement->yaw;
}

static void move_all(void *context, int32_t begin, int32_t end) {
    const job *work = context;
    const mm_crowd *crowd = work->crowd;
    for (int32_t i = begin; i < end; i++) {
        mm_character *character = mm_crowd_character(crowd, i);
        mm_member *member = &crowd->members[i];
        if (i + 2 < crowd->count)
            mm_character_prefetch(mm_crowd_character(crowd, i + 2), character->database, false);
        crowd->schedule.slots[i] = (mm_slot){0};
        if (member->agent.index < 0)
            continue;
        move_body(work, i, character, member);
        if (!mm_detail_update(&member->detail, character, detail_of(crowd, i), work->dt,
                              crowd->frame + (uint32_t)i))
            continue;
        crowd->schedule.slots[i] =
            mm_slot_begin(character, member->place, member->detail.unanimated_seconds, NULL);
        member->detail.unanimated_seconds = 0;
    }
}

static void write_member(const mm_crowd *crowd, int32_t index, bool posed) {
    const mm_character *character = mm_crowd_character(crowd, index);
    mm_transform bones[MM_MAX_BONES];
    if (!crowd->write)
        return;
    if (posed) {
        mm_character_show(character, NULL, bones);
        mm_pose_bones(&character->database->rig, bones, bones);
    }
    crowd->write(crowd->write_context, index, &crowd->members[index], posed ? bones : NULL);
}

static void write_selected(void *context, int32_t index) {
    const mm_crowd *crowd = context;
    const mm_member *member = &crowd->members[index];
    write_member(crowd, index,
                 member->agent.index >= 0 && member->detail.unanimated_seconds == 0 &&
                     member->detail.level != MM_DETAIL_HIDDEN);
}

void mm_crowd_sync(mm_crowd *crowd, int32_t index) {
    mm_place place = mm_crowd_character(crowd, index)->state.place;
    crowd->members[index] =
        (mm_member){.place = place, .agent = {place_offset((mm_place){0}, place), .index = index}};
    write_member(crowd, index, true);
}

void mm_crowd_lend(mm_crowd *crowd, int32_t index) {
    crowd->members[index].agent.index = -1;
    write_member(crowd, index, false);
}

void mm_crowd_update(mm_crowd *crowd, const mm_crowd_input *input, float dt) {
    if (!(dt >= SHORTEST_DT) || crowd->count == 0)
        return;
    job work = {crowd, input, dt, mm_crowd_body_radius(crowd), damping_over(SETTLING_HALFLIFE, dt)};
    if (crowd->avoidance.radius > 0)
        mm_avoidance_sort(&crowd->avoidance, &crowd->members->agent, sizeof(mm_member), crowd->count);
    mm_pool_run(crowd->schedule.pool, move_all, &work, crowd->count, CHARACTERS_A_SHARE);
    mm_schedule_run(&crowd->schedule, crowd->count, write_selected, crowd);
    crowd->frame++;
}

void mm_crowd_write_arrays(void *context, int32_t index, const mm_member *member, const mm_transform *bones) {
    const mm_crowd_arrays *arrays = context;
    arrays->positions[index] = place_offset((mm_place){0}, member->place);
    arrays->yaws[index] = member->place.yaw;
    if (bones)
        memcpy(arrays->bones + (size_t)index * (size_t)arrays->bone_count, bones,
               (size_t)arrays->bone_count * sizeof *bones);
}
