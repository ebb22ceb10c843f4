#include "api/pose_reader.h"

#include "character/node.h"

GD_METHOD(Skeleton3D, get_bone_count);
GD_METHOD(Skeleton3D, get_bone_global_pose);
GD_METHOD(Skeleton3D, get_bone_parent);

static tick_list readers;

static gd_transform in_world(const gd_transform *world, void *skeleton, int64_t bone) {
    gd_transform pose, result;
    gd_call(&Skeleton3D_get_bone_global_pose, skeleton, GD_ARGS(&bone), &pose);
    for (int32_t row = 0; row < 3; row++) {
        mm_vec3 r = world->rows[row];
        result.rows[row] = vec3_add_scaled(vec3_add_scaled(vec3_scale(pose.rows[0], r.x), pose.rows[1], r.y),
                                           pose.rows[2], r.z);
    }
    result.origin = gd_transform_point(world, pose.origin);
    return result;
}

static mm_vec3 bone_origin(void *skeleton, int64_t bone) {
    gd_transform pose;
    gd_call(&Skeleton3D_get_bone_global_pose, skeleton, GD_ARGS(&bone), &pose);
    return pose.origin;
}

/* The skeleton, unless it is gone or no longer has the bones that it had. */
static void *skeleton_of(const pose_reader *reader) {
    void *skeleton = scene_node(reader->skeleton);
    int64_t count = -1;
    if (skeleton)
        gd_call(&Skeleton3D_get_bone_count, skeleton, NULL, &count);
    return count == reader->bone_count ? skeleton : NULL;
}

/* The database's bone that carries one of Godot's, or -1. */
static int32_t carrier_of(const matcher_node *node, void *skeleton, int64_t bone) {
    for (int64_t parent; bone >= 0; bone = parent) {
        for (int32_t i = 0; i < node->character->database->rig.bone_count; i++)
            if (node->binding.link->bones[i].bone == bone)
                return i;
        gd_call(&Skeleton3D_get_bone_parent, skeleton, GD_ARGS(&bone), &parent);
    }
    return -1;
}

/* Works out the last frame, which the reader did not follow, from the poses that its matcher keeps. */
static void catch_up(pose_reader *reader) {
    const matcher_node *node = gd_object(reader->matcher_id) ? reader->matcher : NULL;
    void *skeleton = skeleton_of(reader);
    if (!skeleton || !node || !node->character || node->binding.skeleton != reader->skeleton)
        return;
    const mm_character_state *state = &node->character->state;
    const mm_rig *rig = &node->character->database->rig;
    const mm_transform *pose = mm_character_pose(node->character), *before = pose + rig->bone_count;
    mm_place place = state->place, earlier = node->earlier_place;
    float rate = state->placed && state->last_dt > 0 ? matcher_time_scale(node) / state->last_dt : 0;
    if (!node->active && node->recorded_dt > 0) {
        pose = node->recorded[1], before = node->recorded[0];
        place = node->recorded_at[1], earlier = node->recorded_at[0];
        rate = 1 / node->recorded_dt;
    }
    mm_frame back = mm_place_step(place, earlier);
    mm_place body = body_place_now(node, skeleton);
    gd_transform world = scene_transform(skeleton);
    float scale = node->body.scale;
    for (int32_t bone = 0; bone < reader->bone_count; bone++) {
        int32_t carrier = carrier_of(node, skeleton, bone);
        mm_transform now = mm_pose_bone(rig, pose, carrier), then = mm_pose_bone(rig, before, carrier);
        mm_vec3 origin = bone_origin(skeleton, bone);
        mm_vec3 at = vec3_scale(gd_transform_point(&world, origin), 1 / scale);
        at = vec3_turn(place_offset(body, place_moved((mm_place){0}, at)), -body.yaw);
        mm_vec3 carried = quat_rotate(quat_inverse(now.rotation), vec3_sub(at, now.translation));
        /* A hand-over may have just set a foot where its lock had it, which is no motion. */
        if (carrier >= 0 && node->binding.link->bones[carrier].bone == bone)
            carried = VEC3_ZERO;
        mm_vec3 step =
            vec3_sub(transform_point(now, carried), frame_point(back, transform_point(then, carried)));
        reader->velocities[bone] = vec3_scale(vec3_turn(step, place.yaw), scale * rate);
        mm_vec3 shown =
            place_offset((mm_place){0}, place_moved(state->place, vec3_turn(at, state->place.yaw)));
        reader->positions[bone] = vec3_scale(shown, scale);
    }
    /* An active matcher's signal may ask before this frame's tick, which must then catch up again. */
    reader->started = !node->active && state->placed;
}

static void tick(pose_reader *reader, float dt) {
    void *skeleton = skeleton_of(reader);
    if (!skeleton || !(dt > 0) || (reader->drawn && reader->has_captured))
        return;
    bool followed = reader->started;
    if (!followed)
        catch_up(reader);
    gd_transform world = scene_drawn_transform(skeleton);
    for (int32_t bone = 0; bone < reader->bone_count; bone++) {
        mm_vec3 position = gd_transform_point(&world, bone_origin(skeleton, bone));
        if (followed)
            reader->velocities[bone] = vec3_scale(vec3_sub(position, reader->positions[bone]), 1 / dt);
        reader->positions[bone] = position;
    }
    reader->started = true;
}

void pose_readers_tick(float dt) {
    tick_list_close_gaps(&readers);
    pose_reader *reader;
    for (int32_t i = 0; i < readers.count; i++)
        if ((reader = readers.entries[i].node) && reader->tick.can_process)
            tick(reader, dt);
}

/* `skeleton_updated` is the only time at which the modifiers' work can be read. */
void pose_reader_capture(gd_instance *self, const void *const *arguments, void *result) {
    pose_reader *reader = self->state;
    void *skeleton = skeleton_of(reader);
    if (!skeleton)
        return;
    gd_transform world = scene_drawn_transform(skeleton), *captured = (gd_transform *)reader->captured;
    float dt = (float)scene_delta(self->object, false);
    for (int32_t bone = 0; bone < reader->bone_count; bone++) {
        captured[bone] = in_world(&world, skeleton, bone);
        if (reader->has_captured && dt > 0)
            reader->velocities[bone] =
                vec3_scale(vec3_sub(captured[bone].origin, reader->positions[bone]), 1 / dt);
        reader->positions[bone] = captured[bone].origin;
    }
    reader->has_captured = true;
}

void pose_reader_notify(gd_instance *self, int32_t what) {
    tick_list_notify(&readers, self, what);
}

void pose_reader_start(gd_instance *self) {
    ((pose_reader *)self->state)->started = ((pose_reader *)self->state)->has_captured = false;
    catch_up(self->state);
    tick_list_add(&readers, self);
}

static int32_t look_up(const pose_reader *reader, const gd_name *name) {
    const gd_entry *entry = gd_look_up(reader->bones, *name);
    return entry && skeleton_of(reader) ? (int32_t)entry->value : -1;
}

/* Python gets a chance to find the skeleton or the bone, and says what is wrong if it cannot. */
static int32_t find_bone(gd_instance *self, const gd_name *name) {
    pose_reader *reader = self->state;
    int32_t bone = look_up(reader, name);
    if (bone >= 0)
        return bone;
    gd_name_text(name, reader->wanted, sizeof reader->wanted);
    gd_wake(self, READER_FIND_BONE);
    return look_up(reader, name);
}

void pose_reader_get_bone_transform(gd_instance *self, const void *const *arguments, void *result) {
    const pose_reader *reader = self->state;
    int32_t bone = find_bone(self, arguments[0]);
    gd_transform *out = result;
    if (bone < 0) {
        *out = (gd_transform){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {0, 0, 0}};
    } else if (reader->drawn && reader->has_captured) {
        *out = ((const gd_transform *)reader->captured)[bone];
    } else {
        gd_transform world = scene_drawn_transform(gd_object(reader->skeleton));
        *out = in_world(&world, gd_object(reader->skeleton), bone);
    }
}

void pose_reader_get_bone_position(gd_instance *self, const void *const *arguments, void *result) {
    gd_transform transform;
    pose_reader_get_bone_transform(self, arguments, &transform);
    *(mm_vec3 *)result = transform.origin;
}

void pose_reader_get_bone_velocity(gd_instance *self, const void *const *arguments, void *result) {
    int32_t bone = find_bone(self, arguments[0]);
    *(mm_vec3 *)result = bone < 0 ? VEC3_ZERO : ((pose_reader *)self->state)->velocities[bone];
}
