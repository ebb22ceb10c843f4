"""Reads the static colliders round a crowd, as triangles in its own space."""

from typing import Any

from addons.motion_match.bridge import Object
from addons.motion_match.bridge.classes import (
    NavigationMesh,
    NavigationMeshSourceGeometryData3D,
    NavigationServer3D,
)
from addons.motion_match.native._addon import ffi, lib


def read_world(node: Object, mask: int) -> Any:
    """An `mm_world *`, which is NULL if there are none. Godot's navigation already turns shapes into
    triangles."""
    rules, found = NavigationMesh(), NavigationMeshSourceGeometryData3D()
    rules.set_parsed_geometry_type(NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS)
    rules.set_collision_mask(mask)
    NavigationServer3D.parse_source_geometry_data(rules, found, node.get_viewport())
    vertices, indices = found.get_vertices(), found.get_indices()
    arrays = ffi.from_buffer("mm_vec3[]", vertices), len(vertices) // 3, ffi.from_buffer("int32_t[]", indices)
    return ffi.gc(
        lib.crowd_make_world(node.native_instance, *arrays, len(indices) // 3), lib.mm_world_destroy
    )
