/* Running totals of our work, which Godot's Monitors turn into figures a frame. Main thread only. */
#ifndef MONITORS_H
#define MONITORS_H

#include <stdint.h>

enum { MONITORS_MATCHERS, MONITORS_CROWDS, MONITORS_KINDS };

typedef struct monitor_totals {
    uint64_t microseconds, characters;
} monitor_totals;

extern monitor_totals monitors[MONITORS_KINDS];

uint64_t monitors_now(void);

/* Adds the time since `started`, in which that many characters were drawn a frame. */
void monitors_add(int32_t kind, uint64_t started, int32_t characters);

#endif
