"""A crowd's picture against that of Godot's own skeleton and materials. looks.gd dresses the model."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.conftest import unavailable

SHADERS = {
    "includes.gdshader": """
        shader_type spatial;
        #define SWELL swell
        #include "parts/body.gdshaderinc"
        /*
        void vertex() { }
        */
        instance uniform vec4 team : source_color;
        void fragment() { ALBEDO = team.rgb; }
    """,
    "parts/body.gdshaderinc": """
        #include "../swell.gdshaderinc"
        void vertex() // The brace is below.
        {
            VERTEX += SWELL * NORMAL;
        }
    """,
    "swell.gdshaderinc": "uniform float swell;",
    "world_space.gdshader": """
        shader_type spatial;
        render_mode world_vertex_coords;
        varying vec3 seen;
        void vertex() { VERTEX.x += 0.1 * sin(5.0 * VERTEX.y); seen = NORMAL; }
        void fragment() { ALBEDO = abs(seen); }
    """,
    "own_space.gdshader": """
        shader_type spatial;
        varying vec3 local;
        varying vec3 facing;
        void vertex() { VERTEX.x *= 1.3; local = VERTEX; facing = normalize(MODEL_NORMAL_MATRIX * NORMAL); }
        void fragment() {
            ALBEDO = abs(vec3(0.5 * local.y, 0.15 * NODE_POSITION_WORLD.x, facing.z * MODEL_MATRIX[0].x));
        }
    """,
    "own_transform.gdshader": """
        shader_type spatial;
        render_mode skip_vertex_transform, world_vertex_coords;
        void vertex() {
            VERTEX = (MODELVIEW_MATRIX * vec4(1.1 * VERTEX, 1.0)).xyz;
            NORMAL = normalize(MODELVIEW_NORMAL_MATRIX * NORMAL);
        }
    """,
}
WITH_OPENGL = [
    *("plain", "no_material", "eight_weights", "blend_shape", "beside_the_skeleton", "mirrored_prop"),
    *("includes", "world_space", "own_space", "own_transform", "in_centimetres", "visual_shader"),
    *("toon_with_outline", "stencil_outline", "glass", "cut_out_and_faded", "packed_channels"),
]
# Few, since each takes seconds to compile. `layered` has a normal map, and is only here because Godot 4.6's
# own skeletons spoil tangents in the Compatibility renderer.
WITH_VULKAN = ["eight_weights_and_includes", "world_space", "layered"]


def differing_share(project, look):
    """Of the pixels that the character covers."""
    ours, theirs = (
        np.asarray(Image.open(project.folder / f"{look}-{n}.png").convert("RGB"), int)
        for n in ("crowd", "skeleton")
    )
    covered = (theirs != theirs[0, 0]).any(axis=2).sum()
    assert covered > 1000, look
    return (np.abs(ours - theirs).max(axis=2) > 12).sum() / covered


def unlike(project, renderer, character, looks):
    project.copy(Path(__file__).with_name("looks.gd"))
    for name, code in SHADERS.items():
        project.write(f"shaders/{name}", code)
    run = project.run(
        f"""
        await load("res://looks.gd").new().draw(self, "{character}", {looks})
        report("renderer", RenderingServer.get_current_rendering_method())
        """,
        fps=10,
        display=True,
        arguments=["--rendering-method", renderer],
        timeout=300,
    )
    assert run["renderer"] == renderer
    return {look: share for look in looks if (share := differing_share(project, look)) > 0.02}


@pytest.mark.parametrize("renderer", ["gl_compatibility", "mobile", "forward_plus"])
def test_a_crowd_looks_as_its_model_does(plaza, program, renderer):
    program("xvfb-run")
    looks = WITH_OPENGL if renderer == "gl_compatibility" else WITH_VULKAN
    if looks is WITH_VULKAN and not list(Path("/usr/share/vulkan/icd.d").glob("lvp_*")):
        unavailable("needs Mesa's Vulkan drivers")
    assert not unlike(plaza, renderer, "man", looks)


def test_a_textured_model_with_attachments_looks_as_it_does_alone(plaza, knight, program):
    program("xvfb-run")
    plaza.copy(knight[0], "knight.glb")
    plaza.copy(knight[1], "knight.mmdb")
    assert not unlike(plaza, "gl_compatibility", "knight", ["plain"])


def test_a_material_with_every_feature_compiles_and_what_is_left_out_is_named(plaza):
    plaza.run(
        """
        var document := GLTFDocument.new()
        var state := GLTFState.new()
        document.append_from_file("res://man.glb", state)
        var material: Material = state.materials[0]
        for property in material.get_property_list():
            if property.name.ends_with("_enabled"):
                material.set(property.name, true)
        material.refraction_enabled = false  # Godot cannot compile it with a proximity fade.
        material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA_HASH
        material.albedo_texture_force_srgb = true
        material.detail_uv_layer = BaseMaterial3D.DETAIL_UV_2
        var model := document.generate_scene(state)
        var crowd := MotionCrowd3D.new()
        crowd.database = load("res://man.mmdb")
        crowd.model = PackedScene.new()
        crowd.model.pack(model)
        model.free()
        root.add_child(crowd)
        """,
        errors=["Shell: .* without heightmap_enabled.*Convert to ShaderMaterial"],
    )
