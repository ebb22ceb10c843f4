"""Reads a profile together with the files that it refers to."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from motion_match.baker.documents.animation_set import AnimationSet
from motion_match.baker.documents.base import D, validate
from motion_match.baker.documents.finder import existing, locate
from motion_match.baker.documents.inheritance import BUILT_IN, all_channels, find_schema
from motion_match.baker.documents.profile import Profile
from motion_match.baker.documents.schema_file import SchemaFile, compile_schema
from motion_match.base.errors import MotionMatchError
from motion_match.base.json_reading import portable_path, read_json
from motion_match.runtime.schema import Schema

_REMARKS = ("comment", "$schema")


@dataclass(frozen=True)
class Recipe:
    """All that the documents say about one bake."""

    name: str
    profile: Profile
    animations: AnimationSet
    schema: Schema
    folder: Path
    """What the profile's paths, and the names of the database's sources, are relative to."""
    animations_folder: Path
    place: str
    """Starts an error about a field of the profile."""
    animations_place: str
    hashes: dict[Path, str]
    """Of the documents that were read."""


def read_document(kind: type[D], path: Path, hashes: dict[Path, str]) -> D:
    """Reads it, and adds its hash to `hashes`."""
    content = read_json(path)
    hashes[path] = document_hash(content)
    return validate(kind, content, path)


def document_hash(content: object) -> str:
    """Of what it says, so that a comment, or saving it another way, makes no database stale."""

    def plain(value: object, ordered: bool = False) -> object:
        if isinstance(value, dict):
            said = [(key, item) for key, item in value.items() if key not in _REMARKS]
            # Later layers lie over earlier ones. No other object's order counts.
            items = [(portable_path(key), plain(item, ordered=key == "layers")) for key, item in said]
            return items if ordered and len(items) > 1 else dict(items)
        if isinstance(value, list):
            return [plain(item) for item in value]
        if isinstance(value, float) and value.is_integer():
            return int(value)
        return portable_path(value) if isinstance(value, str) else value

    return hashlib.sha256(json.dumps(plain(content), sort_keys=True).encode()).hexdigest()


def read_recipe(path: Path) -> Recipe:
    content = read_json(path)
    if isinstance(content, dict) and "model" not in content and "animations" not in content:
        for field, kind in (("clips", "an animation set"), ("channels", "a schema"), ("times", "a path")):
            if field in content:
                raise MotionMatchError(
                    f"{path}: this is {kind}, not a profile. Name the profile that uses it."
                )
    profile = validate(Profile, content, path)
    return make_recipe(profile, path.parent, path.stem, f"{path}: ", {path: document_hash(content)})


def make_recipe(profile: Profile, folder: Path, name: str, place: str, hashes: dict[Path, str]) -> Recipe:
    animations, animations_folder, animations_place = profile.animations, folder, f"{place}animations."
    if isinstance(animations, str):
        path = existing(locate(animations, folder), f"{place}animations")
        animations = read_document(AnimationSet, path, hashes)
        animations_folder, animations_place = path.parent, f"{path}: "
    elif animations is None:
        if not profile.model:
            raise MotionMatchError(
                f'{place}model: the profile has no clips. Give it a "model" or "animations".'
            )
        animations = AnimationSet()
    if not (animations.clips or animations.files or (profile.model and animations.leaves_clips_open)):
        raise MotionMatchError(f'{animations_place}clips: there are no clips. List some, or name "files".')
    name = profile.name or name
    schema = _schema(profile.features, name, folder, place, hashes)
    return Recipe(
        name, profile, animations, schema, folder, animations_folder, place, animations_place, hashes
    )


def _schema(given: str | SchemaFile, name: str, folder: Path, place: str, hashes: dict[Path, str]) -> Schema:
    def read(path: Path) -> SchemaFile:
        return read_document(SchemaFile, path, {} if path in BUILT_IN.values() else hashes)

    if isinstance(given, str):
        path = find_schema(given, folder, f"{place}schema")
        given, name, folder, place = read(path), path.name.split(".")[0], path.parent, f"{path}: "
    else:
        place += "schema."
    entries = all_channels(given.model_dump(), folder, place, lambda path: read(path).model_dump())
    return compile_schema(given.name or name, entries, place)
