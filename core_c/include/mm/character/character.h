/* A motion-matched character, with no engine. A host drives it in three steps:
 *
 *   move     with physics: mm_character_move, the game moves the body, mm_character_observe
 *   select   once for each drawn frame: mm_character_select
 *   show     as often as it likes, since it advances nothing: mm_character_show
 *
 * A game with its own controller leaves out mm_character_move. A dt under a microsecond changes nothing.
 * Vectors are along the world's axes; poses are of the database's skeleton, in the character's frame. */
#ifndef MM_CHARACTER_H
#define MM_CHARACTER_H

#include "mm/character/action_motion.h"
#include "mm/character/actions.h"
#include "mm/character/air.h"
#include "mm/character/matcher.h"
#include "mm/character/movement.h"
#include "mm/character/trail.h"
#include "mm/pose/aim.h"
#include "mm/pose/feet.h"
#include "mm/pose/gaze.h"
#include "mm/pose/hands.h"
#include "mm/pose/lean.h"
#include "mm/pose/transition.h"

/* The host writes these whenever it likes, and owns what they point to. Numbers must be finite. */
typedef struct mm_input {
    mm_goal goal;
    mm_route route; /* if it has points, they take the place of the goal's velocity */
    mm_filter filter;
    const float *user; /* a whole feature vector, of which the user channels are read; or NULL */
    bool airborne;
    float vertical_speed;
    float clearance;  /* in the air, the height above the ground; 0 if that is not known */
    mm_vec3 look;     /* a direction to turn the head to, or zero */
    mm_target target; /* for the first warp window; all are cleared when the body's action ends or is cut */
    bool has_body;    /* if not, the body is taken to be where it was last shown */
    mm_place body;    /* where the physics has it, before mm_character_move */
    bool coarse;      /* for a character that is far away: half as many searches, and no leg IK */
    bool uses_arms;   /* set it with `aim` or `grips`, which are not looked at without it */
    mm_vec3 aim;      /* a direction to turn the spine and arms to, or zero */
    mm_grip grips[MM_HANDS];
    float dimming[MM_MAX_LAYERS]; /* 1 less each layer's weight */
    mm_target later_targets[MM_MAX_WINDOWS - 1];
    mm_transform tilt; /* the host's own: from its world to this one, where up is not +Y. Zero for none */
    /* Under each mm_character_probe. Heights and normals are in the world. */
    mm_ground ground[MM_MAX_LEGS][MM_PROBES];
} mm_input;

/* Holds no pointer, so copying it and the bones saves a character. */
typedef struct mm_character_state {
    mm_place place;          /* where it was last shown */
    mm_movement movement;    /* .velocity and .yaw are the answer to mm_character_move */
    mm_matcher matcher;      /* .at is the clip and time; .switches counts up at each switch */
    mm_warp warp;            /* .rate is how fast the clip is playing */
    int32_t route_point;     /* the point being walked to; zero it for a new route */
    mm_playhead switched_to; /* where the last switch landed */
    mm_frame root_velocity;  /* of the blended animation, along its own axes, before warps */
    float last_dt, last_seconds;
    float air_seconds;
    mm_air air;
    float steady_seconds; /* for which it has gone as it is asked to */
    float lead;           /* how many seconds the moves are ahead of the selects */
    float muted_steps[MM_MAX_LEGS];
    mm_goal searched_goal; /* the input at the last search */
    uint64_t searched_tags[3];
    bool placed;       /* false until the first select after a reset */
    bool foreign_pose; /* the last pose did not come from the playing clip */
    bool events_open;  /* the spans of the locomotion clip have been reported as begun */
    mm_lean lean;
    mm_gaze gaze;
    mm_aim aim;
    mm_hand hands[MM_HANDS];
    mm_transition transition;
    mm_trail trail;
    mm_action_motion action_motion;
    mm_actions actions;
    mm_feet feet; /* last, so that the legs which a rig lacks need not be fetched */
} mm_character_state;

/* Its bones follow it in memory: allocate mm_character_size bytes, aligned as for a double. */
typedef struct mm_character {
    const mm_database *database;
    mm_settings settings;
    mm_input input;
    mm_event_log log;             /* any call that takes a character which is not const may add to it */
    struct mm_recorder *recorder; /* or NULL; only mm_request_make looks at it */
    mm_character_state state;
} mm_character;

size_t mm_character_size(const mm_database *database);

/* It starts at the origin, standing. */
void mm_character_init(mm_character *character, const mm_database *database, const mm_settings *settings);

/* After a teleport: it stands at `place` with no momentum, blend or lock. The input stays. */
void mm_character_reset(mm_character *character, mm_place place);

/* Takes the input, place and momentum of a character that had other clips. The next select matches afresh. */
void mm_character_take_up(mm_character *character, const mm_character *other);

/* Blends over to a database with the same skeleton. The filter and user channels are in a database's own
 * terms, so they are cleared. */
void mm_character_set_database(mm_character *character, const mm_database *database);

/* Takes the skeleton back from whatever had it, and blends from its last two poses, dt apart. The two may be
 * the same. Call mm_character_reset first if the body has been elsewhere. */
void mm_character_blend_from(mm_character *character, const mm_transform *previous, const mm_transform *pose,
                             float dt);

/* Where the input, the route or whoever it follows would have it go, before any wall or detour. */
mm_vec3 mm_character_wanted_velocity(const mm_character *character);

/* Sets state.movement.velocity and .yaw to what the body should do in the next dt seconds. */
void mm_character_move(mm_character *character, float dt);

/* Says what the body did in the last dt seconds: its velocity over the ground, and the way it now faces. */
void mm_character_observe(mm_character *character, mm_vec3 velocity, float yaw, float dt);

/* Says that the ground has carried the character by this much since the last select, along the world's axes.
 * Planted feet go with it. */
void mm_character_carry(mm_character *character, mm_frame carried);

/* Brings into the cache what a step reads, and with `posing` what a select does too, bones aside. */
void mm_character_prefetch(const mm_character *character, const mm_database *database, bool posing);

/* Moves all of it to a place, with its momentum and its planted feet, as into another world. */
void mm_character_transplant(mm_character *character, mm_place place);

/* Where to look for the ground before the next select. Cast down through that point. */
mm_place mm_character_probe(const mm_character *character, int32_t leg, int32_t probe);

/* Whether the next select will search, so that a host reads the skeleton only then. */
bool mm_character_will_search(const mm_character *character, float dt);

/* Searches if that is due, advances the animation by dt, and decides where the feet go. `shown` is where the
 * character is drawn. If something else plays the clips, `played` may be the pose that it left on the
 * skeleton last frame, and the query is built on that; otherwise it is NULL. */
void mm_character_select(mm_character *character, mm_place shown, float dt, const mm_transform *played);

/* A select in steps, so that a crowd can run its searches together. The query and the search may be left out,
 * to wait for a later frame, unless it is forced. */
typedef struct mm_selecting {
    float dt;        /* 0 if there is nothing to do */
    int32_t urgency; /* MM_SEARCH_* */
    bool acted;      /* an action had the body */
    mm_frame step;
    mm_goal goal;
    mm_situation situation;
} mm_selecting;

mm_selecting mm_character_select_begin(mm_character *character, mm_place shown, float dt);
void mm_character_select_query(const mm_character *character, const mm_selecting *selecting,
                               const mm_transform *played, float *query);
void mm_character_select_search(mm_character *character, const mm_selecting *selecting, const float *query);
void mm_character_select_end(mm_character *character, const mm_selecting *selecting);

/* Moves and observes a character that nothing stands in the way of. Returns where to select it. */
mm_place mm_character_move_freely(mm_character *character, float dt);

/* Asks for an action, toward a direction or zero. Returns one of MM_ACTION_*. */
int32_t mm_character_play(mm_character *character, int32_t action, mm_vec3 direction);

/* The same, for a time and the action's move of that number, which the host has chosen. */
int32_t mm_character_play_move(mm_character *character, int32_t action, int32_t number, float time);

/* How unlike the present pose a moment is, as an action's start is judged. */
float mm_character_entry_cost(const mm_character *character, mm_playhead at);

/* Of the moves that open an action, the one whose first pose is most like `pose`, when it is turned and
 * shifted on the ground by `fit`. -1 if there is none. */
int32_t mm_character_fit_move(const mm_character *character, int32_t action, const mm_transform *pose,
                              mm_frame *fit);

/* Whether an action is taking the body off the ground, so that it must neither fall nor collide. */
bool mm_character_is_climbing(const mm_character *character);

/* Whether it plays `move` while its partner has been cut out of `other_move`. */
bool mm_character_lost_partner(const mm_character *character, int32_t move, const mm_character *other,
                               int32_t other_move);

/* Lets a held action go on to its end. */
void mm_character_release(mm_character *character, int32_t action);

/* Cuts an action if it plays, whatever the rules say. -1 cuts all. */
void mm_character_cancel(mm_character *character, int32_t action);

/* Plays a moment, whatever the rules say: as its action if the clip has one, or else as locomotion. */
void mm_character_force(mm_character *character, mm_playhead at);

/* Cuts every action and closes every span. Call it, and read the log, before a change of database, whose
 * events have other numbers, and before handing the skeleton over. */
void mm_character_interrupt(mm_character *character);

/* Whether every index in a restored state is in range for the database. */
bool mm_character_check(const mm_character *character);

/* The blended pose, before layers, warps and IK. The one from `last_dt` earlier follows it in memory. */
const mm_transform *mm_character_pose(const mm_character *character);

/* Writes the pose to draw. If something else plays the clips (cutting at each switch, or crossfading if that
 * is the transition), `played` is its pose, and may be `out`; otherwise it is NULL. */
void mm_character_show(const mm_character *character, const mm_transform *played, mm_transform *out);

/* Says for each bone whether mm_character_show builds on its place in `played`. A host for which reading a
 * bone is dear may fill in the others from mm_character_pose. */
void mm_character_mark_bones(const mm_character *character, bool *marks);

#endif
