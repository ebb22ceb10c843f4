#include "api/monitors.h"

#include "bridge/engine.h"

GD_METHOD(Time, get_ticks_usec);

monitor_totals monitors[MONITORS_KINDS];

uint64_t monitors_now(void) {
    static void *clock;
    uint64_t now;
    clock = clock ? clock : gd_singleton("Time");
    gd_call(&Time_get_ticks_usec, clock, NULL, &now);
    return now;
}

void monitors_add(int32_t kind, uint64_t started, int32_t characters) {
    monitors[kind].microseconds += monitors_now() - started;
    monitors[kind].characters += (uint64_t)characters;
}
