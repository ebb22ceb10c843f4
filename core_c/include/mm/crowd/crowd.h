/* Advances many characters of one skeleton in one call: all move, and then select by a schedule. */
#ifndef MM_CROWD_H
#define MM_CROWD_H

#include "mm/crowd/avoidance.h"
#include "mm/crowd/detail.h"
#include "mm/crowd/errand.h"
#include "mm/crowd/schedule.h"
#include "mm/crowd/world.h"

/* The crowd's own notes on a character. */
typedef struct mm_member {
    mm_place place;   /* where its body is */
    mm_detail detail; /* no pose is written while it is hidden */
    mm_agent agent;   /* as others see it; its index is -1 while the game has it, and it is left alone */
    mm_vec3 shove;
} mm_member;

/* Given each character's bones as shown, in its own frame, or NULL if they are as last given. It is called
 * for different characters on several threads at once. */
typedef void (*mm_crowd_writer)(void *context, int32_t index, const mm_member *member,
                                const mm_transform *bones);

/* The caller owns all of it. */
typedef struct mm_crowd {
    int32_t count;
    void *characters; /* initialised, and all of one skeleton */
    size_t stride;    /* bytes from one to the next */
    mm_member *members;
    mm_schedule schedule; /* with room for `count` */

    /* From these distances to the viewer, detail is reduced and far. Zero for never. */
    mm_vec3 viewer;
    float reduced_distance, far_distance;
    const uint8_t *visible; /* for each character, or NULL for all */

    const mm_world *world; /* or NULL */
    mm_avoidance avoidance;
    mm_errand *errands; /* for each character, or NULL. An active one takes the place of its velocity. */

    mm_crowd_writer write; /* or NULL */
    void *write_context;

    uint32_t frame;
} mm_crowd;

/* Arrays with one entry for each character. Any may be NULL, which leaves that input as it is. */
typedef struct mm_crowd_input {
    const mm_vec3 *velocities, *facings;
    /* Where the game has put the bodies. Each then takes what the game has left of this frame's step. */
    const mm_vec3 *positions;
} mm_crowd_input;

mm_character *mm_crowd_character(const mm_crowd *crowd, int32_t index);

/* Call it after a character has been reset or restored: takes up its place, and writes it. */
void mm_crowd_sync(mm_crowd *crowd, int32_t index);

/* Takes a character out of play until it is synced. */
void mm_crowd_lend(mm_crowd *crowd, int32_t index);

/* How near to a wall a member may come. */
float mm_crowd_body_radius(const mm_crowd *crowd);

void mm_crowd_update(mm_crowd *crowd, const mm_crowd_input *input, float dt);

/* A writer that fills plain arrays, for a context of this type. */
typedef struct mm_crowd_arrays {
    int32_t bone_count;
    mm_transform *bones;
    mm_vec3 *positions;
    float *yaws;
} mm_crowd_arrays;

void mm_crowd_write_arrays(void *context, int32_t index, const mm_member *member, const mm_transform *bones);

#endif
