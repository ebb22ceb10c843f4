#include "mm/crowd/schedule.h"

#include "mm/base/algebra.h"
#include "mm/base/prefetch.h"

static const float BUDGET_HEADROOM = 1.25f;
static const int32_t LEAST_BUDGET = 32;
static const int32_t CHARACTERS_A_SHARE = 32, SEARCHES_A_SHARE = 8;

typedef struct job {
    const mm_schedule *schedule;
    mm_slot_done done;
    void *context;
} job;

mm_slot mm_slot_begin(mm_character *character, mm_place shown, float dt, const mm_transform *played) {
    float interval = character->settings.search_interval;
    return (mm_slot){character, played, mm_character_select_begin(character, shown, dt),
                     interval > BUDGET_HEADROOM * dt ? BUDGET_HEADROOM * dt / interval : 1};
}

static int32_t budget_of(const mm_schedule *schedule, int32_t count) {
    if (schedule->search_budget > 0)
        return schedule->search_budget;
    double expected = 0;
    for (int32_t i = 0; i < count; i++)
        expected += (double)schedule->slots[i].expected_searches;
    return LEAST_BUDGET + (int32_t)expected;
}

/* Takes the slots in a circle, from the first that the last frame left waiting. Returns how many. */
static int32_t queue_searches(mm_schedule *schedule, int32_t count) {
    int32_t queued = 0, left = budget_of(schedule, count);
    int32_t first = schedule->turn < count ? schedule->turn : 0;
    schedule->turn = 0;
    for (int32_t n = 0, i = first; n < count; n++, i = i + 1 < count ? i + 1 : 0) {
        int32_t urgency = schedule->slots[i].selecting.urgency;
        if (urgency == MM_SEARCH_FORCED || (urgency == MM_SEARCH_DUE && left-- > 0))
            schedule->queue[queued++] = i;
        else if (urgency == MM_SEARCH_DUE && left == -1)
            schedule->turn = i;
    }
    return queued;
}

/* Asking the next character for its own size would wait for the very memory that is to be fetched. */
static void prefetch_next(const mm_slot *slot, const mm_slot *next) {
    if (!slot->character || !next->character)
        return;
    const mm_database *database = slot->character->database;
    mm_character_prefetch(next->character, database, true);
    prefetch(next->character + 1, mm_character_size(database) - sizeof(mm_character));
}

static void search_all(void *context, int32_t begin, int32_t end) {
    const mm_schedule *schedule = ((const job *)context)->schedule;
    for (int32_t n = begin; n < end; n++) {
        const mm_slot *slot = &schedule->slots[schedule->queue[n]];
        if (n + 1 < end)
            prefetch_next(slot, &schedule->slots[schedule->queue[n + 1]]);
        float query[MM_MAX_DIMENSIONS];
        mm_character_select_query(slot->character, &slot->selecting, slot->played, query);
        mm_character_select_search(slot->character, &slot->selecting, query);
    }
}

static void animate_all(void *context, int32_t begin, int32_t end) {
    const job *work = context;
    for (int32_t i = begin; i < end; i++) {
        const mm_slot *slot = &work->schedule->slots[i];
        if (i + 1 < end)
            prefetch_next(slot, slot + 1);
        if (slot->character)
            mm_character_select_end(slot->character, &slot->selecting);
        if (work->done)
            work->done(work->context, i);
    }
}

void mm_schedule_run(mm_schedule *schedule, int32_t count, mm_slot_done done, void *context) {
    job work = {schedule, done, context};
    schedule->searches = queue_searches(schedule, count);
    mm_pool_run(schedule->pool, search_all, &work, schedule->searches, SEARCHES_A_SHARE);
    mm_pool_run(schedule->pool, animate_all, &work, count, CHARACTERS_A_SHARE);
}
