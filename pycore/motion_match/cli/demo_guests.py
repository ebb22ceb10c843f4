"""Makes any profile or animation file into one of the demo's characters."""

import re
from pathlib import Path

from motion_match.assets.gltf.model_copy import ModelCopy
from motion_match.assets.loading import load_document
from motion_match.baker.pipeline import bake_and_tell
from motion_match.base import outputs
from motion_match.base.files import write_atomically
from motion_match.base.json_writing import write_json
from motion_match.project.checks.paces import paces
from motion_match.runtime.database import Database

FOLDER = "guests"
_MANNEQUINS_HEIGHT = 1.75


def traits(database: Database) -> dict[str, float]:
    """What lab/cast.gd needs to know: speeds that its clips cover, and its size."""
    found = paces(database)
    return {
        "walk_speed": found["walk"],
        "run_speed": found["run"],
        "scale": database.skeleton.model_scale,
        "bulk": round(max(found["height"] / _MANNEQUINS_HEIGHT, 1), 2),
    }


def add_guest(source: Path, project: Path, assets: Path | None) -> str:
    """Returns the character's name in the demo.

    The lab reads the model as it runs, so nothing is imported.
    """
    prepared, database = bake_and_tell(source, assets=assets)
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
