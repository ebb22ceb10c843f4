"""A model's materials, as shaders that also skin each instance from the crowd's texture."""

import re
from collections.abc import Iterator
from typing import Any

from addons.motion_match.bridge import Object
from addons.motion_match.bridge.classes import BaseMaterial3D, RenderingServer, Shader, ShaderMaterial
from addons.motion_match.nodes.crowd.skinning import Skinning
from addons.motion_match.nodes.crowd.standard import standard_shader

# How Godot draws a surface that has no material.
_GREY = "shader_type spatial; void fragment() { ALBEDO = vec3(0.6); METALLIC = 0.2; ROUGHNESS = 0.8; }"

_Source = tuple[str, dict[str, Any]]
"""A shader's code, and the values of its uniforms."""


def _own_shader(material: Object, shader: Object) -> _Source:
    """The renderer holds the code with its includes and macros resolved. With no renderer it is empty."""
    rid = shader.get_rid()
    values = {}
    for name in (uniform["name"] for uniform in RenderingServer.get_shader_parameter_list(rid)):
        value = material.get_shader_parameter(name)
        values[name] = shader.get_default_texture_parameter(name) if value is None else value
    return re.sub(r"@@[<>].*", "", RenderingServer.shader_get_code(rid)), values


def _chain(material: Object | None) -> Iterator[Object]:
    while material:
        yield material
        material = material.get_next_pass()


class Materials:
    """Materials that come to the same code share a shader."""

    def __init__(self) -> None:
        self._sources: dict[Object, _Source] = {}
        self._shaders: dict[str, Object] = {}
        self._made: list[Object] = []

    def skinned(self, instance: Object, surface: int, skinning: Skinning) -> Object:
        """For a surface of a MeshInstance3D: its material, the passes that follow it, then the overlay."""
        passes = [self._copy(each, skinning) for each in _chain(instance.get_active_material(surface))]
        first = last = (passes and passes[0]) or self._make(_GREY, {}, skinning)
        passes += [self._copy(each, skinning) for each in _chain(instance.get_material_overlay())]
        for following in passes:
            if following and following != first:
                last.set_next_pass(following)
                last = following
        return first

    def instance_uniforms(self) -> set[str]:
        """Those that a node sets, and not a material."""
        pattern = r"\binstance\s+uniform\s+(?:(?:low|medium|high)p\s+)?\w+\s+(\w+)"
        return {name for code in self._shaders for name in re.findall(pattern, code)}

    def read_from(self, texture: Object, texels_a_character: int) -> None:
        for material in self._made:
            material.set_shader_parameter("crowd_bones", texture)
            material.set_shader_parameter("crowd_texels", texels_a_character)

    def _copy(self, source: Object, skinning: Skinning) -> Object | None:
        if source not in self._sources:
            if isinstance(source, BaseMaterial3D):
                self._sources[source] = standard_shader(source)
            elif isinstance(source, ShaderMaterial) and source.get_shader():
                self._sources[source] = _own_shader(source, source.get_shader())
        code, values = self._sources.get(source, ("", {}))
        if not code:
            return None
        material = self._make(code, values, skinning)
        material.set_render_priority(source.get_render_priority())
        return material

    def _make(self, code: str, values: dict[str, Any], skinning: Skinning) -> Object:
        code = skinning.added_to(code)
        if code not in self._shaders:
            self._shaders[code] = Shader()
            self._shaders[code].set_code(code)
        material: Object = ShaderMaterial()
        material.set_shader(self._shaders[code])
        for name, value in (values | skinning.parameters).items():
            material.set_shader_parameter(name, value)
        self._made.append(material)
        return material
