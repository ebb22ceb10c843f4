/* Carries poses between a database's skeleton and a Skeleton3D, which may have other axes, units and bones.
 */
#ifndef SKELETON_LINK_H
#define SKELETON_LINK_H

#include "gd_bridge.h"
#include "mm/database/database.h"

/* For one of the database's bones. With `local` its transform from `anchor`, Godot's bone has the rotation
 * before * local.rotation * after, and the position offset + scale * before * local.translation. */
typedef struct bone_link {
    int32_t bone;   /* Godot's, or -1 */
    int32_t anchor; /* the nearest ancestor that is linked, or -1 */
    bool plain;     /* the correction does nothing */
    mm_quat before, after;
    mm_vec3 offset;
    float scale;
    float rest_scale; /* of Godot's bone, in its parent's space */
} bone_link;

typedef struct skeleton_link {
    bone_link *bones;
    mm_vec3 origin, forward; /* the character's, and one metre ahead of that, in the skeleton's space */
    float radius; /* around the origin, that holds all of the character; in the database's lengths */
} skeleton_link;

/* Writes the bones of `pose` that differ from `before`, or all of them if that is NULL. */
void link_write(const skeleton_link *link, const mm_rig *rig, void *skeleton, const mm_transform *pose,
                const mm_transform *before);

/* Reads into `pose` the linked bones that are `wanted`, or with NULL all. The others keep their values. */
void link_read(const skeleton_link *link, const mm_rig *rig, void *skeleton, const bool *wanted,
               mm_transform *pose);

/* Gives the skeleton with this id a whole pose, as for the debugger's ghost and the dock's preview. */
void link_show(const skeleton_link *link, const mm_database *database, uint64_t skeleton,
               const mm_transform *pose);

/* Whether a bone's position is ever other than Godot's rest. */
bool link_bone_moves(const skeleton_link *link, const mm_database *database, int32_t bone);

/* Writes each bone's global rest, as Godot lays out a Transform3D, then its parent: 13 floats a bone. */
void link_read_rests(uint64_t skeleton, int32_t bone_count, float *out);

/* Writes a clip's keys for every bone, as an Animation's `keys` property holds them: for each bone, 6 floats
 * a frame to `rotations` and 5 to `positions`. Sets bit 1 of `varies` for a bone that turns, and 2 for one
 * that moves. */
void link_clip_keys(const skeleton_link *link, const mm_database *database, int32_t clip, float position_unit,
                    float *rotations, float *positions, uint8_t *varies);

/* One bone of a pose, as Godot's has it. */
mm_transform link_to_godot(const skeleton_link *link, const mm_rig *rig, const mm_transform *pose,
                           int32_t bone);

/* Given a NodePath for each bone, writes the numbers of its position, rotation and scale tracks, or -1. */
void link_find_tracks(const skeleton_link *link, const mm_rig *rig, uint64_t animation,
                      const gd_variant *paths, int32_t *tracks);

/* Whether those tracks show a clip's poses. A BoneMap drops tracks, and a clip may have been edited. */
bool link_tracks_match(const skeleton_link *link, const mm_database *database, int32_t clip,
                       float position_unit, uint64_t animation, const int32_t *tracks);

#endif
