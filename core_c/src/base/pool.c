#include "mm/base/pool.h"

#include <stdlib.h>

#include "threads.h"

/* Everything is guarded by the lock. A share takes far longer than taking the lock does. */
struct mm_pool {
    mutex lock;
    condition has_work, is_done;
    mm_task task;
    void *context;
    int32_t next, count, grain, unfinished;
    bool closing;
    int32_t worker_count;
    thread workers[MM_MAX_THREADS];
};

/* Called with the lock, which it lets go of while it works. */
static void take_shares(mm_pool *pool) {
    while (pool->next < pool->count) {
        int32_t begin = pool->next,
                end = pool->count - begin > pool->grain ? begin + pool->grain : pool->count;
        pool->next = end;
        mutex_unlock(&pool->lock);
        pool->task(pool->context, begin, end);
        mutex_lock(&pool->lock);
        if ((pool->unfinished -= end - begin) == 0)
            condition_wake_all(&pool->is_done);
    }
}

THREAD_FUNCTION(work, argument) {
    mm_pool *pool = argument;
    mutex_lock(&pool->lock);
    while (take_shares(pool), !pool->closing)
        condition_wait(&pool->has_work, &pool->lock);
    mutex_unlock(&pool->lock);
    return 0;
}

mm_pool *mm_pool_create(int32_t threads) {
    mm_pool *pool = threads <= MM_MAX_THREADS ? calloc(1, sizeof *pool) : NULL;
    if (!pool)
        return NULL;
    mutex_init(&pool->lock);
    condition_init(&pool->has_work);
    condition_init(&pool->is_done);
    for (; HAS_THREADS && pool->worker_count < threads - 1; pool->worker_count++)
        if (!thread_start(&pool->workers[pool->worker_count], work, pool)) {
            mm_pool_destroy(pool);
            return NULL;
        }
    return pool;
}

void mm_pool_destroy(mm_pool *pool) {
    if (!pool)
        return;
    mutex_lock(&pool->lock);
    pool->closing = true;
    condition_wake_all(&pool->has_work);
    mutex_unlock(&pool->lock);
    for (int32_t i = 0; i < pool->worker_count; i++)
        thread_join(pool->workers[i]);
    condition_destroy(&pool->has_work);
    condition_destroy(&pool->is_done);
    mutex_destroy(&pool->lock);
    free(pool);
}

void mm_pool_run(mm_pool *pool, mm_task task, void *context, int32_t count, int32_t grain) {
    if (!pool || count <= grain) {
        task(context, 0, count);
        return;
    }
    mutex_lock(&pool->lock);
    pool->task = task;
    pool->context = context;
    pool->next = 0;
    pool->count = pool->unfinished = count;
    pool->grain = grain;
    condition_wake_all(&pool->has_work);
    take_shares(pool);
    while (pool->unfinished > 0)
        condition_wait(&pool->is_done, &pool->lock);
    mutex_unlock(&pool->lock);
}
