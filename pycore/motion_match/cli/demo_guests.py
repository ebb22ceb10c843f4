"""Makes any profile or animation file into one of the demo's characters."""

import math
import re
from pathlib import Path
from statistics import median

from motion_match.assets.gltf.model_copy import ModelCopy
from motion_match.assets.loading import load_document
from motion_match.baker.pipeline import prepare
from motion_match.base import outputs
from motion_match.base.files import write_atomically
from motion_match.base.json_writing import write_json
from motion_match.runtime.database import Database

FOLDER = "guests"
_SAMPLED_POSES = 2000
_STEP = 0.2
_MANNEQUINS_HEAD = 1.55
"""Metres above the floor."""


def _speeds(database: Database, tag: str) -> list[float]:
    """Of a sample of the plain poses that carry a tag."""
    speeds = []
    for clip in database.clips:
        for row in clip.rows[:: 1 + len(database) // _SAMPLED_POSES]:
            tags, time = database.row_tags(row), (row - clip.first_row) / database.sample_rate
            if tag in tags and not set(tags) & set(database.contexts):
                (x, _, z), _ = database.travel(clip.name, time, _STEP)
                speeds += [math.hypot(x, z) / _STEP] if z > abs(x) else []
    return speeds


def traits(database: Database) -> dict[str, float]:
    """What lab/cast.gd needs to know: speeds that its clips cover, and its size."""
    walks, runs, skeleton = _speeds(database, "walk"), _speeds(database, "run"), database.skeleton
    pose = database.sample(database.clips[0].name, 0)
    height = max(pose.bone_position(bone.name)[1] for bone in skeleton.bones)
    walk = median(walks or runs or [1.4])
    return {
        "walk_speed": round(walk, 2),
        "run_speed": round(median(runs or [1.5 * walk]), 2),
        "scale": skeleton.model_scale,
        "bulk": round(max(height / _MANNEQUINS_HEAD, 1), 2),
    }


def add_guest(source: Path, project: Path, assets: Path | None) -> str:
    """Returns the character's name in the demo.

    The lab reads the model as it runs, so nothing is imported.
    """
    prepared = prepare(source, assets=assets)
    database = prepared.assemble()
    name = re.sub(r"\W+", "_", source.resolve().stem)
    folder = project / "characters" / FOLDER
    model, settings = (
        outputs.DRAFT.check(folder / f"{name}{suffix}", prepared.files, force=True)
        for suffix in (".glb", ".json")
    )
    write_atomically(folder / ".gdignore", [])
    if prepared.model.has_mesh and (document := load_document(prepared.model.path)):
        ModelCopy(document).builder.save(model)
    else:
        (folder / f"{name}.glb").unlink(missing_ok=True)
    write_json(settings, traits(database))
    database.save(folder / f"{name}.mmdb")
    return f"{FOLDER}/{name}"
