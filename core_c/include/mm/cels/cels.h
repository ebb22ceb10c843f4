/* Cel graphs: from drivers, numbers that the game sets, to the cel that a 2D character shows.
 *
 * A graph is a set of flat tables that refer to each other by index; -1 means none. Whoever fills them checks
 * them, and this code trusts them. A resolve walks one path from the root and never backtracks, so it takes
 * no stack and allocates nothing. States share nothing but the graph, which is only read. */
#ifndef MM_CELS_H
#define MM_CELS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum mm_cel_kind {
    MM_CEL_SWITCH,      /* picks one of its children */
    MM_CEL_ANIM,        /* picks one of its cels */
    MM_CEL_TERMINATION, /* shows nothing */
    MM_CEL_REF,         /* goes on to its one child */
    MM_CEL_SWAP         /* the same, with its swaps in force from there on */
} mm_cel_kind;

/* A direction's value is quarter turns from down: 1 is right, -1 left, and 2 or -2 up. So a stick's one axis
 * is a direction too. */
typedef enum mm_cel_mode { MM_CEL_PLAIN, MM_CEL_PERCENTAGE, MM_CEL_AUTO, MM_CEL_DIRECTION } mm_cel_mode;

/* Bits. An anim with none loops. Any other node has those that all the anims below it have. */
enum {
    MM_CEL_ENDS = 1,    /* it stops on its last cel; its mode is MM_CEL_AUTO */
    MM_CEL_RETURNS = 2, /* and then the driver that picked it goes back */
    MM_CEL_WAITS = 4    /* until then, a branch that loops is only where it will go back to */
};

typedef struct mm_cel_span {
    int32_t first, count;
} mm_cel_span;

typedef struct mm_cel_node {
    uint8_t kind, mode, ending;
    uint8_t directions; /* a bit for each child, at its eighths of a turn from down through right */
    bool mirror;
    int32_t driver;
    int32_t id;          /* the name by which a swap replaces it */
    int32_t mark;        /* its place in a state's marks, if a path could meet it twice */
    int32_t branching;   /* its place in a state's branchings, if it has transitions */
    mm_cel_span choices; /* in cels for an anim, else in children; empty only for a termination */
    mm_cel_span writes;  /* made before it chooses */
    mm_cel_span rules;   /* in transitions for a switch; in swaps, sorted by name, for a swap */
} mm_cel_node;

typedef struct mm_cel {
    int32_t name, left; /* `left` is shown unflipped in place of a flipped `name` */
    mm_cel_span writes; /* made after it is chosen; cels that write the same have the same span */
    double duration;    /* 0: the graph's period */
} mm_cel;

typedef struct mm_cel_write {
    int32_t driver;
    double value;
} mm_cel_write;

typedef struct mm_cel_transition {
    int32_t source, target; /* branches; -1 matches any */
    int32_t node;
    bool interruptible;
} mm_cel_transition;

typedef struct mm_cel_swap {
    int32_t name, node;
} mm_cel_swap;

typedef struct mm_cel_graph {
    const mm_cel_node *nodes; /* the root is the first */
    const int32_t *children;
    const mm_cel *cels;
    const mm_cel_write *writes;
    const mm_cel_transition *transitions;
    const mm_cel_swap *swaps;
    const double *defaults; /* one a driver */
    const bool *temporary;  /* one a driver */
    const int32_t *readers; /* one a driver: the plain or direction switch whose branches its values mean */
    int32_t driver_count, branching_count, mark_count;
    int32_t longest_path; /* no path has more steps */
    int32_t mirror_driver;
    int32_t step_limit; /* decisions in one tick: 1, or more to catch up */
    bool responsive;
    double period; /* 0: decide on every tick */
} mm_cel_graph;

typedef struct mm_cel_driver {
    double value;
    int32_t counter; /* the node that is counting with this temporary driver */
    bool written;    /* by the last resolve, if only by an increment */
    bool changed;    /* by the game, since then */
    bool assigned;   /* by setDrivers or a cel in the last resolve: what listeners hear of */
} mm_cel_driver;

/* The part of a driver that a steady decision does not touch. */
typedef struct mm_cel_memory {
    double resume; /* where it goes back to from a branch that returns */
    double seen;   /* scratch for a redraw */
    int8_t lean;   /* the side that a direction came from, which settles a tie */
    bool waiting;  /* it is on a branch that waits */
    bool named;    /* the game set it by a branch's name */
    bool was_seen;
} mm_cel_memory;

/* What a switch with transitions remembers for as long as resolves keep passing through it. */
typedef struct mm_cel_branching {
    int32_t branch;     /* where it is, or is heading */
    int32_t transition; /* among the node's own; the one that has cels left to show */
    int32_t position;   /* the next of those cels */
    int32_t shown;      /* scratch for a redraw */
    bool visited;
} mm_cel_branching;

typedef struct mm_cel_step {
    double value; /* of the node's driver, as it was read */
    int32_t node;
    int32_t choice;     /* -1 where the path ended with nothing to choose */
    int32_t transition; /* among the node's own; the one taken on the way to `choice` */
    int32_t outer_swap; /* the step of the nearest swap in force */
} mm_cel_step;

typedef struct mm_cel_state {
    const mm_cel_graph *graph;
    double elapsed;   /* since the cel was due */
    double duration;  /* the cel's own, or 0 */
    int32_t cel;      /* a name */
    int32_t finished; /* the branch, as a node, whose anim the last decision found at its end */
    int32_t steps_left;
    bool flip;
    bool started;  /* it has ticked */
    bool changed;  /* some driver has `changed` */
    bool manual;   /* the batch calls leave it to its owner */
    bool assigned; /* some driver has `assigned` */
    bool steady;   /* unless a driver changes, the next walk will come down the same path to the same anim */
    bool flip_above; /* as the walk came to its last node */
    int32_t path_length;
    mm_cel_driver *drivers;
    mm_cel_step *path;
    mm_cel_memory *memories; /* one a driver */
    mm_cel_branching *branchings;
    int32_t *marks;
} mm_cel_state;

/* The bytes that one state takes, arrays included. A multiple of 8. */
size_t mm_cel_state_size(const mm_cel_graph *graph);

/* Lays `count` fresh states end to end in `memory`, which is aligned for a double, and returns the first.
 * They point into themselves and at the graph, so neither may move. */
mm_cel_state *mm_cel_states_init(const mm_cel_graph *graph, void *memory, size_t count);

/* Back to the graph's own values, with no cel and a clock that has not started. */
void mm_cel_reset(mm_cel_state *state);

/* The game's write. Returns false, and changes nothing, for a value that is not finite. */
bool mm_cel_set(mm_cel_state *state, int32_t driver, double value);

/* The same, for the value that a branch's name stands for. */
void mm_cel_set_named(mm_cel_state *state, int32_t driver, double value);

/* The same, for a vector with y down. One that is zero changes nothing. */
bool mm_cel_set_vector(mm_cel_state *state, int32_t driver, double x, double y);

/* Which child of its reader a driver picks now; it must have a reader. */
int32_t mm_cel_branch(const mm_cel_state *state, int32_t driver);

/* Decides now. The graph's beat goes on undisturbed, unless the old or the new cel has a duration. */
void mm_cel_resolve(mm_cel_state *state);

/* Unless the state is touched, ticks that add up to less than this decide nothing, and may be made as one. */
double mm_cel_quiet_time(const mm_cel_state *state);

/* Lets `dt` seconds pass, finite and not negative, and makes the first decision that is due, if one is.
 * A responsive graph that has only turned is redrawn, which counts as a decision but moves nothing on. */
bool mm_cel_tick(mm_cel_state *state, double dt);

/* Makes the next decision that the last tick missed. Call it until it returns false, reading the assigned
 * drivers in between. Only a graph that catches up has any. */
bool mm_cel_catch_up(mm_cel_state *state);

/* The same for `count` states laid end to end. A tick catches up by itself. */
void mm_cel_batch_resolve(mm_cel_state *first, size_t count);
void mm_cel_batch_tick(mm_cel_state *first, size_t count, double dt);

/* Sets state i to values[i * stride]. If a value is not finite, sets none and returns its i; else -1. */
int64_t mm_cel_batch_set(mm_cel_state *first, size_t count, int32_t driver, const double *values,
                         size_t stride);
void mm_cel_batch_get(const mm_cel_state *first, size_t count, int32_t driver, double *values);
void mm_cel_batch_read(const mm_cel_state *first, size_t count, int32_t *cels, bool *flips);

#endif
