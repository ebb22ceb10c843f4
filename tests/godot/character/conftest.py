"""One project for the tests of characters. Tests add files to it under names of their own."""

import json

import pytest

import motion_match as mm
from tests import mannequin, stuntman
from tests.godot.character.acting import Stage
from tests.godot.harness import Project

_TAGS = {
    "Idle": ["idle"],
    "Walk": ["walk"],
    "Run": ["run"],
    "Jump": ["jump"],
    "Fall": ["fall"],
    "Land": ["land"],
    "CrouchIdle": ["crouch", "idle"],
    "CrouchWalk": ["crouch", "walk"],
}


@pytest.fixture(scope="session")
def stage(godot, tmp_path_factory):
    """Has man.glb, whose clips travel, and in_place.glb, each with its database.

    plain.mmdb is man.mmdb with no made loops, for tests that name the clips that play.
    """
    stage = Stage(godot, tmp_path_factory.mktemp("stage") / "project")
    stage.copy(mannequin.glb(*_TAGS, with_mesh=False), "man.glb")
    clips = [{"clip": clip, "tags": tags} for clip, tags in _TAGS.items()]
    for name, animations in ("man", {}), ("plain", {"made_loops": False}):
        stage.write(f"{name}_clips.json", json.dumps({"clips": clips, **animations}))
        profile = {"model": "man.glb", "animations": f"{name}_clips.json"}
        mm.bake(stage.write(f"{name}.json", json.dumps(profile))).save(stage.folder / f"{name}.mmdb")
    in_place = stage.copy(mannequin.glb(*mannequin.BASIC, in_place=True, with_mesh=False), "in_place.glb")
    mm.bake([in_place]).save(stage.folder / "in_place.mmdb")
    return stage


@pytest.fixture(scope="session")
def gym(godot, tmp_path_factory):
    """A stage whose man.glb and man.mmdb are the stuntman."""
    stage = Stage(godot, tmp_path_factory.mktemp("gym") / "project")
    stage.copy(stuntman.model(), "man.glb")
    stuntman.database().save(stage.folder / "man.mmdb")
    return stage


@pytest.fixture(scope="session")
def plaza(godot, tmp_path_factory):
    """For crowds. Its man.glb has a mesh, and an action."""
    project = Project(godot, tmp_path_factory.mktemp("plaza") / "project")
    model = project.copy(mannequin.glb("Idle", "Walk", "Wave", in_place=True), "man.glb")
    clips = '{"model": "man.glb", "animations": {"clips": ["Idle", "Walk"], "actions": {"attack": "Wave"}}}'
    mm.bake(project.write("man.json", clips)).save(model.with_suffix(".mmdb"))
    return project


@pytest.fixture(scope="session")
def knight(data, tmp_path_factory, pytestconfig):
    """Knight.glb and its database. Clips that are not baked are left out, to load sooner."""
    folder = tmp_path_factory.mktemp("knight")
    database = mm.bake(pytestconfig.rootpath / "profiles/knight.json", assets=data)
    database.save(folder / "knight.mmdb")
    glb = (data / "kaykit_adventurers/Knight.glb").read_bytes()
    end = 20 + int.from_bytes(glb[12:16], "little")
    document, used = json.loads(glb[20:end]), {clip.origin.clip for clip in database.clips}
    document["animations"] = [clip for clip in document["animations"] if clip["name"] in used]
    text = json.dumps(document, separators=(",", ":")).encode().ljust(end - 20)
    (folder / "Knight.glb").write_bytes(glb[:20] + text + glb[end:])
    return folder / "Knight.glb", folder / "knight.mmdb"
