/* Worker threads that share out a loop. Creating a pool allocates; running it does not. */
#ifndef MM_POOL_H
#define MM_POOL_H

#include "mm/base/geometry.h"

#define MM_MAX_THREADS 256

typedef struct mm_pool mm_pool;

/* Does items `begin` up to, but not including, `end`. */
typedef void (*mm_task)(void *context, int32_t begin, int32_t end);

/* `threads` counts the caller's. NULL if they cannot be started. */
mm_pool *mm_pool_create(int32_t threads);
void mm_pool_destroy(mm_pool *pool);

/* Does `count` items, `grain` at a time, and returns when all are done. With a NULL pool the caller does them
 * all. One thread at a time may call this. */
void mm_pool_run(mm_pool *pool, mm_task task, void *context, int32_t count, int32_t grain);

#endif
