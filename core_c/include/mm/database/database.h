/* A read-only view of a baked database, which any number of characters and threads may share.
 * The caller owns the arrays. Check it once with mm_database_check; everything else trusts it. */
#ifndef MM_DATABASE_H
#define MM_DATABASE_H

#include "mm/database/channels.h"
#include "mm/database/repertoire.h"
#include "mm/search/search.h"

/* Its frames are rows `first_row` onward, evenly spaced from 0 to `duration`, both included. */
typedef struct mm_clip {
    int32_t first_row, frame_count;
    float duration;
    bool loop;
    uint64_t tags; /* those that all of its frames carry */
} mm_clip;

/* A moment of a clip. */
typedef struct mm_playhead {
    int32_t clip;
    float time;
} mm_playhead;

/* Rows that a search treats alike. */
typedef struct mm_group {
    uint64_t tags;
    float bias;
    bool no_entry;
    bool no_rest; /* an idle that ends soon, which a resting character should not enter */
    bool loops;   /* its clips do */
} mm_group;

/* One row of a group in one clip. With one for each such pair, a filter can be tried without a search. */
typedef struct mm_entry {
    int32_t row, group;
} mm_entry;

/* The bits of the tags that the matcher has rules for; 0 for one that nothing carries. */
typedef struct mm_known_tags {
    uint64_t idle, stop, turn_in_place, jump, fall, land;
    uint64_t contexts; /* out of play unless required or favoured */
} mm_known_tags;

/* A bone's translation is `low` plus `unit` times what is stored. */
typedef struct mm_translation_track {
    int32_t bone;
    mm_vec3 low, unit;
} mm_translation_track;

/* A row holds four int16 for each bone that rotates, then three for each that moves. A rotation keeps its
 * sign from one frame to the next. What never changes is in `constant`. One spare int16 follows the last row,
 * so that three can be read as four. */
typedef struct mm_pose_table {
    const mm_transform *constant;
    const int32_t *rotating;
    const mm_translation_track *moving;
    int32_t rotating_count, moving_count;
    const int16_t *rows;
    /* For each row and each bone in `scaling`, its scale over that at rest. A pose has none: whoever draws it
     * lays them over it. */
    const int32_t *scaling;
    int32_t scaling_count;
    const mm_vec3 *scales;
} mm_pose_table;

typedef struct mm_database {
    mm_rig rig;
    int32_t row_count, clip_count, group_count, entry_count, channel_count, dimensions;
    const mm_clip *clips;
    const mm_group *groups;
    const mm_entry *entries;
    const mm_channel *channels;
    mm_known_tags known;
    float slowest_gait; /* the speed of the slowest loop that goes anywhere, or 0 */
    mm_repertoire repertoire;

    mm_pose_table poses;
    const mm_frame *path;       /* for each row; every clip's starts at the origin */
    const mm_frame *velocities; /* for each row; mm_database_velocities measures them */
    const uint8_t *contacts;    /* for each row: a bit for each leg, set while it is planted */
    const uint16_t *row_groups; /* for each row */
    const float *features;      /* row_count x dimensions, not normalised */
    const float *weights;       /* for each dimension: its weight over its squared scale */
    const mm_index *index;
} mm_database;

/* NULL if every index is in range and every number is finite, or else the name of the part at fault. The
 * caller has checked that the arrays are as long as the counts say. Features and index are not looked at. */
const char *mm_database_check(const mm_database *database);

/* Writes the entries of a checked database, if `out` is not NULL, and returns how many there are. */
int32_t mm_database_entries(const mm_database *database, mm_entry *out);

/* Measures the path's velocity at each row of a checked database. */
void mm_database_velocities(const mm_database *database, mm_frame *velocities);

/* The moment that a time stands for: a loop wraps, any other clip holds its ends. */
mm_playhead mm_playhead_after(const mm_database *database, mm_playhead at, float seconds);

/* The nearest row, and back. */
int32_t mm_playhead_row(const mm_database *database, mm_playhead at);
mm_playhead mm_row_playhead(const mm_database *database, int32_t row);

/* The pose at a moment, in place. */
void mm_playhead_pose(const mm_database *database, mm_playhead at, mm_transform *pose);

/* The same, for frames dt apart. Frames that are shorter than the time between keys would show the corner at
 * each key, so those are rounded. */
void mm_playhead_smooth_pose(const mm_database *database, mm_playhead at, float dt, mm_transform *pose);

/* The scale at a moment of the bone that is `index` in the pose table's `scaling`. */
mm_vec3 mm_playhead_scale(const mm_database *database, mm_playhead at, int32_t index);

/* The features at a moment, between two rows. */
void mm_playhead_features(const mm_database *database, mm_playhead at, float *features);

/* Where the clip's path leads in `seconds`, which may be negative, as seen from where it is at `at`. The
 * cycles of a loop compose; any other clip stays at its ends. */
mm_frame mm_playhead_travel(const mm_database *database, mm_playhead at, float seconds);

/* How long the clip is in the air from a moment on, and how much of that it rises. A jump that never comes
 * down rises to its end. */
typedef struct mm_flight {
    float rising, left;
    bool descends;
} mm_flight;

mm_flight mm_playhead_flight(const mm_database *database, mm_playhead at);

/* The path's velocity and turn rate, along the character's own axes. */
mm_frame mm_playhead_velocity(const mm_database *database, mm_playhead at);

#endif
