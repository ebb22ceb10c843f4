/* How a character moves and chooses. `runtime/settings.py` holds each field's meaning, range and default. Any
 * of them may change between frames. */
#ifndef MM_SETTINGS_H
#define MM_SETTINGS_H

#include "mm/base/geometry.h"

enum { MM_MOVEMENT_CONTROLLER, MM_MOVEMENT_ROOT_MOTION, MM_MOVEMENT_BLEND };
enum { MM_TRANSITION_INERTIALIZATION, MM_TRANSITION_DEAD_BLENDING, MM_TRANSITION_CROSSFADE };

typedef struct mm_settings {
    int32_t movement;
    float inertia, acceleration_halflife, braking_halflife, turn_halflife, turn_rate;
    float max_distance, max_angle;

    float search_interval, min_switch_interval, improvement_margin, finished_clip_bar, favoured_bonus;
    bool state_rules;
    float idle_variant_interval;
    int32_t seed;

    int32_t transition;
    float blend_halflife, blend_time;

    bool rate_warping, stride_warping, orientation_warping;
    float max_rate_change, max_stride_change, max_orientation_change, lean;

    bool foot_lock, ground_placement;
} mm_settings;

#endif
