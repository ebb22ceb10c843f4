/* One tick for all characters, run by a single node after the game's own callbacks. */
#ifndef TICKER_H
#define TICKER_H

#include "gd_bridge.h"

typedef enum ticker_kind { TICKER_MATCHERS, TICKER_READERS } ticker_kind;

/* Main thread only. Either may be called during a tick. */
void ticker_add(ticker_kind kind, gd_instance *node);
void ticker_remove(ticker_kind kind, gd_instance *node);

/* Sets how the matchers share a frame; see mm_schedule. False if the threads cannot be started. */
bool ticker_schedule(int32_t threads, int32_t search_budget);

void ticker_notify(gd_instance *self, int32_t what);

#endif
