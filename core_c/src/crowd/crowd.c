#include "mm/crowd/crowd.h"

#include "character/private.h"
#include "mm/base/algebra.h"
#include "mm/base/prefetch.h"

static const int32_t CHARACTERS_A_SHARE = 32;
static const float WHOLE_STEP = 0.9f; /* a game that makes this much of a step has made it all */

typedef struct job {
    mm_crowd *crowd;
    const mm_crowd_input *input;
    float dt;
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
    character->input.has_body = true;
    character->input.body = member->place;
    mm_character_move(character, work->dt);
    mm_vec3 steered = movement->velocity;
    if (input->positions)
        steered = vec3_scale(steered, share_left(character->input.goal.velocity, given));
    member->place = place_moved(member->place, vec3_scale(steered, work->dt));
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
            prefetch(mm_crowd_character(crowd, i + 2), offsetof(mm_character, state.trail));
        move_body(work, i, character, member);
        crowd->schedule.slots[i] = (mm_slot){0};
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
                 member->detail.unanimated_seconds == 0 && member->detail.level != MM_DETAIL_HIDDEN);
}

void mm_crowd_sync(mm_crowd *crowd, int32_t index) {
    crowd->members[index] = (mm_member){.place = mm_crowd_character(crowd, index)->state.place};
    write_member(crowd, index, true);
}

void mm_crowd_update(mm_crowd *crowd, const mm_crowd_input *input, float dt) {
    if (!(dt >= SHORTEST_DT) || crowd->count == 0)
        return;
    job work = {crowd, input, dt};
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
