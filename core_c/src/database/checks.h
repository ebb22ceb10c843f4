/* For the code that checks what came from a file. */
#ifndef MM_CHECKS_H
#define MM_CHECKS_H

#include "mm/database/database.h"

static inline bool within(int32_t index, int32_t count) {
    return index >= 0 && index < count;
}

/* The rig and the clips have been checked. */
bool repertoire_is_sound(const mm_database *database);

#endif
