#include "mm/database/channels.h"

#include "mm/base/algebra.h"

static const mm_vec3 FRONT = {0, 0, 1};

static mm_vec3 point_of(const mm_rig *rig, const mm_transform *pose, mm_frame frame, int32_t bone) {
    return frame_point(frame, mm_pose_bone(rig, pose, bone).translation);
}

static mm_vec3 position(const mm_rig *rig, int32_t bone, const mm_moment *moment) {
    return point_of(rig, moment->pose, moment->frame, bone);
}

/* In the world, along the character's axes. */
static mm_vec3 velocity(const mm_rig *rig, int32_t bone, const mm_moment *moment) {
    return vec3_scale(vec3_sub(point_of(rig, moment->later, moment->later_frame, bone),
                               point_of(rig, moment->earlier, moment->earlier_frame, bone)),
                      moment->seconds > 0 ? 1 / moment->seconds : 0);
}

/* Where a bone points: the direction that is the character's front in the rest pose. */
static mm_vec3 heading(const mm_rig *rig, int32_t bone, const mm_moment *moment) {
    mm_quat since_rest = quat_multiply(mm_pose_bone(rig, moment->pose, bone).rotation,
                                       quat_inverse(mm_pose_bone(rig, rig->rest, bone).rotation));
    return vec3_turn(quat_rotate(since_rest, FRONT), moment->frame.yaw);
}

static mm_vec3 character_velocity(const mm_rig *rig, int32_t bone, const mm_moment *moment) {
    (void)rig, (void)bone;
    return vec3_flat(moment->velocity);
}

static mm_vec3 trajectory_position(const mm_rig *rig, int32_t bone, const mm_moment *moment) {
    (void)rig, (void)bone;
    return vec3_flat(moment->frame.position);
}

static mm_vec3 trajectory_facing(const mm_rig *rig, int32_t bone, const mm_moment *moment) {
    (void)rig, (void)bone;
    return vec3_turn(FRONT, moment->frame.yaw);
}

static const mm_channel_kind KINDS[] = {
    {"position", MM_SOURCE_POSE, MM_SIZE_AXES, MM_SCALE_FREE, "xyz", false, position},
    {"velocity", MM_SOURCE_POSE, MM_SIZE_AXES, MM_SCALE_FREE, "xyz", false, velocity},
    {"heading", MM_SOURCE_POSE, MM_SIZE_AXES, MM_SCALE_DIRECTION, "xyz", false, heading},
    {"character_velocity", MM_SOURCE_TRAJECTORY, MM_SIZE_AXES, MM_SCALE_SPEED, "xyz", false,
     character_velocity},
    {"trajectory_position", MM_SOURCE_TRAJECTORY, MM_SIZE_AXES, MM_SCALE_DISTANCE, "xz", true,
     trajectory_position},
    {"trajectory_facing", MM_SOURCE_TRAJECTORY, MM_SIZE_AXES, MM_SCALE_DIRECTION, "xz", true,
     trajectory_facing},
    {"contact", MM_SOURCE_CLIP, MM_SIZE_LEGS, MM_SCALE_FREE, "xyz", false, NULL},
    {"phase", MM_SOURCE_CLIP, MM_SIZE_PAIR, MM_SCALE_FREE, "xyz", false, NULL},
    {"user", MM_SOURCE_GAME, MM_SIZE_OWN, MM_SCALE_FREE, "xyz", false, NULL},
};

const mm_channel_kind *mm_channel_kind_at(int32_t kind) {
    return (size_t)kind < sizeof KINDS / sizeof *KINDS ? &KINDS[kind] : NULL;
}

void mm_channel_write(const mm_channel *channel, const mm_rig *rig, const mm_moment *moment,
                      float *features) {
    mm_vec3 vector = KINDS[channel->kind].measure(rig, channel->bone, moment);
    float *out = features + channel->offset;
    if (channel->axes & 1)
        *out++ = vector.x;
    if (channel->axes & 2)
        *out++ = vector.y;
    if (channel->axes & 4)
        *out = vector.z;
}
