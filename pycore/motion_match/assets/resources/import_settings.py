"""The settings in a model's .import file that bear on its skeleton and its animations."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from motion_match.assets import limits
from motion_match.assets.resources import files
from motion_match.assets.resources.text import Parser, as_text
from motion_match.assets.resources.values import Link, Numbers, Resource, reading
from motion_match.base.errors import MotionMatchError
from motion_match.base.files import read_bytes
from motion_match.base.text import decode_text

# Only these reach Godot. The others can name a script, a file to load or a file to write.
_WANTED = re.compile(
    r"animation/\w+|skins/\w+|blender/[\w/]+|(gltf|fbx)/naming_version|fbx/allow_geometry_helper_nodes"
    r"|nodes/(apply_root_scale|root_scale|import_as_skeleton_bones|use_\w+_suffixes)"
)
_WANTED_OF_PARTS = re.compile(
    r"(retarget|optimizer|compression|import_tracks|settings|slices)/[\w/]+|import/skip_import"
    r"|slice_\d+/(name|start_frame|end_frame|loop_mode)|rest_pose/(load_pose|selected_\w+)"
)
_WANTED_OF_MAPS = re.compile(r"profile|bone_map/.*|(bones|groups)/\d+/(?!texture)\w+|\w+_bone|\w+_size")
_MAP_TYPES = ("BoneMap", "SkeletonProfile", "SkeletonProfileHumanoid")


@dataclass
class ImportSettings:
    importer: str = "scene"
    values: dict[str, Any] = field(default_factory=dict)
    files: list[Path] = field(default_factory=list)
    """That they were read from."""
    has_script: bool = False

    def text(self) -> str:
        """A .import file."""
        lines = (f"{name}={as_text(value)}\n" for name, value in self.values.items())
        return f'[remap]\nimporter="{self.importer}"\n[params]\n{"".join(lines)}'


def read_import_settings(model: Path) -> ImportSettings:
    """Godot's defaults, for a model that it has not imported."""
    path, settings = model.with_name(f"{model.name}.import"), ImportSettings()
    if not path.is_file():
        return settings
    settings.files.append(path)
    with reading(path):
        parser = Parser(decode_text(read_bytes(path, limits.GLTF_JSON_BYTES)), path)
        found = {name: value for _, _, section in parser.sections() for name, value in section.items()}
        settings.importer = "animation_library" if found.get("importer") == "animation_library" else "scene"
        settings.has_script = bool(found.get("import_script/path"))
        settings.values = _kept(found, _WANTED, settings)
        parts = found.get("_subresources", {})
        settings.values["_subresources"] = {
            kind: {name: _kept(part, _WANTED_OF_PARTS, settings) for name, part in parts[kind].items()}
            for kind in ("nodes", "animations")
            if kind in parts
        }
    return settings


def _kept(values: dict[str, Any], wanted: re.Pattern[str], settings: ImportSettings) -> dict[str, Any]:
    kept = {}
    for name, value in values.items():
        if not wanted.fullmatch(name):
            continue
        if name in ("retarget/bone_map", "profile") and (name == "profile") == (wanted is _WANTED_OF_MAPS):
            kept[name] = _bone_map(value, settings, name == "profile")
        elif isinstance(value, str | int | float | Numbers) or _is_names(value):
            kept[name] = value
    return kept


def _is_names(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _bone_map(value: object, settings: ImportSettings, is_profile: bool) -> Resource | None:
    """Or its profile, with nothing but its data."""
    if isinstance(value, Link):
        if not (path := files.locate(value)):
            raise MotionMatchError(f"{value.owner.parent}: {files.missing(value)}. Put that bone map back.")
        settings.files.append(path)
        value = files.parse(path).main
    if not isinstance(value, Resource) or value.type not in _MAP_TYPES:
        return None
    properties = {
        name: item for name, item in value.properties.items() if name != "profile" or not is_profile
    }
    return Resource(value.type, _kept(properties, _WANTED_OF_MAPS, settings))
