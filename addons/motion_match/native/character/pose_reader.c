#include "api/pose_reader.h"

#include "character/node.h"

GD_METHOD(Skeleton3D, get_bone_count);
GD_METHOD(Skeleton3D, get_bone_global_pose);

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

void pose_reader_tick(gd_instance *self, float dt) {
    pose_reader *reader = self->state;
    void *skeleton = skeleton_of(reader);
    if (!skeleton || !(dt > 0))
        return;
    gd_transform world = scene_drawn_transform(skeleton);
    for (int32_t bone = 0; bone < reader->bone_count; bone++) {
        mm_vec3 position = gd_transform_point(&world, bone_origin(skeleton, bone));
        reader->velocities[bone] =
            reader->started ? vec3_scale(vec3_sub(position, reader->positions[bone]), 1 / dt) : VEC3_ZERO;
        reader->positions[bone] = position;
    }
    reader->started = true;
}

static int32_t look_up(const pose_reader *reader, const gd_name *name) {
    for (int32_t i = 0; i < reader->name_count; i++)
        if (reader->names[i].name.interned == name->interned)
            return skeleton_of(reader) ? reader->names[i].bone : -1;
    return -1;
}

/* Python gets a chance to find the skeleton or the bone, and says what is wrong if it cannot. */
static int32_t find_bone(gd_instance *self, const gd_name *name) {
    pose_reader *reader = self->state;
    int32_t bone = look_up(reader, name);
    if (bone >= 0)
        return bone;
    gd_name_text(name, reader->wanted, sizeof reader->wanted);
    gd_wake(self, "_find_wanted_bone");
    return look_up(reader, name);
}

void pose_reader_get_bone_position(gd_instance *self, const void *const *arguments, void *result) {
    int32_t bone = find_bone(self, arguments[0]);
    *(mm_vec3 *)result = VEC3_ZERO;
    if (bone >= 0) {
        void *skeleton = gd_object(((pose_reader *)self->state)->skeleton);
        gd_transform world = scene_drawn_transform(skeleton);
        *(mm_vec3 *)result = gd_transform_point(&world, bone_origin(skeleton, bone));
    }
}

void pose_reader_get_bone_velocity(gd_instance *self, const void *const *arguments, void *result) {
    int32_t bone = find_bone(self, arguments[0]);
    *(mm_vec3 *)result = bone < 0 ? VEC3_ZERO : ((pose_reader *)self->state)->velocities[bone];
}
