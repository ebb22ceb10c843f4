#ifndef CHARACTER_LINK_H
#define CHARACTER_LINK_H

#include "api/skeleton_link.h"
#include "mm/database/database.h"

/* Writes the bones of `pose` that differ from `before`, or all of them if that is NULL. */
void link_write(const skeleton_link *link, const mm_rig *rig, void *skeleton, const mm_transform *pose,
                const mm_transform *before);

/* Reads into `pose` the linked bones that are `wanted`, or with NULL all. The others keep their values. */
void link_read(const skeleton_link *link, const mm_rig *rig, void *skeleton, const bool *wanted,
               mm_transform *pose);

#endif
