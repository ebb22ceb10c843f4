"""A model's materials, as shaders that also skin each instance from the crowd's texture."""

import re
from typing import Any

from addons.motion_match.bridge import Object
from addons.motion_match.bridge.classes import BaseMaterial3D, Shader, ShaderMaterial, StandardMaterial3D

_SKINNING = """
uniform highp sampler2D crowd_bones : filter_nearest;
uniform int crowd_texels;
uniform int crowd_slots[SLOT_COUNT];

vec4 crowd_texel(int index) {
	int width = textureSize(crowd_bones, 0).x;
	return texelFetch(crowd_bones, ivec2(index % width, index / width), 0);
}

mat4 crowd_matrix(int character, uvec4 binds, vec4 weights) {
	int first = character * crowd_texels;
	mat4 rows = mat4(0.0);
	for (int i = 0; i < 4; i++) {
		if (weights[i] > 0.0) {
			int at = first + 1 + 3 * crowd_slots[binds[i]];
			mat4 bone = mat4(crowd_texel(at), crowd_texel(at + 1), crowd_texel(at + 2), vec4(0, 0, 0, 1));
			rows += bone * weights[i];
		}
	}
	vec4 place = crowd_texel(first);
	float s = sin(place.w), c = cos(place.w);
	mat4 frame = mat4(vec4(c, 0, -s, 0), vec4(0, 1, 0, 0), vec4(s, 0, c, 0), vec4(place.xyz, 1));
	return frame * transpose(rows / max(rows[3].w, 0.0001));
}
"""
_SKIN = """
	mat4 crowd_skin = crowd_matrix(INSTANCE_ID, %s);
	VERTEX = (crowd_skin * vec4(VERTEX, 1.0)).xyz;
	NORMAL = normalize(mat3(crowd_skin) * NORMAL);
	TANGENT = normalize(mat3(crowd_skin) * TANGENT);
	BINORMAL = normalize(mat3(crowd_skin) * BINORMAL);
"""
_STANDARD = """shader_type spatial;
render_mode {modes};

uniform vec4 albedo_color : source_color;
uniform sampler2D albedo_texture : source_color, hint_default_white, {filter};
uniform sampler2D metallic_texture : hint_default_white, {filter};
uniform sampler2D roughness_texture : hint_default_white, {filter};
uniform sampler2D normal_texture : hint_normal, {filter};
uniform sampler2D emission_texture : source_color, hint_default_black, {filter};
uniform vec4 emission : source_color;
uniform vec3 uv1_scale;
uniform vec3 uv1_offset;
uniform float metallic;
uniform float metallic_specular;
uniform float roughness;
uniform float normal_scale;
uniform float emission_energy_multiplier;
uniform float alpha_scissor_threshold;

void fragment() {{
	vec2 uv = UV * uv1_scale.xy + uv1_offset.xy;
	vec4 color = albedo_color * texture(albedo_texture, uv){tint};
	ALBEDO = color.rgb;
	METALLIC = metallic * texture(metallic_texture, uv).{metallic};
	ROUGHNESS = roughness * texture(roughness_texture, uv).{roughness};
	SPECULAR = metallic_specular;
{more}}}
"""
_COPIED = re.findall(r"^uniform \w+ (\w+)", _STANDARD, re.MULTILINE)


def _standard_code(material: Object) -> str:
    get = material.get
    glow = f"emission.rgb {'+*'[get('emission_operator')]} texture(emission_texture, uv).rgb"
    optional = {
        "NORMAL_MAP = texture(normal_texture, uv).rgb; NORMAL_MAP_DEPTH = normal_scale;": get(
            "normal_enabled"
        ),
        f"EMISSION = ({glow}) * emission_energy_multiplier;": get("emission_enabled"),
        # Instances are not sorted, so transparency of any kind becomes a cut-out.
        "ALPHA = color.a; ALPHA_SCISSOR_THRESHOLD = alpha_scissor_threshold;": get("transparency"),
    }
    unshaded = get("shading_mode") == BaseMaterial3D.SHADING_MODE_UNSHADED
    return _STANDARD.format(
        modes=("cull_back", "cull_front", "cull_disabled")[get("cull_mode")]
        + ", unshaded" * unshaded
        + ", diffuse_burley",
        filter="filter_linear_mipmap" if get("texture_filter") % 2 else "filter_nearest_mipmap",
        tint=" * COLOR" if get("vertex_color_use_as_albedo") else "",
        metallic="rgbag"[get("metallic_texture_channel")],
        roughness="rgbag"[get("roughness_texture_channel")],
        more="".join(f"\t{line}\n" for line, wanted in optional.items() if wanted),
    )


def _with_skinning(code: str, bind_count: int, rigid: bool) -> str:
    """Skins before anything else that a vertex function does, as Godot's own skeletons do."""
    head = _SKINNING.replace("SLOT_COUNT", str(bind_count))
    skin = _SKIN % ("uvec4(0u), vec4(1, 0, 0, 0)" if rigid else "BONE_INDICES, BONE_WEIGHTS")
    code, found = re.subn(
        r"(?m)^\s*void\s+vertex\s*\(\s*\)\s*\{", lambda opening: head + opening[0] + skin, code, count=1
    )
    return code if found else f"{code}\n{head}\nvoid vertex() {{{skin}}}\n"


class Materials:
    """Materials that come to the same code share a shader."""

    def __init__(self) -> None:
        self._shaders: dict[str, Object] = {}
        self._made: list[Object] = []

    def skinned(self, source: Object | None, slots: list[int], rigid: bool) -> Object:
        """`slots` has the crowd's slot for each bind of the mesh's skin."""
        values: dict[str, Any]
        if source and isinstance(source, ShaderMaterial) and source.get_shader():
            code = source.get_shader().get_code()
            names = [uniform["name"] for uniform in source.get_shader().get_shader_uniform_list()]
            values = {name: source.get_shader_parameter(name) for name in names}
        else:
            standard = source if source and isinstance(source, BaseMaterial3D) else StandardMaterial3D()
            code, values = _standard_code(standard), {name: standard.get(name) for name in _COPIED}
        code = _with_skinning(code, len(slots), rigid)
        if code not in self._shaders:
            self._shaders[code] = Shader()
            self._shaders[code].set_code(code)
        material: Object = ShaderMaterial()
        material.set_shader(self._shaders[code])
        for name, value in (values | {"crowd_slots": slots}).items():
            material.set_shader_parameter(name, value)
        self._made.append(material)
        return material

    def read_from(self, texture: Object, texels_a_character: int) -> None:
        for material in self._made:
            material.set_shader_parameter("crowd_bones", texture)
            material.set_shader_parameter("crowd_texels", texels_a_character)
