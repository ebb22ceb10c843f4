/* One hidden node ticks every matcher, reader and cel node, after the game's own callbacks. */
#ifndef TICKER_H
#define TICKER_H

#include "gd_bridge.h"

/* The start of a ticked node's state. */
typedef struct ticked {
    gd_instance *instance;
    int32_t slot;     /* 1 + its place in its kind's list, or 0 */
    bool can_process; /* asking the engine in each frame would cost a cache miss for each node */
} ticked;

void ticker_notify(gd_instance *self, int32_t what);

#endif
