#include "private.h"

#include "mm/base/algebra.h"

static const float STILL = 0.15f, SLOW = 0.7f; /* leg lengths a second */
static const float FACING = 0.15f;             /* radians from the goal that are not worth a turn */
static const float SETTLING_SECONDS = 0.4f;    /* to finish a step once the body has stopped */
static const float FALLING_SECONDS = 0.15f, JUMPING_SPEED = 1;

mm_goal character_goal(const mm_character *character, int32_t *route_point) {
    mm_goal goal = {vec3_flat(character->input.goal.velocity), vec3_flat(character->input.goal.facing)};
    if (character->input.route.count > 0)
        goal.velocity = mm_route_velocity(&character->input.route, &character->state.movement.steering,
                                          &character->settings, character->state.place, route_point);
    return goal;
}

bool character_is_flying(const mm_character *character) {
    return character->input.airborne && (character->state.air_seconds > FALLING_SECONDS ||
                                         character->input.vertical_speed > JUMPING_SPEED);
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
    const mm_known_tags *known = &character->database->known;
    float leg = character->database->rig.leg_length, speed = vec3_length(movement->real_velocity) / leg;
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
        situation.shunned = minf(steered, wanted) > SLOW ? known->idle : 0;
        if (situation.resting && character->state.matcher.rested_seconds > SETTLING_SECONDS) {
            situation.enter = known->idle;
            situation.stay = known->idle | known->stop | known->turn_in_place | known->land;
        }
    }
    if (character_is_flying(character)) {
        bool rising = character->input.vertical_speed > 0 && known->jump;
        situation.enter = rising || !known->fall ? known->jump : known->fall;
        situation.stay = known->jump | known->fall;
        situation.resting = false;
    } else if (!character->input.airborne && character->state.air_seconds > FALLING_SECONDS) {
        /* On the move, a landing plays only if it fits better than walking on. */
        situation.opened = known->land;
        if (wanted < SLOW)
            situation.enter = situation.stay = known->land;
    }
    return situation;
}
