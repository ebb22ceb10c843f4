#include "mm/character/query.h"

#include "mm/base/algebra.h"

static void write_trajectory(const mm_channel *channel, const mm_query_source *source, float *query) {
    float yaw = source->place.yaw;
    mm_frame frame = {0};
    mm_vec3 velocity = vec3_turn(source->movement->real_velocity, -yaw);
    if (channel->time < 0) {
        frame = mm_trail_before(source->trail, -channel->time, &velocity);
    } else if (channel->time > 0) {
        mm_forecast ahead =
            mm_movement_predict(source->movement, source->settings, source->goal, &source->route,
                                source->route_point, source->place, channel->time);
        frame = (mm_frame){vec3_turn(ahead.offset, -yaw), ahead.yaw - yaw};
        velocity = vec3_turn(ahead.velocity, -yaw);
    }
    mm_features_write_trajectory(channel, frame, velocity, query);
}

void mm_query_build(const mm_database *database, const mm_query_source *source, float *query) {
    mm_playhead_features(database, source->at, query);
    mm_features_write_pose(database, &source->moment, query);
    for (int32_t i = 0; i < database->channel_count; i++) {
        const mm_channel *channel = &database->channels[i];
        if (channel->kind >= MM_CHANNEL_CHARACTER_VELOCITY && channel->kind <= MM_CHANNEL_TRAJECTORY_FACING)
            write_trajectory(channel, source, query);
        else if (channel->kind == MM_CHANNEL_USER)
            for (int32_t d = channel->offset; d < channel->offset + channel->size; d++)
                query[d] = source->user ? source->user[d] : 0;
    }
}
