"""The bake against Godot's own playback, and the formats that are read through Godot."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import motion_match as mm
from motion_match.baker import pipeline
from tests import mannequin
from tests.databases import own_clips
from tests.godot.assets.imported import import_and_play
from tests.pycore.baker.walking import assert_walks

FEET = ("left_foot", "right_foot", "left_toe", "right_toe")


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("MOTION_MATCH_CACHE", str(tmp_path / "cache"))


def assert_feet_agree(path, in_godot):
    """To 5 mm, with the path that the bake took out of a travelling clip put back."""
    prepared = pipeline.prepare(path)
    database, rig = prepared.assemble(), prepared.rig
    assert database.clips
    for clip in (clip for clip in own_clips(database) if clip.path_source != "hips"):  # Those are centred.
        for frame in in_godot[path.name]["clips"][clip.origin.clip.replace(".", "_")]["frames"]:
            pose = database.sample(clip.name, frame["time"])
            feet = np.array([pose.bone_position(role) for role in FEET])
            if clip.path_source == "root":
                offset, yaw = database.travel(clip.name, 0, frame["time"])
                feet = Rotation.from_euler("y", yaw).apply(feet) + offset
            expected = [frame["positions"][rig.names[rig.roles[role]].replace(":", "_")] for role in FEET]
            if {"jump", "fall", "land"} & {tag for row in clip.rows for tag in database.row_tags(row)}:
                feet[:, 1] += expected[0][1] - feet[0, 1]  # The rise is left to the body.
            errors = np.linalg.norm(Rotation.from_euler("y", rig.model_yaw).apply(feet) - expected, axis=1)
            assert errors.max() < 0.005, (clip.name, frame["time"])


def test_the_mannequins_feet_are_where_godot_puts_them(godot, tmp_path):
    files = [mannequin.glb("Idle", "Run", "WalkPivotLeft180"), mannequin.mixamo("Walk", in_place=True)[1]]
    in_godot, _ = import_and_play(godot, tmp_path, files)
    for file in files:
        assert_feet_agree(file, in_godot)


def test_real_characters_feet_are_where_godot_puts_them(godot, data, tmp_path):
    files = [data / "kaykit_adventurers/Knight.glb", data / "khronos/CesiumMan.glb"]
    in_godot, _ = import_and_play(godot, tmp_path, files)
    for file in files:
        assert_feet_agree(file, in_godot)


def test_a_take_as_fbx_walks_and_gives_the_features_of_its_bvh(godot, data):
    fbx, bvh = (mm.bake(data / f"o3de_locomotion_{form}/RunPivotTurn1.{form}") for form in ("fbx", "bvh"))
    errors = np.abs(np.asarray(fbx.features) - np.asarray(bvh.features))
    assert np.percentile(errors, 99) < 0.03
    assert_walks(fbx, 1.2, 0.99)


def test_a_model_with_its_clips_in_other_fbx_files(godot, data):
    prepared = pipeline.prepare(data / "kenney_animated_fbx")
    assert prepared.model.path.name == "characterMedium.fbx"
    assert [(take.name, take.loop) for take in prepared.takes] == [
        ("Idle", True),
        ("Jump", False),
        ("Run", True),
    ]
    assert_walks(prepared.assemble(), 7, 1.2)
