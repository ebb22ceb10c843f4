"""Bodies that are not a person's, in both playbacks: each bone is drawn where the core has it."""

from dataclasses import replace

import numpy as np
import pytest

import motion_match as mm
from motion_match.assets.model import Track
from motion_match.project.checks.paces import paces
from tests.godot.harness import Project, copy_kenney
from tests.pycore.baker.rigs import record
from tests.pycore.baker.test_game_characters import CASES, edited

WATCHED = {
    "detached_feet": ["Foot.L", "LowerLeg.R"],
    "one_bone_legs": ["leg-left", "head"],
    "hocks": ["FootFrontLeft", "Head"],
    "kenney_platformer": ["leg-left", "antenna"],
    "platformer_enemy": ["l-frontleg001", "body"],
    "ghost": ["Head", "Hips"],
    "squashed": ["Hips", "Hips"],
}
PLAY = """
    for name: String in %s:
        for playback in 2:
            var body := Node3D.new()
            body.add_child(load("res://%%s.glb" %% name).instantiate())
            var matcher := MotionMatcherNode.new()
            matcher.database = load("res://%%s.mmdb" %% name)
            matcher.playback = playback
            matcher.seed = 1
            body.add_child(matcher)
            root.add_child(body)
            await frames(1)
            var rows := []
            var skeleton: Skeleton3D = body.find_children("*", "Skeleton3D", true, false)[0]
            var watch := func() -> void:
                rows.append(WATCHED[name].map(func(bone: String) -> Array:
                    var piece := body.find_child(bone, true, false)
                    var own := skeleton.get_bone_global_pose(skeleton.find_bone(bone))
                    var at: Transform3D = piece.global_transform if piece else skeleton.global_transform * own
                    var size := at.basis.get_scale().y
                    return [at.origin - body.position, size, matcher.get_clip(), matcher.get_time()]))
            skeleton.skeleton_updated.connect(watch)
            matcher.desired_velocity = Vector3(0, 0, SPEEDS[name])
            for frame in 180:
                body.position += matcher.get_velocity() / 60
                await frames(1)
            report("%%s %%d" %% [name, playback], rows.slice(-60))
            body.free()
"""


def squash(clip, skeleton):
    values = np.array([[1, 1, 1], [1, 0.5, 1], [1, 1, 1]])
    track = Track(skeleton.names.index("Hips"), "scales", np.linspace(0, clip.duration, 3), values)
    return replace(clip, tracks=(*clip.tracks, track))


@pytest.fixture(scope="module")
def played(godot, data, tmp_path_factory):
    project = Project(godot, tmp_path_factory.mktemp("bodies") / "project")
    copy_kenney(project, data)
    for name in WATCHED:
        for path in (CASES / f"{name}.glb", data / f"game_characters/{name}.glb"):
            if path.exists():
                project.copy(path)
    walk = record("Walk", in_place=True)
    limbs = (name for name in walk.names if name.startswith(("Left", "Right")))
    walk.without(*limbs).save_glb(project.folder / "ghost.glb", "Flying")
    edited(CASES / "control.glb", project.folder / "squashed.glb", squash)
    databases = {name: mm.bake(project.folder / f"{name}.glb") for name in WATCHED}
    for name, database in databases.items():
        database.save(project.folder / f"{name}.mmdb")
    project.import_assets()
    speeds = {name: paces(database)["walk"] for name, database in databases.items()}
    members = f"const WATCHED := {WATCHED}\nconst SPEEDS := {speeds}"
    return databases, project.run(PLAY % list(WATCHED), members=members)


@pytest.mark.parametrize("playback", [0, 1])
@pytest.mark.parametrize("name", list(WATCHED)[:-1])
def test_its_bones_are_drawn_where_its_walk_has_them(played, name, playback):
    database, rows = played[0][name], played[1][f"{name} {playback}"]
    assert len(rows) == 60
    for row in rows:
        for bone, (place, _, clip, time) in zip(WATCHED[name], row, strict=True):
            assert clip.lower() in ("walk", "flying")
            wanted = database.sample(clip, time).bone_position(bone)
            assert place == pytest.approx(wanted, abs=0.2 * database.skeleton.leg_length)


@pytest.mark.parametrize("playback", [0, 1])
def test_a_bone_is_scaled_as_its_clip_says(played, playback):
    database = played[0]["squashed"]
    for (_, scale, clip, time), _ in played[1][f"squashed {playback}"]:
        phase = time / database.clips[database.find_clip(clip)].duration
        assert scale == pytest.approx(0.5 + abs(phase - 0.5), abs=0.02)
