"""Adds skinning from the crowd's texture to any spatial shader.

Every instance of a MultiMesh is at the origin. A shader's own code is shown what it would see on a
MeshInstance3D: vertices that are already skinned, and the matrices of its own character's mesh.
"""

import re
from array import array
from dataclasses import dataclass, field
from typing import Any

from addons.motion_match.bridge.classes import Image, ImageTexture
from addons.motion_match.nodes.crowd import affine
from addons.motion_match.nodes.crowd.affine import Matrix

_WIDTH = 2048

_HEAD = """
uniform highp sampler2D crowd_bones : filter_nearest;
uniform int crowd_texels;
uniform int crowd_slots[{slot_count}];
{declarations}
vec4 crowd_texel(highp sampler2D table, int index) {{
	int width = textureSize(table, 0).x;
	return texelFetch(table, ivec2(index % width, index / width), 0);
}}

mat4 crowd_rows(int character, int bind) {{
	int at = character * crowd_texels + 1 + 3 * crowd_slots[bind];
	return mat4(crowd_texel(crowd_bones, at), crowd_texel(crowd_bones, at + 1),
		crowd_texel(crowd_bones, at + 2), vec4(0, 0, 0, 1));
}}

mat4 crowd_model(int character) {{
	vec4 place = crowd_texel(crowd_bones, character * crowd_texels);
	float s = sin(place.w), c = cos(place.w);
	return mat4(vec4(c, 0, -s, 0), vec4(0, 1, 0, 0), vec4(s, 0, c, 0), vec4(place.xyz, 1)){within};
}}

mat3 crowd_for_normals(mat4 model) {{
	return {for_normals};
}}
"""
_FOUR_WEIGHTS = """
	for (int i = 0; i < 4; i++) {
		if (BONE_WEIGHTS[i] > 0.0) {
			crowd_skin += crowd_rows(INSTANCE_ID, int(BONE_INDICES[i])) * BONE_WEIGHTS[i];
		}
	}
"""
# Godot gives a shader four of the eight, and those from the wrong bytes.
_EIGHT_WEIGHTS = """
	for (int i = 0; i < 4; i++) {
		vec4 pairs = crowd_texel(crowd_weights, 4 * VERTEX_ID + i);
		if (pairs.y + pairs.w > 0.0) {
			crowd_skin += crowd_rows(INSTANCE_ID, int(pairs.x)) * pairs.y;
			crowd_skin += crowd_rows(INSTANCE_ID, int(pairs.z)) * pairs.w;
		}
	}
"""
_MODEL = "(MODEL_MATRIX * crowd_model(crowd_character))"
_BUILT_INS = {
    "MODEL_MATRIX": _MODEL,
    "MODEL_NORMAL_MATRIX": "(MODEL_NORMAL_MATRIX * crowd_for_normals(crowd_model(crowd_character)))",
    "NODE_POSITION_WORLD": f"{_MODEL}[3].xyz",
    "NODE_POSITION_VIEW": f"(VIEW_MATRIX * {_MODEL})[3].xyz",
}
_VERTEX_FUNCTION = re.compile(r"\bvoid\s+vertex\s*\([^)]*\)\s*\{")


@dataclass
class Skinning:
    """How one surface follows the bones."""

    slots: list[int]
    """The crowd's slot for each bind of the skin. A rigid surface has one, which carries all of it."""
    space: Matrix
    """From the mesh's own space to the character's frame, or for a rigid surface to its bone."""
    into_skeleton: Matrix | None = None
    """From the character's frame. None for a rigid surface."""
    eight: "array[float] | None" = None
    """For a surface with eight weights a vertex, each bind followed by its weight."""
    parameters: dict[str, Any] = field(init=False)
    """For the material."""

    def __post_init__(self) -> None:
        self.parameters = {"crowd_slots": self.slots}
        if self.into_skeleton:
            for name, value in ("crowd_space", self.space), ("crowd_into_skeleton", self.into_skeleton):
                if not affine.is_identity(value):
                    self.parameters[name] = affine.transform(value)
        if self.eight:
            rows = -(-len(self.eight) // (4 * _WIDTH))
            data = self.eight.tobytes().ljust(16 * _WIDTH * rows, b"\0")
            image = Image.create_from_data(_WIDTH, rows, False, Image.FORMAT_RGBAF, data)
            self.parameters["crowd_weights"] = ImageTexture.create_from_image(image)

    def added_to(self, code: str) -> str:
        """`code` has been through the preprocessor, so it has no comment, macro or include."""
        code, reads_model = re.subn(rf"\b({'|'.join(_BUILT_INS)})\b", lambda name: _BUILT_INS[name[0]], code)
        if not _VERTEX_FUNCTION.search(code):
            code += "\nvoid vertex() {}\n"
        start = "\n\tcrowd_character = INSTANCE_ID;" * bool(reads_model) + self._vertex(code)
        code = _VERTEX_FUNCTION.sub(lambda opening: opening[0] + start, code, count=1)
        shader_type, _, rest = code.partition(";")
        return f"{shader_type};{self._head(bool(reads_model))}{rest}"

    def _head(self, reads_model: bool) -> str:
        spaces = [name for name in ("crowd_space", "crowd_into_skeleton") if name in self.parameters]
        within = " * crowd_space" * ("crowd_space" in spaces)
        return _HEAD.format(
            slot_count=len(self.slots),
            declarations="".join(f"uniform mat4 {name};\n" for name in spaces)
            + "uniform highp sampler2D crowd_weights : filter_nearest;\n" * bool(self.eight)
            + "varying flat int crowd_character;\n" * reads_model,
            within=within if self.into_skeleton else " * transpose(crowd_rows(character, 0))",
            for_normals="mat3(model)"
            if affine.keeps_angles(self.space)
            else "transpose(inverse(mat3(model)))",
        )

    def _vertex(self, code: str) -> str:
        words = set(re.findall(r"\w+", code))
        # To name a tangent is to ask the mesh for one.
        has_tangents = words & {"TANGENT", "BINORMAL", "NORMAL_MAP", "BENT_NORMAL_MAP", "ANISOTROPY"}
        directions = ("NORMAL", "TANGENT", "BINORMAL") if has_tangents else ("NORMAL",)

        def moved(points: str, normals: str) -> str:
            turned = "".join(f"\t{name} = {normals.format(name)};\n" for name in directions)
            return f"\tVERTEX = ({points} * vec4(VERTEX, 1.0)).xyz;\n{turned}"

        text = ""
        if self.into_skeleton:
            into = "crowd_into_skeleton * " * ("crowd_into_skeleton" in self.parameters)
            text = f"\tmat4 crowd_skin = mat4(0.0);{_EIGHT_WEIGHTS if self.eight else _FOUR_WEIGHTS}"
            text += f"\tcrowd_skin = {into}transpose(crowd_skin / max(crowd_skin[3].w, 0.0001));\n"
            text += moved("crowd_skin", "normalize(mat3(crowd_skin) * {})")
        if "world_vertex_coords" in words and "skip_vertex_transform" not in words:
            text = moved("inverse(MODEL_MATRIX)", "inverse(MODEL_NORMAL_MATRIX) * {}") + text
            text += moved(
                "MODEL_MATRIX * crowd_own", "MODEL_NORMAL_MATRIX * crowd_for_normals(crowd_own) * {}"
            )
        return (
            f"\n\tmat4 crowd_own = crowd_model(INSTANCE_ID);\n{text}"
            "\tMODELVIEW_MATRIX = MODELVIEW_MATRIX * crowd_own;\n"
            "\tMODELVIEW_NORMAL_MATRIX = MODELVIEW_NORMAL_MATRIX * crowd_for_normals(crowd_own);\n"
        )
