#include "mm/crowd.h"

#include "algebra.h"
#include "character_private.h"

static const uint32_t FRAMES_A_POSE[] = {1, 1, 3, 8};
static const float BUDGET_HEADROOM = 1.25f;
static const int32_t LEAST_BUDGET = 32;
static const int32_t CHARACTERS_A_SHARE = 32, SEARCHES_A_SHARE = 8;

typedef struct job {
    mm_crowd *crowd;
    const mm_crowd_input *input;
    float dt;
} job;

mm_character *mm_crowd_character(const mm_crowd *crowd, int32_t index) {
    return (mm_character *)((char *)crowd->characters + (size_t)index * crowd->stride);
}

/* A large crowd does not fit in the cache, so each character is fetched while the one before is worked on. */
static void prefetch(const mm_crowd *crowd, int32_t index, size_t bytes) {
    if (index < crowd->count)
        for (size_t at = 0; at < bytes; at += 64)
            __builtin_prefetch((const char *)mm_crowd_character(crowd, index) + at, 1);
}

static int32_t detail_of(const mm_crowd *crowd, int32_t index) {
    if (crowd->visible && !crowd->visible[index])
        return MM_DETAIL_HIDDEN;
    mm_place viewer = {crowd->viewer.x, crowd->viewer.y, crowd->viewer.z, 0};
    float distance = vec3_length(place_offset(viewer, crowd->members[index].place));
    if (crowd->far_distance > 0 && distance > crowd->far_distance)
        return MM_DETAIL_FAR;
    return crowd->reduced_distance > 0 && distance > crowd->reduced_distance ? MM_DETAIL_REDUCED
                                                                             : MM_DETAIL_FULL;
}

static void move_body(const job *work, int32_t index, mm_character *character, mm_member *member) {
    const mm_movement *movement = &character->state.movement;
    const mm_crowd_input *input = work->input;
    if (input->velocities)
        character->input.goal.velocity = input->velocities[index];
    if (input->facings)
        character->input.goal.facing = input->facings[index];
    character->input.has_body = true;
    character->input.body = member->place;
    mm_character_move(character, work->dt);
    mm_vec3 velocity = movement->velocity;
    if (input->positions) {
        mm_place placed = {input->positions[index].x, input->positions[index].y, input->positions[index].z,
                           0};
        velocity = vec3_scale(place_offset(member->place, placed), 1 / work->dt);
        member->place = placed;
    } else {
        member->place = place_moved(member->place, vec3_scale(velocity, work->dt));
    }
    mm_character_observe(character, velocity, movement->yaw, work->dt);
    member->place.yaw = movement->yaw;
}

static void move_all(void *context, int32_t begin, int32_t end) {
    const job *work = context;
    const mm_crowd *crowd = work->crowd;
    for (int32_t i = begin; i < end; i++) {
        mm_character *character = mm_crowd_character(crowd, i);
        mm_member *member = &crowd->members[i];
        prefetch(crowd, i + 2, offsetof(mm_character, state.feet));
        move_body(work, i, character, member);
        int32_t detail = detail_of(crowd, i);
        bool animates = detail < member->detail || (crowd->frame + (uint32_t)i) % FRAMES_A_POSE[detail] == 0;
        member->detail = detail;
        member->unanimated_seconds += work->dt;
        member->selecting.dt = 0;
        member->selecting.urgency = MM_SEARCH_NOT_DUE;
        if (!animates)
            continue;
        character->input.coarse = detail != MM_DETAIL_FULL;
        member->selecting = mm_character_select_begin(character, member->place, member->unanimated_seconds);
        member->unanimated_seconds = 0;
    }
}

static int32_t budget_of(const mm_crowd *crowd, float dt) {
    float interval = mm_crowd_character(crowd, 0)->settings.search_interval;
    float share = interval > BUDGET_HEADROOM * dt ? BUDGET_HEADROOM * dt / interval : 1;
    return crowd->search_budget > 0 ? crowd->search_budget
                                    : LEAST_BUDGET + (int32_t)(share * (float)crowd->count);
}

/* Takes the characters in a circle, from the first that the last frame left waiting. Returns how many. */
static int32_t queue_searches(mm_crowd *crowd, float dt) {
    int32_t queued = 0, left = budget_of(crowd, dt), first = crowd->turn < crowd->count ? crowd->turn : 0;
    for (int32_t n = 0, i = first; n < crowd->count; n++, i = i + 1 < crowd->count ? i + 1 : 0) {
        int32_t urgency = crowd->members[i].selecting.urgency;
        if (urgency == MM_SEARCH_FORCED || (urgency == MM_SEARCH_DUE && left-- > 0))
            crowd->queue[queued++] = i;
        else if (urgency == MM_SEARCH_DUE && left == -1)
            crowd->turn = i;
    }
    return queued;
}

static void search_all(void *context, int32_t begin, int32_t end) {
    const mm_crowd *crowd = ((const job *)context)->crowd;
    for (int32_t n = begin; n < end; n++) {
        int32_t i = crowd->queue[n];
        if (n + 1 < end)
            prefetch(crowd, crowd->queue[n + 1], crowd->stride);
        mm_character_select_search(mm_crowd_character(crowd, i), &crowd->members[i].selecting, NULL);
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

static void animate_all(void *context, int32_t begin, int32_t end) {
    const mm_crowd *crowd = ((const job *)context)->crowd;
    for (int32_t i = begin; i < end; i++) {
        mm_character *character = mm_crowd_character(crowd, i);
        const mm_member *member = &crowd->members[i];
        if (i + 1 < crowd->count && member[1].selecting.dt > 0)
            prefetch(crowd, i + 1, crowd->stride);
        mm_character_select_end(character, &member->selecting);
        write_member(crowd, i, member->selecting.dt > 0 && member->detail != MM_DETAIL_HIDDEN);
    }
}

void mm_crowd_sync(mm_crowd *crowd, int32_t index) {
    crowd->members[index] = (mm_member){.place = mm_crowd_character(crowd, index)->state.place};
    write_member(crowd, index, true);
}

void mm_crowd_update(mm_crowd *crowd, const mm_crowd_input *input, float dt) {
    if (!(dt >= SHORTEST_DT) || crowd->count == 0)
        return;
    job work = {crowd, input, dt};
    mm_pool_run(crowd->pool, move_all, &work, crowd->count, CHARACTERS_A_SHARE);
    crowd->searches = queue_searches(crowd, dt);
    mm_pool_run(crowd->pool, search_all, &work, crowd->searches, SEARCHES_A_SHARE);
    mm_pool_run(crowd->pool, animate_all, &work, crowd->count, CHARACTERS_A_SHARE);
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
