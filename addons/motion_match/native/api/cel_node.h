/* What a CelGraphNode does each frame: tick its state, show the cel on a sprite, and emit its signals.
 * Python fills these structs and owns all that they point to. */
#ifndef CEL_NODE_H
#define CEL_NODE_H

#include "mm/cels/cels.h"
#include "ticker.h"

/* What C wakes Python for. */
enum { CEL_BIND_SPRITE = -2, CEL_SET_OTHER = -3, CEL_GET_OTHER = -4 };

/* The names that one driver can be set to, and those of its reader's children. */
typedef struct cel_branches {
    const gd_name *keys;
    const double *values;
    const gd_variant *labels; /* Strings; NULL with no reader */
    int32_t count;
    bool is_direction;
} cel_branches;

/* A graph's names, as Variants, in the order of the core's indices. */
typedef struct cel_names {
    const gd_variant *cels;       /* Strings; the one at -1 is empty */
    const gd_variant *drivers;    /* StringNames */
    const gd_name *driver_keys;   /* all of them, and all again with their accents encoded the other way */
    const cel_branches *branches; /* one a driver */
    const gd_variant *nodes;      /* Strings: what `animation_finished` calls each */
    int32_t driver_count;
    const gd_variant *cel_changed, *driver_written, *animation_finished;
} cel_names;

typedef enum cel_sprite_kind {
    CEL_SPRITE_2D,
    CEL_SPRITE_3D,
    CEL_ANIMATED_SPRITE_2D,
    CEL_ANIMATED_SPRITE_3D,
    /* These follow a slice. They have two looks a cel, the second flipped, and `region` holds two vectors. */
    CEL_SHAPE_2D, /* its position, and the size of its rectangle */
    CEL_MARKER_2D /* its position and its scale */
} cel_sprite_kind;

/* How a sprite is made to show one cel. What is NULL or -1 is left as it is. */
typedef struct cel_look {
    void *texture;
    gd_name animation;
    int64_t frame;
    float region[4]; /* of the texture, for a Sprite2D; with no width, none */
    bool hides;
} cel_look;

typedef struct cel_sprite {
    uint64_t id;
    const void *last_seen; /* where it was; only ever prefetched */
    const cel_look *looks; /* one a cel */
    cel_sprite_kind kind;
    /* What was last done to it, so that nothing is done twice. */
    int32_t cel;
    void *texture;
    gd_name animation;
    int8_t flip;   /* -1: not known */
    int8_t hidden; /* the same */
    bool is_half_placed;
    uint64_t shape_id;
} cel_sprite;

typedef struct cel_node {
    ticked tick;
    mm_cel_state *state; /* NULL with no graph */
    double speed_scale;
    bool active, in_editor;
    bool lent;         /* a script may hold `textures`, so each frame visits the node */
    bool bound;        /* Python has looked for a sprite */
    int32_t announced; /* the cel that `cel_changed` last told of */
    uint32_t version;  /* Python changes it when it replaces the state */
    uint64_t id;
    void *object; /* the instance's, kept here to spare a cache miss */
    const cel_names *names;
    int32_t follower_count;
    cel_sprite sprite;
    cel_sprite *const *followers;
    /* A driver or a value that the graph does not know is passed to Python and back here. */
    const gd_name *other_name;
    const gd_variant *other_given;
    double other_value;
} cel_node;

void cel_node_notify(gd_instance *self, int32_t what);
void cel_node_set_active(gd_instance *self, const void *const *arguments, void *result);
void cel_node_set_speed_scale(gd_instance *self, const void *const *arguments, void *result);
void cel_node_set_driver(gd_instance *self, const void *const *arguments, void *result);
void cel_node_get_driver(gd_instance *self, const void *const *arguments, void *result);
void cel_node_get_branch(gd_instance *self, const void *const *arguments, void *result);
void cel_node_get_cel(gd_instance *self, const void *const *arguments, void *result);
void cel_node_is_flipped(gd_instance *self, const void *const *arguments, void *result);
void cel_node_resolve(gd_instance *self, const void *const *arguments, void *result);
void cel_node_tick(gd_instance *self, const void *const *arguments, void *result);
void cel_node_refresh(gd_instance *self, const void *const *arguments, void *result);

/* Shows the cel of a state that Python has changed. */
void cel_node_show(cel_node *node);

/* Brings the node's state up to date, and has the next frame visit it. Call this before saving or changing
 * the state, or changing whether and how fast the node plays. */
void cel_clock_settle(cel_node *node);

#endif
