#include "checks.h"
#include "mm/base/algebra.h"
#include "mm/database/database.h"

/* Far beyond real use, and small enough that sums and squares of such lengths stay finite. */
static const float LONGEST = 1e7f;

static bool is_length(mm_vec3 v) {
    return vec3_length(v) < LONGEST;
}

static bool is_pose(const mm_transform *pose, int32_t bone_count) {
    for (int32_t bone = 0; bone < bone_count; bone++) {
        float norm = quat_dot(pose[bone].rotation, pose[bone].rotation);
        if (!is_length(pose[bone].translation) || !(fabsf(norm - 1) < 0.01f))
            return false;
    }
    return true;
}

static bool descends(const mm_rig *rig, int32_t bone, int32_t ancestor) {
    if (!within(bone, rig->bone_count) || !within(ancestor, rig->bone_count))
        return false;
    while (bone > ancestor)
        bone = rig->parents[bone];
    return bone == ancestor;
}

static bool is_limb(const mm_rig *rig, int32_t index) {
    const mm_limb *limb = &rig->limbs[index];
    return descends(rig, limb->tip, limb->end) && within(limb->shoe + 1, rig->bone_count + 1) &&
           fabsf(limb->tip_height) + fabsf(limb->end_height) < LONGEST &&
           (limb->upper == -1 ||
            (descends(rig, limb->end, limb->middle) && descends(rig, limb->middle, limb->upper) &&
             (index >= rig->leg_count || descends(rig, limb->upper, rig->pelvis))));
}

static bool is_rig(const mm_rig *rig) {
    if (!within(rig->bone_count - 1, MM_MAX_BONES) || !within(rig->pelvis, rig->bone_count) ||
        !within(rig->spine_count, MM_MAX_SPINE + 1) || rig->head >= rig->bone_count ||
        !within(rig->limb_count, MM_MAX_LIMBS + 1) || !within(rig->leg_count, MM_MAX_LEGS + 1) ||
        rig->leg_count > rig->limb_count || !(rig->unit_speed > 1e-5f && rig->unit_speed < LONGEST) ||
        !(rig->leg_length > 1e-5f && rig->leg_length < LONGEST))
        return false;
    for (int32_t bone = 0; bone < rig->bone_count; bone++)
        if (rig->parents[bone] < -1 || rig->parents[bone] >= bone)
            return false;
    for (int32_t i = 0; i < rig->spine_count; i++)
        if (!within(rig->spine[i], rig->bone_count))
            return false;
    for (int32_t i = 0; i < rig->limb_count; i++)
        if (!is_limb(rig, i))
            return false;
    return is_pose(rig->rest, rig->bone_count);
}

static bool are_clips(const mm_database *database) {
    int64_t next_row = 0;
    for (int32_t i = 0; i < database->clip_count; i++) {
        const mm_clip *clip = &database->clips[i];
        if (clip->first_row != next_row || clip->frame_count < 2 ||
            !(clip->duration >= 1e-4f && clip->duration < 1e6f))
            return false;
        next_row += clip->frame_count;
    }
    return database->clip_count > 0 && next_row == database->row_count;
}

static bool is_channel(const mm_database *database, const mm_channel *channel) {
    const mm_channel_kind *kind = mm_channel_kind_at(channel->kind);
    uint32_t axes = channel->axes;
    int32_t sizes[] = {[MM_SIZE_AXES] = (int32_t)((axes & 1) + (axes >> 1 & 1) + (axes >> 2 & 1)),
                       [MM_SIZE_PAIR] = 2,
                       [MM_SIZE_LEGS] = database->rig.leg_count,
                       [MM_SIZE_OWN] = channel->size};
    return kind && fabsf(channel->time) <= 60 && within(channel->size, MM_MAX_DIMENSIONS + 1) &&
           channel->size == sizes[kind->size] &&
           (kind->source != MM_SOURCE_POSE || within(channel->bone, database->rig.bone_count));
}

static bool is_schema(const mm_database *database) {
    int32_t offset = 0;
    for (int32_t i = 0; i < database->channel_count && offset <= MM_MAX_DIMENSIONS; i++) {
        if (database->channels[i].offset != offset || !is_channel(database, &database->channels[i]))
            return false;
        offset += database->channels[i].size;
    }
    return offset == database->dimensions && within(offset - 1, MM_MAX_DIMENSIONS);
}

static bool is_pose_table(const mm_pose_table *table, int32_t bone_count, int32_t row_count) {
    for (int32_t i = 0; i < table->rotating_count; i++)
        if (!within(table->rotating[i], bone_count))
            return false;
    for (int32_t i = 0; i < table->scaling_count; i++)
        if (!within(table->scaling[i], bone_count))
            return false;
    for (size_t i = 0; i < (size_t)table->scaling_count * (size_t)row_count; i++)
        if (!vec3_is_finite(table->scales[i]))
            return false;
    for (int32_t i = 0; i < table->moving_count; i++) {
        const mm_translation_track *track = &table->moving[i];
        if (!within(track->bone, bone_count) || !is_length(track->low) || !is_length(track->unit))
            return false;
    }
    return is_pose(table->constant, bone_count);
}

static bool are_rows(const mm_database *database) {
    for (int32_t row = 0; row < database->row_count; row++) {
        mm_frame point = database->path[row], velocity = database->velocities[row];
        if (database->row_groups[row] >= database->group_count || !is_length(point.position) ||
            !is_length(velocity.position) || !(fabsf(point.yaw) + fabsf(velocity.yaw) < LONGEST))
            return false;
    }
    return true;
}

static bool are_groups(const mm_database *database) {
    for (int32_t group = 0; group < database->group_count; group++)
        if (!isfinite(database->groups[group].bias))
            return false;
    return within(database->group_count - 1, MM_MAX_GROUPS);
}

const char *mm_database_check(const mm_database *database) {
    if (!is_rig(&database->rig))
        return "skeleton";
    if (!are_clips(database))
        return "clips";
    if (!is_schema(database))
        return "schema";
    if (!is_pose_table(&database->poses, database->rig.bone_count, database->row_count))
        return "poses";
    if (!are_groups(database))
        return "tags";
    if (!repertoire_is_sound(database))
        return "actions and events";
    return are_rows(database) ? NULL : "paths";
}

int32_t mm_database_entries(const mm_database *database, mm_entry *out) {
    int32_t count = 0, seen_in_clip[MM_MAX_GROUPS] = {0};
    for (int32_t clip = 0, row = 0; clip < database->clip_count; clip++)
        for (int32_t frame = 0; frame < database->clips[clip].frame_count; frame++, row++) {
            int32_t group = database->row_groups[row];
            if (seen_in_clip[group] == clip + 1)
                continue;
            seen_in_clip[group] = clip + 1;
            if (out)
                out[count] = (mm_entry){row, group};
            count++;
        }
    return count;
}
