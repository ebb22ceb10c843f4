/* Lays a clip over some of a pose's bones. */
#ifndef MM_LAYERS_H
#define MM_LAYERS_H

#include "mm/pose/transition.h"

/* `fades` are what the layer is leaving for `newest`, oldest first. Clip -1 is the pose beneath the layer. */
void mm_layer_apply(const mm_database *database, const mm_layer *layer, const mm_fade *fades,
                    int32_t fade_count, mm_playhead newest, float strength, mm_transform *pose);

#endif
