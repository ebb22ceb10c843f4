#include "mm/database/features.h"

#include "mm/base/algebra.h"

typedef struct three_poses {
    mm_transform earlier[MM_MAX_BONES], pose[MM_MAX_BONES], later[MM_MAX_BONES];
} three_poses;

/* The moment `offset` seconds from `at`, as seen from `at`. */
static mm_moment sample_moment(const mm_database *database, mm_playhead at, float offset,
                               three_poses *poses) {
    const mm_clip *clip = &database->clips[at.clip];
    float frame = clip->duration / (float)(clip->frame_count - 1), back = offset - frame,
          ahead = offset + frame;
    if (!clip->loop) {
        back = clampf(back, -at.time, clip->duration - at.time);
        ahead = clampf(ahead, -at.time, clip->duration - at.time);
    }
    mm_playhead_pose(database, mm_playhead_after(database, at, back), poses->earlier);
    mm_playhead_pose(database, mm_playhead_after(database, at, offset), poses->pose);
    mm_playhead_pose(database, mm_playhead_after(database, at, ahead), poses->later);
    return (mm_moment){poses->earlier,
                       poses->pose,
                       poses->later,
                       mm_playhead_travel(database, at, back),
                       mm_playhead_travel(database, at, offset),
                       mm_playhead_travel(database, at, ahead),
                       ahead - back > frame / 100 ? ahead - back : 0,
                       VEC3_ZERO};
}

static void bake_row(const mm_database *database, mm_playhead at, float *features) {
    three_poses poses;
    mm_moment posed = {0};
    float posed_time = NAN;
    for (int32_t i = 0; i < database->channel_count; i++) {
        const mm_channel *channel = &database->channels[i];
        int32_t source = mm_channel_kind_at(channel->kind)->source;
        if (source == MM_SOURCE_POSE) {
            if (channel->time != posed_time)
                posed = sample_moment(database, at, posed_time = channel->time, &poses);
            mm_channel_write(channel, &database->rig, &posed, features);
        } else if (source == MM_SOURCE_TRAJECTORY) {
            mm_moment moved = {.frame = mm_playhead_travel(database, at, channel->time)};
            mm_playhead then = mm_playhead_after(database, at, channel->time);
            moved.velocity = vec3_turn(mm_playhead_velocity(database, then).position, moved.frame.yaw);
            mm_channel_write(channel, &database->rig, &moved, features);
        }
    }
}

void mm_features_bake(const mm_database *database, float *features) {
    for (int32_t row = 0; row < database->row_count; row++)
        bake_row(database, mm_row_playhead(database, row),
                 features + (size_t)row * (size_t)database->dimensions);
}
