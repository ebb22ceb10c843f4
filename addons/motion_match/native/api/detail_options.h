#ifndef DETAIL_OPTIONS_H
#define DETAIL_OPTIONS_H

#include <stdbool.h>

/* The properties by which a game asks a matcher or a crowd for levels of detail. */
typedef struct detail_options {
    float reduced_distance, far_distance;
    bool reduce_when_unseen;
} detail_options;

#endif
