#include "api/ghost.h"

#include "bridge/engine.h"
#include "character/link.h"

void ghost_pose(const skeleton_link *link, const mm_character *character, uint64_t skeleton) {
    void *object = gd_object(skeleton);
    if (!object)
        return;
    mm_transform shown[MM_MAX_BONES];
    mm_character_show(character, NULL, shown);
    link_write(link, &character->database->rig, object, shown, NULL);
}
