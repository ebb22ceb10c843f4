#include "mm/character/event_queue.h"

#include <stdlib.h>

void mm_event_queue_add(mm_event_queue *queue, mm_event event, uintptr_t source) {
    if (queue->count == queue->capacity) {
        int32_t capacity = 2 * queue->capacity + 8;
        mm_queued_event *larger = realloc(queue->waiting, (size_t)capacity * sizeof *larger);
        if (!larger)
            return;
        queue->waiting = larger;
        queue->capacity = capacity;
    }
    queue->waiting[queue->count++] = (mm_queued_event){event, source};
}

void mm_event_queue_collect(mm_event_queue *queue, mm_character *character, uintptr_t source, float dt) {
    mm_event_log *log = &character->log;
    for (int32_t i = 0; i < log->count; i++)
        mm_event_queue_add(queue, log->events[i], source);
    log->count = 0;
    if (log->capacity && queue->database == character->database && dt <= queue->seconds)
        return;
    queue->database = character->database;
    queue->seconds = dt > 1 ? dt : 1;
    int32_t capacity = mm_events_bound(queue->database, queue->seconds);
    free(queue->log);
    queue->log = malloc((size_t)capacity * sizeof *queue->log);
    *log = (mm_event_log){queue->log, queue->log ? capacity : 0, 0};
}

bool mm_event_queue_begin(mm_event_queue *queue) {
    if (queue->delivering || queue->count == 0)
        return false;
    return queue->delivering = true;
}

bool mm_event_queue_next(mm_event_queue *queue, mm_queued_event *event) {
    queue->delivering = queue->first < queue->count;
    if (queue->delivering)
        *event = queue->waiting[queue->first++];
    else
        queue->first = queue->count = 0;
    return queue->delivering;
}

void mm_event_queue_free(mm_event_queue *queue) {
    free(queue->waiting);
    free(queue->log);
    *queue = (mm_event_queue){0};
}
