/* Decides where the feet go: held where they were planted, and set on the game's ground. Everything is kept
 * in the character's frame and carried from one frame to the next, so distance from the origin costs no
 * precision. */
#ifndef MM_FEET_H
#define MM_FEET_H

#include "mm/pose/shins.h"
#include "mm/pose/terrain.h"
#include "mm/pose/warp.h"

/* Holds a toe on the ground plane, and the way its foot points, while the animation would move them. */
typedef struct mm_foot_lock {
    bool locked;
    mm_vec3 toe, velocity;           /* as shown */
    mm_vec3 offset, offset_velocity; /* from where the animation has it */
    float twist, twist_velocity;
    float locked_seconds, late_seconds; /* since it was locked, and since its contact ended */
    float step_left; /* of a step that the animation does not have, taken to catch up; from 1 to 0 */
} mm_foot_lock;

typedef struct mm_foot {
    mm_foot_lock lock;
    float heel, heel_velocity; /* radians that a trailing foot has rolled onto its toe, to reach */
    mm_vec3 heel_axis;
    float looseness, looseness_velocity; /* 1 in the air, where it may be drawn toward the hip */
    mm_vec3 lead;                        /* from the toe to where it looks for the ground */
    float excused;                       /* how deep in the floor it was when it was taken over */
    float yields;                        /* its share of a push between two shins, from 0 to 1 */
    mm_transform target;                 /* for the foot bone */
} mm_foot;

typedef struct mm_feet {
    float needed_drop, drop, drop_velocity; /* how much lower the pelvis must be for the feet to reach */
    float orientation;                      /* the warp's, a frame ago */
    float aloft;                            /* from 0 to 1: in the air, there is no floor to keep above */
    bool started;                           /* zeroed, it starts from wherever the animation has the feet */
    bool has_velocity;                      /* from its second frame */
    mm_shins shins;                         /* of the first two legs */
    mm_terrain terrain;
    mm_foot feet[MM_MAX_LEGS];
} mm_feet;

/* One frame's facts. */
typedef struct mm_footing {
    const mm_transform *pose; /* blended, and not yet warped */
    const mm_warp *warp;
    mm_transform lean; /* of the pelvis; zero for none */
    float speed;
    bool flying, acting;
    mm_frame step;                   /* how the character moved over the ground, as seen from where it was */
    float animated_turn;             /* how much of that turn the animation accounts for */
    uint8_t contacts, contacts_soon; /* a bit for each leg */
    const mm_ground (*ground)[MM_PROBES]; /* for each leg, in the character's frame */
    float dt;
} mm_footing;

void mm_feet_update(mm_feet *feet, const mm_rig *rig, const mm_settings *settings, const mm_footing *footing);

/* The slope from its hind feet up to its forefeet, in radians. 0 for two legs. */
float mm_feet_pitch(const mm_feet *feet, const mm_rig *rig);

/* Where to look for the ground for the next update, in the character's frame. */
mm_vec3 mm_feet_probe(const mm_feet *feet, int32_t foot, int32_t probe);

/* Moves the pelvis and bends the legs of a pose that mm_warp_pose has turned. */
void mm_feet_pose(const mm_feet *feet, const mm_rig *rig, mm_transform *pose);

#endif
