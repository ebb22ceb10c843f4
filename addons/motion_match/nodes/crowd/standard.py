"""A standard material as shader code. Godot gives no access to the code that it makes for one."""

import re
from typing import Any

from addons.motion_match.bridge import Color, Object, Vector3, push_warning
from addons.motion_match.bridge.classes import ORMMaterial3D, ProjectSettings

# By property: the render mode for each of its values.
_MODES = {
    "blend_mode": ("", "blend_add", "blend_sub", "blend_mul", "blend_premul_alpha"),
    "cull_mode": ("cull_back", "cull_front", "cull_disabled"),
    "depth_draw_mode": ("", "depth_draw_always", "depth_draw_never"),
    "depth_test": ("", "depth_test_inverted"),
    "diffuse_mode": ("diffuse_burley", "diffuse_lambert", "diffuse_lambert_wrap", "diffuse_toon"),
    "shading_mode": ("unshaded", "", "vertex_lighting"),
    "specular_mode": ("specular_schlick_ggx", "specular_toon", "specular_disabled"),
    "transparency": ("", "", "", "", "depth_prepass_alpha"),
    "disable_ambient_light": ("", "ambient_light_disabled"),
    "disable_fog": ("", "fog_disabled"),
    "disable_receive_shadows": ("", "shadows_disabled"),
    "disable_specular_occlusion": ("", "specular_occlusion_disabled"),
    "shadow_to_opacity": ("", "shadow_to_opacity"),
    "subsurf_scatter_skin_mode": ("", "sss_mode_skin"),
}
_FILTERS = [
    f"{kind}{more}" for more in ("", "_mipmap", "_mipmap_anisotropic") for kind in ("nearest", "linear")
]
_COMPARISONS = "always", "less", "equal", "less_or_equal", "greater", "not_equal", "greater_or_equal"
_CHANNELS = "1, 0, 0, 0", "0, 1, 0, 0", "0, 0, 1, 0", "0, 0, 0, 1", "vec3(0.3333), 0"
_HINTS = {
    "albedo_texture": "source_color",
    "anisotropy_flowmap": "hint_anisotropy",
    "backlight_texture": "hint_default_black",
    "detail_albedo": "source_color",
    "detail_normal": "hint_normal",
    "emission_texture": "source_color, hint_default_black",
    "normal_texture": "hint_normal",
}
_SCISSOR, _HASH = 2, 3
_FADE_ALPHA, _FADE_OBJECT = 1, 3

# In this code $name is a property, and @name is a texture's sample.
_FEATURES = {
    "normal_enabled": "NORMAL_MAP = @normal_texture.rgb; NORMAL_MAP_DEPTH = $normal_scale;",
    "bent_normal_enabled": "BENT_NORMAL_MAP = @bent_normal_texture.rgb;",
    "rim_enabled": "RIM = $rim * @rim_texture.r; RIM_TINT = $rim_tint * @rim_texture.g;",
    "clearcoat_enabled": "CLEARCOAT = $clearcoat * @clearcoat_texture.r;"
    "CLEARCOAT_ROUGHNESS = $clearcoat_roughness * @clearcoat_texture.g;",
    "anisotropy_enabled": "ANISOTROPY = $anisotropy * @anisotropy_flowmap.a;"
    "ANISOTROPY_FLOW = 2.0 * @anisotropy_flowmap.rg - 1.0;",
    "subsurf_scatter_enabled": "SSS_STRENGTH = $subsurf_scatter_strength * @subsurf_scatter_texture.r;",
    "subsurf_scatter_transmittance_enabled": "SSS_TRANSMITTANCE_DEPTH = $subsurf_scatter_transmittance_depth;"
    "SSS_TRANSMITTANCE_BOOST = $subsurf_scatter_transmittance_boost;"
    "SSS_TRANSMITTANCE_COLOR = $subsurf_scatter_transmittance_color"
    " * @subsurf_scatter_transmittance_texture;",
    "backlight_enabled": "BACKLIGHT = $backlight.rgb + @backlight_texture.rgb;",
}
_LEFT_OUT = (
    *("albedo_texture_msdf", "billboard_mode", "fixed_size", "heightmap_enabled", "proximity_fade_enabled"),
    *("refraction_enabled", "use_fov_override", "use_point_size", "use_z_clip_scale"),
    *("uv1_triplanar", "uv2_triplanar"),
)
_LINEAR = """vec3 linear(vec3 c) {
	return mix(c / 12.92, pow((c + 0.055) / 1.055, vec3(2.4)), step(0.04045, c));
}"""


def standard_shader(material: Object) -> tuple[str, dict[str, Any]]:
    """The code, and the value of each of its uniforms."""
    get = material.get
    if lacking := [name for name in _LEFT_OUT if get(name)]:
        push_warning(
            f"{material.get_name() or material.get_path() or 'A material'}: a crowd draws it without "
            f"{', '.join(lacking)}. Right-click the material, and choose Convert to ShaderMaterial."
        )
    code = f"void vertex() {{{_vertex(material)}}}\nvoid fragment() {{{_fragment(material)}}}\n"
    values = {name: get(name) for name in re.findall(r"[$@](\w+)", code)}
    second = {"emission_texture": get("emission_on_uv2"), "ao_texture": get("ao_on_uv2")}
    second |= dict.fromkeys(("detail_albedo", "detail_normal"), get("detail_uv_layer"))
    code = re.sub(r"@(\w+)", lambda name: f"texture({name[1]}, UV{'2' * bool(second.get(name[1]))})", code)
    sampling = (
        f"filter_{_FILTERS[get('texture_filter')]}, repeat_{'en' if get('texture_repeat') else 'dis'}able"
    )
    uniforms = "".join(_uniform(name, value, sampling) for name, value in values.items())
    return f"shader_type spatial;\n{_modes(material)}\n{uniforms}{_LINEAR}\n{code.replace('$', '')}", values


def _uniform(name: str, value: Any, sampling: str) -> str:
    if isinstance(value, Color):
        return f"uniform vec4 {name} : source_color;\n"
    if isinstance(value, Vector3 | float):
        return f"uniform {'float' if isinstance(value, float) else 'vec3'} {name};\n"
    return f"uniform sampler2D {name} : {_HINTS.get(name, 'hint_default_white')}, {sampling};\n"


def _modes(material: Object) -> str:
    get = material.get
    modes = {name: choices[get(name)] for name, choices in _MODES.items()}
    if get("no_depth_test"):
        modes["depth_test"] = "depth_test_disabled"
    if _smooths_edges(material):
        modes["transparency"] = "alpha_to_coverage" + "_and_one" * (get("alpha_antialiasing_mode") - 1)
    text = f"render_mode {', '.join(filter(None, modes.values()))};"
    if get("stencil_mode") and (flags := get("stencil_flags")):
        uses = ", ".join(
            use for bit, use in enumerate(("read", "write", "write_depth_fail")) if flags >> bit & 1
        )
        comparison = _COMPARISONS[get("stencil_compare")]
        text += f"stencil_mode {uses}, compare_{comparison}, {get('stencil_reference')};"
    return text


def _smooths_edges(material: Object) -> bool:
    return bool(material.get("transparency") in (_SCISSOR, _HASH) and material.get("alpha_antialiasing_mode"))


def _vertex(material: Object) -> str:
    get = material.get
    text = "UV = UV * $uv1_scale.xy + $uv1_offset.xy; ROUGHNESS = $roughness;"
    if get("detail_uv_layer"):
        text += "UV2 = UV2 * $uv2_scale.xy + $uv2_offset.xy;"
    if get("vertex_color_is_srgb"):
        text += "if (!OUTPUT_IS_SRGB) { COLOR.rgb = linear(COLOR.rgb); }"
    if get("grow"):
        text += "VERTEX += $grow_amount * NORMAL;"
    return text


def _fragment(material: Object) -> str:
    get = material.get

    def channel(name: str) -> str:
        if isinstance(material, ORMMaterial3D):
            return f"@orm_texture.{'rgb'[('ao', 'roughness', 'metallic').index(name)]}"
        scale = "" if name == "ao" else f" * ${name}"
        return f"dot(@{name}_texture, vec4({_CHANNELS[get(f'{name}_texture_channel')]})){scale}"

    text = "vec4 color = @albedo_texture;"
    if get("albedo_texture_force_srgb"):
        text += "color.rgb = linear(color.rgb);"
    text += f"color *= $albedo_color{' * COLOR' * get('vertex_color_use_as_albedo')}; ALBEDO = color.rgb;"
    text += f"METALLIC = {channel('metallic')}; ROUGHNESS = {channel('roughness')};"
    if not isinstance(material, ORMMaterial3D):
        text += "SPECULAR = $metallic_specular;"
    text += "".join(code for feature, code in _FEATURES.items() if get(feature))
    if get("ao_enabled"):
        text += f"AO = {channel('ao')}; AO_LIGHT_AFFECT = $ao_light_affect;"
    if get("emission_enabled"):
        in_nits = ProjectSettings.get_setting("rendering/lights_and_shadows/use_physical_light_units")
        text += f"EMISSION = ($emission.rgb {'+*'[get('emission_operator')]} @emission_texture.rgb)"
        text += f" * $emission_energy_multiplier{' * $emission_intensity' * in_nits};"
    if get("detail_enabled"):
        under = ("", "ALBEDO + ", "ALBEDO - ", "ALBEDO * ", "")[get("detail_blend_mode")]
        text += "float detail = @detail_albedo.a * @detail_mask.r;"
        text += f"ALBEDO = mix(ALBEDO, {under}@detail_albedo.rgb, detail);"
        text += "NORMAL_MAP = mix(NORMAL_MAP, @detail_normal.rgb, detail);"
    return text + _alpha(material)


def _alpha(material: Object) -> str:
    transparency, fade = material.get("transparency"), material.get("distance_fade_mode")
    text = "ALPHA = color.a;" * bool(transparency or fade == _FADE_ALPHA or material.get("shadow_to_opacity"))
    text += "ALPHA_SCISSOR_THRESHOLD = $alpha_scissor_threshold;" * (transparency == _SCISSOR)
    text += "ALPHA_HASH_SCALE = $alpha_hash_scale;" * (transparency == _HASH)
    if _smooths_edges(material):
        text += "ALPHA_ANTIALIASING_EDGE = $alpha_antialiasing_edge;"
        text += "ALPHA_TEXTURE_COORDINATE = UV * vec2(textureSize(albedo_texture, 0));"
    if fade:
        seen = "vec4(NODE_POSITION_VIEW, 1)" if fade == _FADE_OBJECT else "VERTEX"
        text += "float shown = smoothstep($distance_fade_min_distance, $distance_fade_max_distance,"
        text += f" length({seen}));"
        # The dither is Jimenez's interleaved gradient noise.
        noise = "fract(52.9829189 * fract(dot(FRAGCOORD.xy, vec2(0.06711056, 0.00583715))))"
        text += "ALPHA *= shown;" if fade == _FADE_ALPHA else f"if (shown <= {noise}) {{ discard; }}"
    return str(text)
