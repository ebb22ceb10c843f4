#include "mm/record/recorder.h"

#include <time.h>

#include "character/private.h"

static const double KEYFRAME_SECONDS = 2;

static int32_t make(mm_character *character, const mm_request *request) {
    switch (request->kind) {
    case MM_CALL_SELECT:
        mm_character_select(character, request->place, request->seconds, request->pose);
        break;
    case MM_CALL_RESET:
        mm_character_reset(character, request->place);
        break;
    case MM_CALL_SET_DATABASE:
        mm_character_set_database(character, request->database);
        break;
    case MM_CALL_BLEND_FROM:
        mm_character_blend_from(character, request->previous_pose, request->pose, request->seconds);
        break;
    case MM_CALL_PLAY:
        return request->choice
                   ? mm_character_play_move(character, request->index, request->choice - 1, request->seconds)
                   : mm_character_play(character, request->index, request->direction);
    case MM_CALL_RELEASE:
        mm_character_release(character, request->index);
        break;
    case MM_CALL_CANCEL:
        mm_character_cancel(character, request->index);
        break;
    case MM_CALL_FORCE:
        mm_character_force(character, (mm_playhead){request->index, request->seconds});
        break;
    case MM_CALL_INTERRUPT:
        mm_character_interrupt(character);
        break;
    }
    return 0;
}

/* With memcpy, padding is copied too, so states can be compared as bytes. */
#define COPY_BODY(to, from)                                                                                  \
    memcpy(&(to)->place, &(from)->place, sizeof(mm_place));                                                  \
    memcpy(&(to)->movement, &(from)->movement, sizeof(mm_movement));                                         \
    memcpy(&(to)->action_motion, &(from)->action_motion, sizeof(mm_action_motion));                          \
    (to)->lead = (from)->lead;                                                                               \
    (to)->route_point = (from)->route_point

void mm_body_restore(mm_character_state *state, const mm_body *body) {
    COPY_BODY(state, body);
}

static size_t space_for(size_t size) {
    return sizeof(mm_part) + (size + 7) / 8 * 8;
}

static mm_part *add_part(mm_recorder *recorder, uint32_t kind, const void *data, size_t size) {
    size_t *used = &recorder->used[recorder->turns % 2];
    mm_part *part = (mm_part *)(recorder->buffers[recorder->turns % 2] + *used);
    memset(part, 0, space_for(size));
    *part = (mm_part){kind, (uint32_t)size};
    if (data)
        memcpy(part + 1, data, size);
    *used += space_for(size);
    return part;
}

static int32_t database_number(mm_recorder *recorder, const mm_database *database) {
    for (int32_t i = 0; i < recorder->database_count; i++)
        if (recorder->databases[i] == database)
            return i;
    if (recorder->database_count == MM_RECORDED_DATABASES)
        return -1;
    recorder->databases[recorder->database_count] = database;
    return recorder->database_count++;
}

typedef struct bytes {
    const void *data;
    size_t size;
} bytes;

static bytes array_of(const void *data, int32_t count, size_t each) {
    return (bytes){data, data ? (size_t)count * each : 0};
}

static bool has_jumped(mm_recorder *recorder, const mm_character *character) {
    COPY_BODY(&recorder->left, &character->state);
    return !recorder->in_step || recorder->left_database != character->database ||
           memcmp(&recorder->left, &character->state, sizeof recorder->left) != 0;
}

static void add_keyframe(mm_recorder *recorder, const mm_character *character, uint32_t kind, size_t bones) {
    uint8_t *data = (uint8_t *)(add_part(recorder, kind, NULL, sizeof character->state + bones) + 1);
    memcpy(data, &character->state, sizeof character->state);
    memcpy(data + sizeof character->state, pose_of(character), bones);
    memset(recorder->lasting, 0, sizeof recorder->lasting);
    recorder->keyframe_clock = recorder->last.clock;
}

/* Writes what comes before the call is made, and leaves room for the rest. False if a buffer is too small. */
static bool add_parts(mm_recorder *recorder, const mm_character *character, const mm_request *request) {
    const mm_input *input = &character->input;
    int32_t dimensions = character->database->dimensions;
    bytes parts[MM_PART_KINDS] = {
        [MM_PART_SETTINGS] = {&character->settings, sizeof character->settings},
        [MM_PART_EXCLUDED] =
            array_of(input->filter.excluded_rows, input->filter.excluded_row_count, sizeof(mm_row_range)),
        [MM_PART_WEIGHTS] = array_of(input->filter.weights, dimensions, sizeof(float)),
        [MM_PART_USER] = array_of(input->user, dimensions, sizeof(float)),
        [MM_PART_ROUTE] = array_of(input->route.points, input->route.count, sizeof(mm_vec3)),
        [MM_PART_POSE] = array_of(request->pose, bone_count(character), sizeof(mm_transform)),
        [MM_PART_PREVIOUS_POSE] =
            array_of(request->previous_pose, bone_count(character), sizeof(mm_transform)),
    };
    size_t memory = mm_character_size(character->database);
    size_t most = memory + sizeof(mm_call) + sizeof recorder->question.query;
    for (uint32_t kind = 0; kind < MM_PART_KINDS; kind++)
        most += space_for(parts[kind].size) + 8;
    if (most > recorder->capacity)
        return false;

    bool full = recorder->used[recorder->turns % 2] + most > recorder->capacity;
    bool jumped = has_jumped(recorder, character);
    if (full)
        recorder->used[++recorder->turns % 2] = 0;
    if (full || jumped || recorder->last.clock >= recorder->keyframe_clock + KEYFRAME_SECONDS)
        add_keyframe(recorder, character, jumped ? MM_PART_JUMP : MM_PART_KEYFRAME,
                     memory - sizeof *character);
    for (uint32_t kind = MM_PART_SETTINGS; kind <= MM_PART_ROUTE; kind++) {
        const mm_part *last = recorder->lasting[kind];
        bytes now = parts[kind];
        if (!last || last->size != now.size || (now.size && memcmp(last + 1, now.data, now.size) != 0))
            recorder->lasting[kind] = add_part(recorder, kind, now.data, now.size);
    }
    for (uint32_t kind = MM_PART_POSE; kind <= MM_PART_PREVIOUS_POSE; kind++)
        if (parts[kind].size)
            add_part(recorder, kind, parts[kind].data, parts[kind].size);
    return true;
}

static void begin_call(mm_recorder *recorder, const mm_character *character, const mm_request *request) {
    mm_call *call = &recorder->last;
    call->clock += request->kind == MM_CALL_SELECT ? (double)request->seconds : 0;
    call->database = database_number(recorder, character->database);
    call->request = *request;
    if (request->database)
        call->request.index = database_number(recorder, request->database);
    call->request.pose = call->request.previous_pose = NULL;
    call->request.database = NULL;
    call->input = character->input;
    call->input.route.points = NULL;
    call->input.filter.excluded_rows = NULL;
    call->input.filter.weights = call->input.user = NULL;
    COPY_BODY(&call->body, &character->state);
    call->outcome.searched = false;
}

static float microseconds_since(struct timespec start) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (float)(now.tv_sec - start.tv_sec) * 1e6f + (float)(now.tv_nsec - start.tv_nsec) / 1e3f;
}

static void note_question(mm_recorder *recorder, const mm_character *character,
                          const mm_selecting *selecting) {
    mm_question *question = &recorder->question;
    question->database = character->database;
    question->matcher = character->state.matcher;
    question->settings = character->settings;
    question->situation = selecting->situation;
    question->seconds = selecting->dt * character->state.warp.rate;
    /* The host may free its arrays before anybody asks about this search. */
    question->filter = character->input.filter;
    question->filter.excluded_rows = (const mm_row_range *)(recorder->lasting[MM_PART_EXCLUDED] + 1);
    if (question->filter.weights)
        question->filter.weights = (const float *)(recorder->lasting[MM_PART_WEIGHTS] + 1);
    recorder->last.outcome.searched = true;
}

/* As mm_character_select does, keeping all that the search was given. */
static int32_t select_noted(mm_recorder *recorder, mm_character *character, const mm_request *request) {
    mm_selecting selecting = mm_character_select_begin(character, request->place, request->seconds);
    if (selecting.urgency != MM_SEARCH_NOT_DUE) {
        mm_character_select_query(character, &selecting, request->pose, recorder->question.query);
        note_question(recorder, character, &selecting);
        mm_character_select_search(character, &selecting, recorder->question.query);
    }
    mm_character_select_end(character, &selecting);
    return 0;
}

static void end_call(mm_recorder *recorder, const mm_character *character) {
    const mm_database *database = character->database;
    if (recorder->last.outcome.searched)
        add_part(recorder, MM_PART_QUERY, recorder->question.query,
                 (size_t)database->dimensions * sizeof(float));
    add_part(recorder, MM_PART_CALL, &recorder->last,
             offsetof(mm_call, input.ground) +
                 (size_t)database->rig.leg_count * sizeof *character->input.ground);
    memcpy(&recorder->left, &character->state, sizeof recorder->left);
    recorder->left_database = database;
}

int32_t mm_request_make(mm_character *character, const mm_request *request) {
    mm_recorder *recorder = character->recorder;
    bool selects = request->kind == MM_CALL_SELECT;
    if (!recorder || (selects && !(request->seconds >= SHORTEST_DT)))
        return make(character, request);
    begin_call(recorder, character, request);
    recorder->in_step = add_parts(recorder, character, request);

    const mm_matcher *matcher = &character->state.matcher;
    mm_outcome *outcome = &recorder->last.outcome;
    uint32_t switches = matcher->switches;
    struct timespec start;
    timespec_get(&start, TIME_UTC);
    outcome->answer =
        selects && recorder->in_step ? select_noted(recorder, character, request) : make(character, request);
    recorder->last.microseconds = microseconds_since(start);
    outcome->at = matcher->at;
    outcome->cost = matcher->cost;
    outcome->switched = matcher->switches != switches;
    if (recorder->in_step)
        end_call(recorder, character);
    else
        recorder->missed++;
    return outcome->answer;
}

void mm_request_update(mm_character *character, float dt) {
    mm_place shown = mm_character_move_freely(character, dt);
    mm_request_make(character, &(mm_request){.kind = MM_CALL_SELECT, .seconds = dt, .place = shown});
}
