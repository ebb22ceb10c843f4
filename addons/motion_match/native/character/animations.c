/* Compares a user's Animation with the clip that was baked from it. */
#include "character/node.h"

GD_METHOD(Animation, find_track);
GD_METHOD(Animation, position_track_interpolate);
GD_METHOD(Animation, rotation_track_interpolate);

enum { POSITION = 1, ROTATION, SCALE }; /* Animation.TrackType */
/* What import's resampling and compression may change: quaternion parts, and metres. */
static const float SAME_ROTATION = 0.05f, SAME_POSITION = 0.01f;
static const float MOMENTS[] = {0.5f, 0.17f, 0.81f};

static int64_t find_track(void *animation, const gd_variant *path, int64_t kind) {
    int64_t track;
    gd_call(&Animation_find_track, animation, GD_ARGS(gd_contents(path), &kind), &track);
    return track;
}

void link_find_tracks(const skeleton_link *link, const mm_rig *rig, uint64_t animation,
                      const gd_variant *paths, int32_t *tracks) {
    for (int32_t i = 0; i < 3 * rig->bone_count; i++)
        tracks[i] = link->bones[i / 3].bone < 0
                        ? -1
                        : (int32_t)find_track(gd_object(animation), &paths[i / 3], POSITION + i % 3);
}

bool link_tracks_match(const skeleton_link *link, const mm_database *database, int32_t clip,
                       float position_unit, uint64_t animation, const int32_t *tracks) {
    const mm_rig *rig = &database->rig;
    mm_transform pose[MM_MAX_BONES], first[MM_MAX_BONES];
    void *object = gd_object(animation);
    uint8_t forward = 0;
    for (size_t moment = 0; moment < sizeof MOMENTS / sizeof *MOMENTS; moment++) {
        /* On a frame, where the two do not differ in how they interpolate. */
        float frames = (float)(database->clips[clip].frame_count - 1);
        double time = database->clips[clip].duration * floorf(MOMENTS[moment] * frames + 0.5f) / frames;
        mm_playhead_pose(database, (mm_playhead){clip, (float)time}, pose);
        for (int32_t i = 0; i < rig->bone_count; i++) {
            if (link->bones[i].bone < 0)
                continue;
            mm_transform ours = link_to_godot(link, rig, pose, i);
            ours.translation = vec3_scale(ours.translation, 1 / position_unit);
            /* With no track, a bone must keep still. With one, the first moment is enough. */
            mm_transform theirs = first[i] = moment ? first[i] : ours;
            int64_t moves = tracks[3 * i], turns = tracks[3 * i + 1];
            if (moves >= 0 && !moment && link_bone_moves(link, database, i))
                gd_call(&Animation_position_track_interpolate, object, GD_ARGS(&moves, &time, &forward),
                        &theirs.translation);
            if (turns >= 0 && !moment)
                gd_call(&Animation_rotation_track_interpolate, object, GD_ARGS(&turns, &time, &forward),
                        &theirs.rotation);
            float apart = vec3_length(vec3_sub(ours.translation, theirs.translation));
            float squared =
                2 - 2 * fabsf(quat_dot(quat_normalize(ours.rotation), quat_normalize(theirs.rotation)));
            if ((apart > SAME_POSITION * link->bones[i].scale / position_unit && (moves < 0 || !moment)) ||
                (squared > SAME_ROTATION * SAME_ROTATION && (turns < 0 || !moment)))
                return false;
        }
    }
    return true;
}
