#include "mm/character/query.h"

#include "mm/base/algebra.h"

static mm_moment trajectory_at(const mm_query_source *source, float time) {
    float yaw = source->place.yaw;
    mm_moment moment = {.velocity = vec3_turn(source->movement->real_velocity, -yaw)};
    if (time < 0) {
        moment.frame = mm_trail_before(source->trail, -time, &moment.velocity);
    } else if (time > 0) {
        mm_forecast ahead = mm_movement_predict(source->movement, source->settings, source->goal,
                                                &source->route, source->route_point, source->place, time);
        moment.frame = (mm_frame){vec3_turn(ahead.offset, -yaw), ahead.yaw - yaw};
        moment.velocity = vec3_turn(ahead.velocity, -yaw);
    }
    return moment;
}

void mm_query_build(const mm_database *database, const mm_query_source *source, float *query) {
    mm_playhead_features(database, source->at, query);
    for (int32_t i = 0; i < database->channel_count; i++) {
        const mm_channel *channel = &database->channels[i];
        int32_t from = mm_channel_kind_at(channel->kind)->source;
        if (from == MM_SOURCE_POSE && channel->time == 0) {
            mm_channel_write(channel, &database->rig, &source->moment, query);
        } else if (from == MM_SOURCE_TRAJECTORY) {
            mm_moment moment = trajectory_at(source, channel->time);
            mm_channel_write(channel, &database->rig, &moment, query);
        } else if (from == MM_SOURCE_GAME) {
            for (int32_t d = channel->offset; d < channel->offset + channel->size; d++)
                query[d] = source->user ? source->user[d] : 0;
        }
    }
}
