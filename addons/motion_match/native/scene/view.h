/* What a camera sees of characters, for their levels of detail. */
#ifndef VIEW_H
#define VIEW_H

#include "api/detail_options.h"
#include "scene/scene.h"

/* Zero it in each frame. It keeps the camera from one node to the next, while they share a viewport. */
typedef struct scene_view {
    detail_options options; /* the node's, or none if there is no camera */
    bool hidden;
    void *viewport, *camera;
    gd_transform eye;
    float projection[4][4], margins[2];
} scene_view;

/* Turns the view to a Node3D that is in the tree. */
void view_look_at(scene_view *view, void *node, const detail_options *options);

/* False if the node is to be reduced when unseen, and this ball in the world cannot be seen. */
bool view_shows(const scene_view *view, mm_vec3 centre, float radius);

#endif
