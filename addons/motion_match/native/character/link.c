#include "api/skeleton_link.h"

#include <string.h>

#include "scene/scene.h"

GD_METHOD(Skeleton3D, get_bone_global_rest);
GD_METHOD(Skeleton3D, get_bone_parent);
GD_METHOD(Skeleton3D, get_bone_pose_position);
GD_METHOD(Skeleton3D, get_bone_pose_rotation);
GD_METHOD(Skeleton3D, set_bone_pose_position);
GD_METHOD(Skeleton3D, set_bone_pose_rotation);

#define DIFFER(a, b) (memcmp(&(a), &(b), sizeof(a)) != 0)

/* The bones between this one and its anchor, which Godot's skeleton lacks. */
static mm_transform skipped(const bone_link *link, const mm_rig *rig, const mm_transform *pose,
                            int32_t bone) {
    mm_transform chain = {QUAT_IDENTITY, VEC3_ZERO};
    for (int32_t above = rig->parents[bone]; above != link->anchor; above = rig->parents[above])
        chain = transform_compose(pose[above], chain);
    return chain;
}

static inline mm_transform to_godot(const bone_link *link, const mm_rig *rig, const mm_transform *pose,
                                    int32_t bone) {
    mm_transform local = pose[bone];
    if (link->anchor != rig->parents[bone])
        local = transform_compose(skipped(link, rig, pose, bone), local);
    if (link->plain)
        return local;
    return (mm_transform){
        quat_multiply(quat_multiply(link->before, local.rotation), link->after),
        vec3_add_scaled(link->offset, quat_rotate(link->before, local.translation), link->scale)};
}

static mm_transform from_godot(const bone_link *link, const mm_rig *rig, const mm_transform *pose,
                               int32_t bone, mm_transform local) {
    if (!link->plain) {
        mm_quat undo = quat_inverse(link->before);
        local.rotation = quat_multiply(quat_multiply(undo, local.rotation), quat_inverse(link->after));
        local.translation =
            vec3_scale(quat_rotate(undo, vec3_sub(local.translation, link->offset)), 1 / link->scale);
    }
    if (link->anchor != rig->parents[bone]) {
        mm_transform chain = skipped(link, rig, pose, bone);
        mm_quat undo = quat_inverse(chain.rotation);
        local = (mm_transform){quat_multiply(undo, local.rotation),
                               quat_rotate(undo, vec3_sub(local.translation, chain.translation))};
    }
    return local;
}

void link_write(const skeleton_link *link, const mm_rig *rig, void *skeleton, const mm_transform *pose,
                const mm_transform *before) {
    for (int32_t i = 0; i < rig->bone_count; i++) {
        const bone_link *bone = &link->bones[i];
        bool all = !before || bone->anchor != rig->parents[i];
        bool turned = all || DIFFER(pose[i].rotation, before[i].rotation);
        bool moved = all || DIFFER(pose[i].translation, before[i].translation);
        if (bone->bone < 0 || !(turned || moved))
            continue;
        int64_t index = bone->bone;
        mm_transform local = to_godot(bone, rig, pose, i);
        if (turned)
            gd_call(&Skeleton3D_set_bone_pose_rotation, skeleton, GD_ARGS(&index, &local.rotation), NULL);
        if (moved)
            gd_call(&Skeleton3D_set_bone_pose_position, skeleton, GD_ARGS(&index, &local.translation), NULL);
    }
}

void link_show(const skeleton_link *link, const mm_database *database, uint64_t skeleton,
               const mm_transform *pose) {
    if (gd_object(skeleton))
        link_write(link, &database->rig, gd_object(skeleton), pose, NULL);
}

void link_read(const skeleton_link *link, const mm_rig *rig, void *skeleton, const bool *wanted,
               mm_transform *pose) {
    for (int32_t i = 0; i < rig->bone_count; i++) {
        const bone_link *bone = &link->bones[i];
        if (bone->bone < 0 || (wanted && !wanted[i]))
            continue;
        int64_t index = bone->bone;
        mm_transform local;
        gd_call(&Skeleton3D_get_bone_pose_rotation, skeleton, GD_ARGS(&index), &local.rotation);
        gd_call(&Skeleton3D_get_bone_pose_position, skeleton, GD_ARGS(&index), &local.translation);
        /* A ragdoll that has blown up must not poison the blend. */
        if (!isfinite(quat_dot(local.rotation, local.rotation)) || !vec3_is_finite(local.translation))
            continue;
        local = from_godot(bone, rig, pose, i, local);
        pose[i] = (mm_transform){quat_beside(local.rotation, pose[i].rotation), local.translation};
    }
}

bool link_bone_moves(const skeleton_link *link, const mm_database *database, int32_t bone) {
    const mm_rig *rig = &database->rig;
    mm_vec3 displaced = vec3_sub(database->poses.constant[bone].translation, rig->rest[bone].translation);
    bool moves = link->bones[bone].anchor != rig->parents[bone] || vec3_length(displaced) > 1e-5f;
    for (int32_t i = 0; i < database->poses.moving_count; i++)
        moves |= database->poses.moving[i].bone == bone;
    return moves;
}

void link_read_rests(uint64_t skeleton, int32_t bone_count, float *out) {
    void *object = gd_object(skeleton);
    for (int64_t bone = 0; bone < bone_count; bone++, out += 13) {
        int64_t parent;
        gd_call(&Skeleton3D_get_bone_global_rest, object, GD_ARGS(&bone), out);
        gd_call(&Skeleton3D_get_bone_parent, object, GD_ARGS(&bone), &parent);
        out[12] = (float)parent;
    }
}

mm_transform link_to_godot(const skeleton_link *link, const mm_rig *rig, const mm_transform *pose,
                           int32_t bone) {
    return to_godot(&link->bones[bone], rig, pose, bone);
}

void link_clip_keys(const skeleton_link *link, const mm_database *database, int32_t clip, float position_unit,
                    float *rotations, float *positions, uint8_t *varies) {
    const mm_rig *rig = &database->rig;
    size_t frames = (size_t)database->clips[clip].frame_count;
    mm_transform pose[MM_MAX_BONES];
    for (size_t frame = 0; frame < frames; frame++) {
        float time = database->clips[clip].duration * (float)frame / (float)(frames - 1);
        mm_playhead_pose(database, (mm_playhead){clip, time}, pose);
        for (int32_t i = 0; i < rig->bone_count; i++) {
            if (link->bones[i].bone < 0)
                continue;
            mm_transform local = to_godot(&link->bones[i], rig, pose, i);
            mm_quat q = quat_normalize(local.rotation);
            mm_vec3 p = vec3_scale(local.translation, 1 / position_unit);
            float *turns = rotations + 6 * frames * (size_t)i, *moves = positions + 5 * frames * (size_t)i;
            memcpy(turns + 6 * frame, (float[]){time, 1, q.x, q.y, q.z, q.w}, 6 * sizeof(float));
            memcpy(moves + 5 * frame, (float[]){time, 1, p.x, p.y, p.z}, 5 * sizeof(float));
            varies[i] |=
                (memcmp(turns + 2, &q, sizeof q) ? 1 : 0) | (memcmp(moves + 2, &p, sizeof p) ? 2 : 0);
        }
    }
}
