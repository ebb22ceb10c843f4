/* Builds what a search looks for. */
#ifndef MM_QUERY_H
#define MM_QUERY_H

#include "mm/character/movement.h"
#include "mm/character/trail.h"
#include "mm/database/database.h"

typedef struct mm_query_source {
    mm_moment moment;
    mm_playhead at; /* contacts, phase, and bones at other times are taken from the playing clip */
    const mm_settings *settings;
    const mm_movement *movement;
    const mm_trail *trail;
    mm_goal goal;
    mm_route route;
    int32_t route_point;
    mm_place place;
    const float *user; /* a whole feature vector, of which the user channels are read; or NULL */
} mm_query_source;

void mm_query_build(const mm_database *database, const mm_query_source *source, float *query);

#endif
