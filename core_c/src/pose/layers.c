#include "mm/pose/layers.h"

#include <string.h>

#include "mm/base/algebra.h"

static void add_difference(const mm_database *database, const mm_layer *layer, int32_t clip,
                           const mm_transform *sampled, mm_transform *pose) {
    mm_transform reference[MM_MAX_BONES];
    mm_playhead_pose(database, (mm_playhead){clip, 0}, reference);
    for (int32_t i = 0; i < database->rig.bone_count; i++) {
        mm_quat turn = quat_multiply(quat_inverse(reference[i].rotation), sampled[i].rotation);
        mm_vec3 shift = vec3_sub(sampled[i].translation, reference[i].translation);
        if (layer->weights[i] > 0)
            pose[i] = (mm_transform){
                quat_multiply(pose[i].rotation, quat_nlerp(QUAT_IDENTITY, turn, layer->weights[i])),
                vec3_add_scaled(pose[i].translation, shift, layer->weights[i])};
    }
}

/* Lays one moment of a clip, or for clip -1 nothing, over a pose. */
static void lay_over(const mm_database *database, const mm_layer *layer, mm_playhead at, mm_transform *pose) {
    if (at.clip < 0)
        return;
    mm_transform sampled[MM_MAX_BONES];
    mm_playhead_pose(database, at, sampled);
    if (layer->additive) {
        add_difference(database, layer, at.clip, sampled, pose);
        return;
    }
    for (int32_t i = 0; i < database->rig.bone_count; i++)
        if (layer->weights[i] > 0)
            pose[i] = transform_lerp(pose[i], sampled[i], layer->weights[i]);
}

void mm_layer_apply(const mm_database *database, const mm_layer *layer, const mm_fade *fades,
                    int32_t fade_count, mm_playhead newest, float strength, mm_transform *pose) {
    size_t size = (size_t)database->rig.bone_count * sizeof *pose;
    mm_transform beneath[MM_MAX_BONES], successor[MM_MAX_BONES];
    memcpy(beneath, pose, size);
    lay_over(database, layer, fade_count > 0 ? fades[0].at : newest, pose);
    for (int32_t i = 0; i < fade_count; i++) {
        memcpy(successor, beneath, size);
        lay_over(database, layer, i + 1 < fade_count ? fades[i + 1].at : newest, successor);
        float weight = mm_fade_weight(fades[i].seconds, layer->blend_time);
        for (int32_t bone = 0; bone < database->rig.bone_count; bone++)
            if (layer->weights[bone] > 0)
                pose[bone] = transform_lerp(pose[bone], successor[bone], weight);
    }
    for (int32_t bone = 0; bone < database->rig.bone_count && strength < 1; bone++)
        if (layer->weights[bone] > 0)
            pose[bone] = transform_lerp(beneath[bone], pose[bone], strength);
}
