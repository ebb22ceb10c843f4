/* Hides the switch from one clip to another. A transition may be interrupted by the next at any moment. */
#ifndef MM_TRANSITION_H
#define MM_TRANSITION_H

#include "mm/base/settings.h"
#include "mm/database/database.h"
#include "mm/pose/pose.h"

#define MM_MAX_FADES 4

/* What one bone keeps from before a switch, in parent space. Under inertialization it is the difference from
 * the new clip, which decays. Under dead blending it is the old pose, which coasts and fades out. */
typedef struct mm_bone_blend {
    mm_vec3 rotation, rotation_rate; /* modified Rodrigues parameters */
    mm_vec3 translation, velocity;
} mm_bone_blend;

/* A clip that is being crossfaded out, and for how long its successor has been fading in. */
typedef struct mm_fade {
    mm_playhead at;
    float seconds;
} mm_fade;

/* How far a successor has faded in, from 0 to 1. */
float mm_fade_weight(float seconds, float blend_time);

/* Plays the fading clips on by `seconds`, drops those that are gone after dt, and returns how many are left.
 */
int32_t mm_fades_advance(mm_fade *fades, int32_t count, const mm_database *database, float blend_time,
                         float dt, float seconds);

/* Zeroed, nothing is in progress. The caller keeps one mm_bone_blend for each bone beside it. */
typedef struct mm_transition {
    bool blending;
    int32_t blend_kind;
    float blend_seconds;
    mm_fade fades[MM_MAX_FADES]; /* oldest first */
    int32_t fade_count;
    mm_frame root_offset; /* of the root's velocity and turn rate, at the switch */
    float root_seconds;
} mm_transition;

/* The last two poses that were shown, dt seconds apart, in which `seconds` of clip played. */
typedef struct mm_shown {
    const mm_transform *previous, *pose;
    float dt, seconds;
    mm_frame root_velocity;
} mm_shown;

/* Begins to leave what was shown for `to`. `from` is the clip that was playing, or NULL if the poses came
 * from elsewhere; a crossfade then becomes a dead blend, as it does when too many are under way. */
void mm_transition_start(mm_transition *transition, mm_bone_blend *blends, const mm_database *database,
                         const mm_settings *settings, const mm_shown *shown, const mm_playhead *from,
                         mm_playhead to);

void mm_transition_advance(mm_transition *transition, const mm_database *database,
                           const mm_settings *settings, float dt, float seconds);

/* The playing clip's pose, crossfaded with those that it is replacing. */
void mm_transition_sample(const mm_transition *transition, const mm_database *database,
                          const mm_settings *settings, mm_playhead at, float dt, mm_transform *pose);

/* Adds what remains of an inertialization or a dead blend to a sampled pose. */
void mm_transition_apply(const mm_transition *transition, const mm_bone_blend *blends, int32_t bone_count,
                         const mm_settings *settings, mm_transform *pose);

/* What to add to the playing clip's root velocity, `later` seconds from now. */
mm_frame mm_transition_root_offset(const mm_transition *transition, const mm_settings *settings, float later);

#endif
