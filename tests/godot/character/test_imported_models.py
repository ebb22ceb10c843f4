"""Models as Godot's import leaves them: renamed, rescaled, or retargeted by a BoneMap."""

import json

import numpy as np
import pytest

import motion_match as mm
from tests import mannequin as files
from tests.godot.character.acting import Stage, Take
from tools import mannequin

_HUMANOID = ["Hips", "Spine", "Chest", "UpperChest", "Neck", "Head"] + [
    side + part
    for side in ("Left", "Right")
    for part in ["Shoulder", "UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot", "Toes"]
]
_KNIGHT = {"Root": "root", "Hips": "hips", "Spine": "spine", "Chest": "chest", "Head": "head"} | {
    side + part: f"{name}.{side[0].lower()}"
    for side in ("Left", "Right")
    for part, name in {
        "UpperArm": "upperarm",
        "LowerArm": "lowerarm",
        "Hand": "wrist",
        "UpperLeg": "upperleg",
        "LowerLeg": "lowerleg",
        "Foot": "foot",
        "Toes": "toes",
    }.items()
}


def add_bone_map(stage, model, node, bones, fix_silhouette):
    lines = "".join(f'bone_map/{ours} = &"{theirs}"\n' for ours, theirs in bones.items())
    stage.write(
        f"{model}.tres",
        '[gd_resource type="BoneMap" format=3]\n[sub_resource type="SkeletonProfileHumanoid" id="1"]\n'
        f'[resource]\nprofile = SubResource("1")\n{lines}',
    )
    stage.write(
        f"{model}.import",
        f'[remap]\nimporter="scene"\n[params]\n_subresources={{"nodes": {{"PATH:{node}": {{\n'
        f'"retarget/bone_map": Resource("res://{model}.tres"),\n'
        f'"retarget/rest_fixer/fix_silhouette/enable": {json.dumps(fix_silhouette)}}}}}}}\n',
    )


@pytest.fixture(scope="module")
def imported(godot, knight, tmp_path_factory):
    stage = Stage(godot, tmp_path_factory.mktemp("imported") / "project")
    character, *clips = files.mixamo(*files.BASIC)
    mm.bake([character, *clips]).save(stage.folder / "mixamo.mmdb")
    names = {bone: mannequin.mixamo_name(bone).replace(":", "_") for bone in _HUMANOID}
    stage.copy(character, "mixamo.glb")
    for name, fix_silhouette in ("mapped.glb", False), ("straightened.glb", True):
        stage.copy(character, name)
        add_bone_map(stage, name, "Armature/Skeleton3D", names, fix_silhouette)

    for file in knight:
        stage.copy(file)
    stage.copy(knight[0], "mapped_knight.glb")
    add_bone_map(stage, "mapped_knight.glb", "Rig/Skeleton3D", _KNIGHT, True)
    stage.import_assets(timeout=300)
    return stage


@pytest.fixture(scope="module")
def run(imported):
    return imported.play("""
        var humanoid := ["LeftToes", "RightToes", "Hips", "LeftHand", "LeftLowerLeg", "Head"]
        var mixamo := ["LeftToeBase", "RightToeBase", "Hips", "LeftHand", "LeftLeg", "Head"].map(
            func(name): return "mixamorig_" + name
        )
        var knight := ["toes.l", "toes.r", "hips", "wrist.l", "lowerleg.l", "head"]
        spawn("mixamo", "", "res://mixamo.mmdb", {"bones": mixamo})
        spawn("knight", "", "res://knight.mmdb", {"bones": knight})
        for mode in 2:
            for row in [["mixamo", "mixamo", mixamo], ["mapped", "mixamo", humanoid],
                    ["straightened", "mixamo", humanoid], ["Knight", "knight", knight],
                    ["mapped_knight", "knight", humanoid]]:
                var settings := {"playback": mode, "bones": row[2]}
                var key := "%s %s %d" % [row[1], row[0], mode]
                spawn(key, "res://%s.glb" % row[0], "res://%s.mmdb" % row[1], settings)
        await hold(Vector3.ZERO, 1)
        await hold(Vector3(0, 0, 0.71), 3)  # The speed of Walking_A.
        var keys := ["knight Knight 0", "knight mapped_knight 0"]
        report("played", keys.map(func(key): return actors[key].player.current_animation))
        await hold(Vector3(1, 0, 0.5), 3)
    """)


@pytest.mark.parametrize("mode", [0, 1])
@pytest.mark.parametrize(
    "key", ["mixamo mixamo", "mixamo mapped", "mixamo straightened", "knight Knight", "knight mapped_knight"]
)
def test_an_imported_model_shows_the_same_joints_as_the_databases_own_skeleton(run, key, mode):
    take, expected = Take(run[f"{key} {mode}"]), Take(run[key.split()[0]])
    assert take.clips == expected.clips
    assert "Walk" in take.clips[-1]
    assert np.abs(take.bones - expected.bones).max() < 0.005


def test_imported_clips_play_unless_a_bone_map_has_dropped_their_tracks(run):
    assert run["played"] == ["Walking_A", "motion_match/Walking_A"]
