/* Reading a database at any moment of a clip. */
#include "mm/base/simd.h"
#include "mm/database/database.h"

typedef struct between_rows {
    int32_t row; /* the next one is in the same clip */
    float fraction;
} between_rows;

static inline between_rows locate(const mm_clip *clip, float time) {
    float spans = (float)(clip->frame_count - 1);
    float frame = clampf(time / clip->duration, 0, 1) * spans;
    int32_t before = frame < spans ? (int32_t)frame : clip->frame_count - 2;
    return (between_rows){clip->first_row + before, frame - (float)before};
}

mm_playhead mm_playhead_after(const mm_database *database, mm_playhead at, float seconds) {
    const mm_clip *clip = &database->clips[at.clip];
    float time = at.time + seconds;
    if (clip->loop && (time < 0 || time >= clip->duration))
        time -= clip->duration * floorf(time / clip->duration);
    return (mm_playhead){at.clip, clampf(time, 0, clip->duration)};
}

int32_t mm_playhead_row(const mm_database *database, mm_playhead at) {
    between_rows here = locate(&database->clips[at.clip], at.time);
    return here.row + (here.fraction >= 0.5f);
}

mm_playhead mm_row_playhead(const mm_database *database, int32_t row) {
    int32_t low = 0, high = database->clip_count - 1;
    while (low < high) {
        int32_t middle = (low + high + 1) / 2;
        if (database->clips[middle].first_row <= row)
            low = middle;
        else
            high = middle - 1;
    }
    const mm_clip *clip = &database->clips[low];
    return (mm_playhead){low,
                         clip->duration * (float)(row - clip->first_row) / (float)(clip->frame_count - 1)};
}

void mm_playhead_pose(const mm_database *database, mm_playhead at, mm_transform *pose) {
    const mm_pose_table *table = &database->poses;
    between_rows here = locate(&database->clips[at.clip], at.time);
    size_t stride = 4 * (size_t)table->rotating_count + 3 * (size_t)table->moving_count;
    const int16_t *a = table->rows + (size_t)here.row * stride, *b = a + stride;
    float t = here.fraction;

    memcpy(pose, table->constant, (size_t)database->rig.bone_count * sizeof *pose);
    for (int32_t i = 0; i < table->rotating_count; i++, a += 4, b += 4) {
        f4 from = f4_from_shorts(a);
        f4_store(&pose[table->rotating[i]].rotation.x, f4_unit4(from + (f4_from_shorts(b) - from) * t));
    }
    for (int32_t i = 0; i < table->moving_count; i++, a += 3, b += 3) {
        const mm_translation_track *track = &table->moving[i];
        f4 from = f4_from_shorts(a), stored = from + (f4_from_shorts(b) - from) * t;
        pose[track->bone].translation =
            f4_to_vec3(f4_from_vec3(track->low) + f4_from_vec3(track->unit) * stored);
    }
}

void mm_playhead_smooth_pose(const mm_database *database, mm_playhead at, float dt, mm_transform *pose) {
    const mm_clip *clip = &database->clips[at.clip];
    float step = clip->duration / (float)(clip->frame_count - 1), width = minf(2.5f * (0.9f - dt / step), 1);
    float frame = at.time / step, key = floorf(frame + 0.5f), inside = width / 2 - fabsf(frame - key);
    bool at_an_end = key < 1 || key > (float)(clip->frame_count - 2);
    mm_playhead_pose(database, at, pose);
    if (inside <= 0 || (at_an_end && !clip->loop))
        return;
    /* The mean over `width` differs from the straight line by the bend at the nearest key. */
    const mm_pose_table *table = &database->poses;
    size_t stride = 4 * (size_t)table->rotating_count + 3 * (size_t)table->moving_count;
    int32_t cycle = clip->frame_count - 1, middle = at_an_end ? 0 : (int32_t)key;
    const int16_t *rows = table->rows + (size_t)clip->first_row * stride;
    const int16_t *a = rows + (size_t)((middle + cycle - 1) % cycle) * stride,
                  *b = rows + (size_t)middle * stride;
    float share = inside * inside / (2 * width);
    for (int32_t i = 0; i < table->rotating_count; i++, a += 4, b += 4) {
        float *rotation = &pose[table->rotating[i]].rotation.x;
        f4 now = f4_load(rotation), before = f4_from_shorts(a), own = f4_from_shorts(b);
        f4 bend = before * copysignf(1, f4_dot4(before, own)) - 2 * own + f4_from_shorts(b + stride);
        f4_store(rotation, f4_unit4(now + bend * copysignf(share / 32767, f4_dot4(now, own))));
    }
    for (int32_t i = 0; i < table->moving_count; i++, a += 3, b += 3) {
        f4 bend = f4_from_shorts(a) - 2 * f4_from_shorts(b) + f4_from_shorts(b + stride);
        mm_vec3 *translation = &pose[table->moving[i].bone].translation;
        *translation = vec3_add(*translation, f4_to_vec3(bend * f4_from_vec3(table->moving[i].unit) * share));
    }
}

void mm_playhead_features(const mm_database *database, mm_playhead at, float *features) {
    between_rows here = locate(&database->clips[at.clip], at.time);
    const float *a = database->features + (size_t)here.row * (size_t)database->dimensions;
    for (int32_t d = 0; d < database->dimensions; d++)
        features[d] = lerpf(a[d], a[d + database->dimensions], here.fraction);
}

static inline mm_frame frame_between_rows(const mm_frame *frames, between_rows here) {
    mm_frame a = frames[here.row], b = frames[here.row + 1];
    return (mm_frame){vec3_lerp(a.position, b.position, here.fraction), lerpf(a.yaw, b.yaw, here.fraction)};
}

static mm_frame path_at(const mm_database *database, const mm_clip *clip, float time) {
    return frame_between_rows(database->path, locate(clip, time));
}

/* `cycle` composed with itself, by squaring, so that a long frame costs little more than a short one. */
static mm_frame repeat(mm_frame cycle, float count) {
    mm_frame result = {0};
    if (count < 0)
        cycle = frame_inverse(cycle);
    for (uint32_t left = (uint32_t)minf(fabsf(count), 1e6f); left; left >>= 1) {
        if (left & 1)
            result = frame_compose(result, cycle);
        if (left > 1)
            cycle = frame_compose(cycle, cycle);
    }
    return result;
}

mm_frame mm_playhead_travel(const mm_database *database, mm_playhead at, float seconds) {
    const mm_clip *clip = &database->clips[at.clip];
    float time = at.time + seconds, cycles = clip->loop ? floorf(time / clip->duration) : 0;
    mm_frame end = path_at(database, clip, time - cycles * clip->duration);
    if (cycles != 0)
        end = frame_compose(repeat(database->path[clip->first_row + clip->frame_count - 1], cycles), end);
    return frame_between(path_at(database, clip, at.time), end);
}

static mm_frame measure_velocity(const mm_database *database, mm_playhead at) {
    const mm_clip *clip = &database->clips[at.clip];
    float frame = clip->duration / (float)(clip->frame_count - 1);
    float back = clip->loop ? frame : clampf(at.time, 0, frame);
    float ahead = clip->loop ? frame : clampf(clip->duration - at.time, 0, frame);
    mm_frame change = frame_add_scaled(mm_playhead_travel(database, at, ahead),
                                       mm_playhead_travel(database, at, -back), -1);
    return frame_scale(change, 1 / (back + ahead));
}

void mm_database_velocities(const mm_database *database, mm_frame *velocities) {
    for (int32_t row = 0; row < database->row_count; row++)
        velocities[row] = measure_velocity(database, mm_row_playhead(database, row));
}

mm_frame mm_playhead_velocity(const mm_database *database, mm_playhead at) {
    return frame_between_rows(database->velocities, locate(&database->clips[at.clip], at.time));
}

mm_flight mm_playhead_flight(const mm_database *database, mm_playhead at) {
    static const float LONGEST = 3, DESCENT = 0.05f; /* seconds, and leg lengths */
    const mm_clip *clip = &database->clips[at.clip];
    float step = clip->duration / (float)(clip->frame_count - 1);
    int32_t row = mm_playhead_row(database, at), first = row, top = row,
            end = clip->first_row + clip->frame_count;
    while (row + 1 < end && database->groups[database->row_groups[row + 1]].tags & database->known.jump &&
           (float)(row - first) * step < LONGEST)
        if (database->path[++row].position.y > database->path[top].position.y)
            top = row;
    bool descends =
        database->path[top].position.y - database->path[row].position.y >
            DESCENT * database->rig.leg_length ||
        (row + 1 < end && database->groups[database->row_groups[row + 1]].tags & database->known.land);
    float left = maxf((float)(row - clip->first_row) * step - at.time, 0);
    return (mm_flight){descends ? minf((float)(top - first) * step, left) : left, left, descends};
}

mm_vec3 mm_playhead_scale(const mm_database *database, mm_playhead at, int32_t index) {
    const mm_clip *clip = &database->clips[at.clip];
    float frame = clampf(at.time / clip->duration, 0, 1) * (float)(clip->frame_count - 1);
    int32_t before = (int32_t)minf(frame, (float)(clip->frame_count - 2)),
            stride = database->poses.scaling_count;
    const mm_vec3 *scale =
        &database->poses.scales[(size_t)(clip->first_row + before) * (size_t)stride + (size_t)index];
    return vec3_lerp(scale[0], scale[stride], frame - (float)before);
}
