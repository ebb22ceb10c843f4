/* Reads a leg out of the blended pose. */
#ifndef MM_POSED_LEG_H
#define MM_POSED_LEG_H

#include "mm/base/simd.h"
#include "mm/pose/feet.h"
#include "mm/pose/two_bone_ik.h"

/* One leg as the animation has it, in the character's frame. The first four are before the warps. */
typedef struct posed_leg {
    wide ankle;
    f4 toe;
    mm_shin shin;
    f4 thigh;
    mm_vec3 hip, warped_ankle, warped_toe;
    float reach; /* that IK has with ease */
} posed_leg;

static inline posed_leg pose_leg(const mm_rig *rig, const mm_limb *limb, wide pelvis,
                                 const mm_footing *footing) {
    wide thigh = wide_below(rig->parents, footing->pose, limb->upper, rig->pelvis, pelvis);
    wide knee = wide_below(rig->parents, footing->pose, limb->middle, limb->upper, thigh);
    wide ankle = wide_below(rig->parents, footing->pose, limb->end, limb->middle, knee);
    f4 toe = wide_below(rig->parents, footing->pose, limb->tip, limb->end, ankle).translation;
    mm_vec3 centre = f4_to_vec3(pelvis.translation);
    mm_vec3 hip = vec3_turn(f4_to_vec3(thigh.translation - pelvis.translation), footing->warp->orientation);
    return (posed_leg){
        ankle,
        toe,
        {f4_to_vec3(knee.translation), f4_to_vec3(ankle.translation)},
        thigh.translation,
        vec3_add(centre, footing->lean.rotation.w == 0 ? hip : transform_point(footing->lean, hip)),
        vec3_flat(mm_warp_foot(footing->warp, centre, f4_to_vec3(ankle.translation))),
        vec3_flat(mm_warp_foot(footing->warp, centre, f4_to_vec3(toe))),
        mm_easy_reach(limb->length, f4_length3(ankle.translation - thigh.translation))};
}

#endif
