#include "private.h"

#include "mm/base/algebra.h"

static const float STILL = 0.15f, SLOW = 0.7f; /* leg lengths a second */
static const float FACING = 0.15f;             /* radians from the goal that are not worth a turn */
static const float SETTLING_SECONDS = 0.4f;    /* to finish a step once the body has stopped */
static const float FALLING_SECONDS = 0.15f, TOUCHING_DOWN = 0.06f;
static const float SLOWEST_JUMP = 0.35f; /* a jump that would have to play slower gives way to a fall */
static const float STEADY_SECONDS = 0.2f, LONGEST_STRIDE = 3;
/* Shares of the unit speed. Under a stroll, the search minds a difference in speed by its share of the whole.
 */
static const float JUMPING = 0.35f, STROLL = 0.4f, CRAWL = 0.08f;

static mm_goal wanted_goal(const mm_character *character, int32_t *route_point) {
    const mm_movement *movement = &character->state.movement;
    mm_goal goal = {vec3_flat(character->input.goal.velocity), vec3_flat(character->input.goal.facing)};
    if (character->input.route.count > 0)
        goal.velocity = mm_route_velocity(&character->input.route, &character->state.movement.steering,
                                          &character->settings, character->state.place, route_point);
    else if (movement->follow.follows)
        goal.velocity = mm_follow_velocity(
            &movement->follow, place_moved(character->state.place,
                                           mm_steering_coast(&movement->steering, &character->settings)));
    return goal;
}

mm_vec3 mm_character_wanted_velocity(const mm_character *character) {
    int32_t route_point = character->state.route_point;
    return wanted_goal(character, &route_point).velocity;
}

mm_goal character_goal(const mm_character *character, int32_t *route_point) {
    const mm_movement *movement = &character->state.movement;
    mm_goal goal = wanted_goal(character, route_point);
    goal.velocity = vec3_add(goal.velocity, movement->detour);
    if (movement->wall.found)
        goal.velocity = mm_wall_allows(&movement->wall, &movement->steering, &character->settings,
                                       character->state.place, goal.velocity);
    return goal;
}

bool character_is_flying(const mm_character *character) {
    return character->input.airborne && !mm_character_is_climbing(character) &&
           (character->state.air_seconds > FALLING_SECONDS || character->state.air.took_off ||
            character->input.vertical_speed > JUMPING * character->database->rig.unit_speed);
}

static uint64_t playing_tags(const mm_character *character) {
    const mm_database *database = character->database;
    return database->groups[database->row_groups[mm_playhead_row(database, character->state.matcher.at)]]
        .tags;
}

void character_follow_body(mm_character *character, mm_goal goal, float dt) {
    mm_character_state *state = &character->state;
    const mm_steering *steering = &state->movement.steering;
    mm_vec3 lag = vec3_sub(goal.velocity, steering->velocity);
    bool steady = 100 * vec3_dot(lag, lag) < vec3_dot(goal.velocity, goal.velocity) &&
                  fabsf(steering->goal_yaw - steering->yaw) < FACING && state->movement.held_seconds == 0;
    state->steady_seconds = steady && !character->input.airborne ? state->steady_seconds + dt : 0;
    if (!character->input.airborne || mm_character_is_climbing(character)) {
        state->air = (mm_air){0};
        return;
    }
    state->air.took_off = character_is_flying(character);
    state->air.has_jumped |= state->air.gravity > 0 && state->air.vertical_speed > 0 &&
                             playing_tags(character) & character->database->known.jump;
    mm_air_update(&state->air, &character->database->rig, character->input.vertical_speed,
                  character->input.clearance, dt);
}

float character_jump_rate(const mm_character *character) {
    const mm_database *database = character->database;
    mm_playhead at = character->state.matcher.at;
    if (!character_is_flying(character) || body_move(character) || database->clips[at.clip].loop ||
        !(playing_tags(character) & database->known.jump) || character->state.air.gravity == 0)
        return -1;
    return mm_air_rate(&character->state.air, mm_playhead_flight(database, at));
}

/* A jump is entered once, as the body leaves the ground. It is left for a fall, never for another jump. */
static void follow_air(const mm_character *character, bool stands, mm_situation *situation) {
    const mm_known_tags *known = &character->database->known;
    const mm_air *air = &character->state.air;
    float rate = character_jump_rate(character);
    situation->resting = false;
    situation->committed = true;
    situation->emphasis = 0;
    situation->enter = known->fall ? known->fall : known->jump;
    situation->stay = known->jump | known->fall;
    if (air->vertical_speed > 0 && known->jump && !air->has_jumped) {
        situation->enter = situation->stay = known->jump;
        situation->committed = rate < 0;
        situation->input_moved = true;
    } else if (air->vertical_speed < 0 && air->time_to_land < TOUCHING_DOWN && stands &&
               character->input.clearance > 0 && known->land) {
        situation->enter = situation->stay = known->land;
    } else if (air->vertical_speed < 0 && known->fall && rate >= 0 && rate < SLOWEST_JUMP) {
        situation->stay = known->fall;
    }
}

static bool has_input_moved(const mm_character *character, mm_goal goal) {
    const mm_character_state *state = &character->state;
    const mm_filter *filter = &character->input.filter;
    mm_vec3 old_facing = vec3_normalize(state->searched_goal.facing);
    float speed = maxf(vec3_length(goal.velocity), character->database->rig.leg_length);
    return vec3_length(vec3_sub(goal.velocity, state->searched_goal.velocity)) > 0.3f * speed ||
           vec3_length(vec3_sub(vec3_normalize(goal.facing), old_facing)) > 0.4f ||
           filter->required != state->searched_tags[0] || filter->excluded != state->searched_tags[1] ||
           filter->favoured != state->searched_tags[2];
}

mm_situation character_situation(const mm_character *character, mm_goal goal) {
    const mm_movement *movement = &character->state.movement;
    const mm_database *database = character->database;
    const mm_known_tags *known = &database->known;
    float leg = database->rig.leg_length, speed = vec3_length(movement->real_velocity) / leg;
    /* Pressed against a wall, it wants to move but will not. */
    float wanted = movement->held_seconds > 0 ? speed : vec3_length(goal.velocity) / leg;
    bool turning = fabsf(wrap_angle(movement->steering.goal_yaw - movement->real_yaw)) > FACING &&
                   movement->unturned_seconds == 0;
    mm_situation situation = {.resting =
                                  wanted < STILL / 4 && speed < STILL && !turning && !character->input.user,
                              .input_moved = has_input_moved(character, goal)};
    if (character->settings.state_rules) {
        situation.closed |= wanted < maxf(speed / 2, STILL) && speed > STILL ? 0 : known->stop;
        situation.closed |= turning && speed < SLOW ? 0 : known->turn_in_place;
        /* With no clip for this direction, a walk that is warped still beats gliding along in an idle. */
        float steered = vec3_length(movement->steering.velocity) / leg;
        float slowest = database->slowest_gait > 0 ? minf(database->slowest_gait / (2 * leg), SLOW) : SLOW;
        situation.shunned = minf(steered, wanted) > slowest ? known->idle : 0;
        situation.shunned |= minf(steered, wanted) > 1.5f * SLOW ? known->turn_in_place : 0;
        const mm_matcher *matcher = &character->state.matcher;
        situation.steady = character->state.steady_seconds > STEADY_SECONDS && wanted > slowest;
        situation.committed = situation.steady && !situation.input_moved &&
                              matcher->since_switch < minf(character->state.steady_seconds, LONGEST_STRIDE) &&
                              matcher->footfalls <= database->rig.leg_count;
        float share = maxf(maxf(steered, wanted) * leg / database->rig.unit_speed, CRAWL);
        situation.emphasis = wanted > slowest && share < STROLL ? STROLL * STROLL / (share * share) - 1 : 0;
        if (situation.resting && (matcher->rested_seconds > SETTLING_SECONDS || matcher->must_search)) {
            situation.enter = known->idle;
            situation.stay = known->idle | known->stop | known->turn_in_place | known->land;
        }
    }
    if (character_is_flying(character)) {
        follow_air(character, wanted < SLOW, &situation);
    } else if (!character->input.airborne && character->state.air_seconds > FALLING_SECONDS) {
        /* On the move, a landing plays only if it fits better than walking on. */
        situation.opened = known->land;
        if (wanted < SLOW)
            situation.enter = situation.stay = known->land;
    }
    return situation;
}
