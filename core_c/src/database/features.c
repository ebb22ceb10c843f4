#include "mm/database/features.h"

#include "mm/base/algebra.h"

static void write_vector(const mm_channel *channel, mm_vec3 vector, float *features) {
    float *out = features + channel->offset;
    if (channel->axes & 1)
        *out++ = vector.x;
    if (channel->axes & 2)
        *out++ = vector.y;
    if (channel->axes & 4)
        *out = vector.z;
}

static mm_vec3 bone_position(const mm_rig *rig, const mm_transform *pose, mm_frame frame, int32_t bone) {
    return frame_point(frame, mm_pose_bone(rig, pose, bone).translation);
}

static mm_vec3 measure_bone(const mm_rig *rig, const mm_channel *channel, const mm_moment *moment) {
    int32_t bone = channel->bone;
    if (channel->kind == MM_CHANNEL_POSITION)
        return bone_position(rig, moment->pose, moment->frame, bone);
    if (channel->kind == MM_CHANNEL_VELOCITY)
        return vec3_scale(vec3_sub(bone_position(rig, moment->later, moment->later_frame, bone),
                                   bone_position(rig, moment->earlier, moment->earlier_frame, bone)),
                          moment->seconds > 0 ? 1 / moment->seconds : 0);
    mm_quat since_rest = quat_multiply(mm_pose_bone(rig, moment->pose, bone).rotation,
                                       quat_inverse(mm_pose_bone(rig, rig->rest, bone).rotation));
    return vec3_turn(quat_rotate(since_rest, (mm_vec3){0, 0, 1}), moment->frame.yaw);
}

void mm_features_write_pose(const mm_database *database, const mm_moment *moment, float *query) {
    for (int32_t i = 0; i < database->channel_count; i++) {
        const mm_channel *channel = &database->channels[i];
        if (channel->kind <= MM_CHANNEL_HEADING && channel->time == 0)
            write_vector(channel, measure_bone(&database->rig, channel, moment), query);
    }
}

void mm_features_write_trajectory(const mm_channel *channel, mm_frame frame, mm_vec3 velocity, float *query) {
    if (channel->kind == MM_CHANNEL_CHARACTER_VELOCITY)
        write_vector(channel, velocity, query);
    else if (channel->kind == MM_CHANNEL_TRAJECTORY_POSITION)
        write_vector(channel, frame.position, query);
    else if (channel->kind == MM_CHANNEL_TRAJECTORY_FACING)
        write_vector(channel, vec3_turn((mm_vec3){0, 0, 1}, frame.yaw), query);
}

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
                       ahead - back > frame / 100 ? ahead - back : 0};
}

static void bake_row(const mm_database *database, mm_playhead at, float *features) {
    three_poses poses;
    mm_moment moment = sample_moment(database, at, 0, &poses);
    mm_features_write_pose(database, &moment, features);
    for (int32_t i = 0; i < database->channel_count; i++) {
        const mm_channel *channel = &database->channels[i];
        mm_playhead then = mm_playhead_after(database, at, channel->time);
        if (channel->kind == MM_CHANNEL_CONTACT) {
            uint8_t contacts = database->contacts[mm_playhead_row(database, then)];
            features[channel->offset] = (float)(contacts & 1);
            features[channel->offset + 1] = (float)(contacts >> 1 & 1);
        } else if (channel->kind > MM_CHANNEL_HEADING) {
            mm_frame frame = mm_playhead_travel(database, at, channel->time);
            mm_vec3 velocity = vec3_turn(mm_playhead_velocity(database, then).position, frame.yaw);
            mm_features_write_trajectory(channel, frame, velocity, features);
        } else if (channel->time != 0) {
            moment = sample_moment(database, at, channel->time, &poses);
            write_vector(channel, measure_bone(&database->rig, channel, &moment), features);
        }
    }
}

void mm_features_bake(const mm_database *database, float *features) {
    for (int32_t row = 0; row < database->row_count; row++)
        bake_row(database, mm_row_playhead(database, row),
                 features + (size_t)row * (size_t)database->dimensions);
}
