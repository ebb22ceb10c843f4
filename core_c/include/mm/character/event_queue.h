/* Keeps a character's events until its host has handed them out: in order, and once each, though a listener
 * causes more, changes the database or replaces the character. */
#ifndef MM_EVENT_QUEUE_H
#define MM_EVENT_QUEUE_H

#include "mm/character/character.h"

typedef struct mm_queued_event {
    mm_event event;
    uintptr_t source; /* by which the host knows the database that numbered it */
} mm_queued_event;

/* Zero it. It allocates as it grows, which a steady frame does not make it do. */
typedef struct mm_event_queue {
    mm_queued_event *waiting;
    int32_t first, count, capacity;
    bool delivering; /* a host that gives up between mm_event_queue_begin and the last event clears it */
    mm_event *log;   /* with room for a step of `seconds` in `database` */
    float seconds;
    const mm_database *database;
} mm_event_queue;

void mm_event_queue_add(mm_event_queue *queue, mm_event event, uintptr_t source);

/* Empties the character's log into the queue, and gives it a log with room for a request, or for a select of
 * dt seconds. Call it before those, and on both sides of a change of database. Zero the character's log
 * before the queue is freed or serves another. */
void mm_event_queue_collect(mm_event_queue *queue, mm_character *character, uintptr_t source, float dt);

/* Whether the caller is to hand out events: some are waiting, and it is not inside a listener. */
bool mm_event_queue_begin(mm_event_queue *queue);

/* Takes the next event. With none left it returns false, and that ends the delivery. */
bool mm_event_queue_next(mm_event_queue *queue, mm_queued_event *event);

void mm_event_queue_free(mm_event_queue *queue);

#endif
