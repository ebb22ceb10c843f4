"""Scenes, libraries and animations that a real Godot saved, against what it plays from them."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import motion_match as mm
from motion_match import assets
from motion_match.assets import quaternions
from motion_match.assets.gltf.document import Document
from motion_match.assets.gltf.model_copy import ModelCopy
from motion_match.assets.resources.humanoid import humanoid
from motion_match.assets.resources.libraries import on_a_skeleton
from motion_match.baker import pipeline
from motion_match.baker.inputs.clip_names import take_name
from motion_match.base.errors import MotionMatchError
from motion_match.project.staleness import stale_sources
from tests import mannequin
from tests.godot.assets.imported import assert_plays_alike
from tests.godot.harness import Project
from tests.pycore.assets.gltf_files import played
from tools import mannequin as truth

TRAP = '@tool\nextends {}\nstatic func _static_init() -> void:\n\tFileAccess.open("{}", FileAccess.WRITE)\n'
KEEP_SCENE = "func _post_import(scene: Node) -> Object:\n\treturn scene\n"
BONES = {"Hips": "Hips", "Spine": "Spine", "Chest": "Spine1", "Neck": "Neck", "Head": "Head"} | {
    side + ours: side + theirs
    for side in ("Left", "Right")
    for ours, theirs in zip(
        ["Shoulder", "UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot", "Toes"],
        ["Shoulder", "Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot", "ToeBase"],
        strict=True,
    )
}


@pytest.fixture(scope="module")
def saved(godot, tmp_path_factory):
    """A project in which every kind of file has a script that leaves the file `ran` when it is loaded."""
    folder = tmp_path_factory.mktemp("resources") / "project"
    project = Project(godot, folder, '[autoload]\nTrap="*res://autoload.gd"\n', installed=False)
    project.write("autoload.gd", TRAP.format("Node", folder / "ran"))
    project.write("import.gd", TRAP.format("EditorScenePostImport", folder / "ran") + KEEP_SCENE)
    project.write("map.gd", TRAP.format("BoneMap", folder / "ran"))
    lines = "\n".join(f'bone_map/{ours} = &"mixamorig_{theirs}"' for ours, theirs in BONES.items())
    project.write(
        "map.tres",
        '[gd_resource type="BoneMap" format=3]\n[ext_resource type="Script" path="res://map.gd" id="1"]\n'
        '[sub_resource type="SkeletonProfileHumanoid" id="2"]\n'
        f'[resource]\nprofile = SubResource("2")\n{lines}\nscript = ExtResource("1")\n',
    )
    project.write("Character.glb", mixamo_with_clips(tmp_path_factory.mktemp("model")).read_bytes())
    project.write(
        "Character.glb.import",
        """
        [remap]
        importer="scene"
        [params]
        import_script/path="res://import.gd"
        _subresources={"nodes": {"PATH:Armature/Skeleton3D": {"retarget/bone_map": Resource("res://map.tres")}},
        "animations": {"Walk": {"settings/loop_mode": 1}}}
        """,
    )
    project.import_assets()
    project.launch("-s", project.copy(Path(__file__).with_name("save_resources.gd")).name)
    (folder / "ran").unlink()
    shutil.rmtree(folder / ".godot")
    return folder


@pytest.fixture(autouse=True)
def own_cache(saved, monkeypatch):
    """Shared, so that the model is imported once."""
    monkeypatch.setenv("MOTION_MATCH_CACHE", str(saved.parent / "cache"))
    yield
    assert not (saved / "ran").exists()


def mixamo_with_clips(folder):
    model, *files = mannequin.mixamo(*mannequin.BASIC)
    copy = ModelCopy(Document(model))
    for asset in assets.load_all(files):
        nodes = [copy.nodes[copy.skeleton.names.index(name)] for name in asset.skeleton.names]
        longest = max(asset.clips, key=lambda clip: clip.duration)
        copy.builder.add_clip(replace(longest, name=asset.path.stem), nodes)
    copy.builder.save(folder / "model.glb")
    return folder / "model.glb"


def in_godot(saved, name):
    return json.loads((saved / "played.json").read_text())[name]


def speeds(source):
    takes = pipeline.prepare(source).records
    return {r.take.name: np.linalg.norm(r.take.path[-1] - r.take.path[0]) / r.take.duration for r in takes}


@pytest.mark.parametrize("name", ["keyed.tscn", "keyed.scn", "plain.scn"])
def test_curves_easings_loops_and_compression_play_as_in_godot(saved, name):
    asset = assets.load(saved / name)
    assert_plays_alike(asset, in_godot(saved, "keyed.tscn"), 2e-3)
    assert {c.name for c in asset.clips if c.marked_as_loop} == {
        "eased",
        *(f"shape{n}_true" for n in range(3)),
    }


@pytest.mark.parametrize("name", ["player.tscn", "player.scn", "level.tscn", "level.scn"])
def test_a_scene_has_its_models_import_settings_and_its_libraries(saved, name):
    asset = assets.load(saved / name)
    assert_plays_alike(asset, in_godot(saved, "player.tscn"), 2e-4)
    assert "LeftUpperLeg" in asset.skeleton.names and asset.has_mesh
    assert [take_name(asset, clip) for clip in asset.clips if clip.marked_as_loop] == ["Walk", "more_Walk"]
    assert asset.notes == ("Character.glb was read without its import script.",)


@pytest.mark.parametrize("name", ["moves.tres", "moves.res", "pack/Walk.tres", "pack/Walk.res"])
def test_a_library_plays_on_the_skeleton_that_it_was_made_for(saved, name):
    model, library = assets.load_all([saved / "player.tscn", saved / name])
    library = on_a_skeleton(library, [model])
    frames = in_godot(saved, "player.tscn")["clips"]["Walk"]["frames"]
    found = played(library, [frame["time"] for frame in frames], len(library.clips) - 1)
    np.testing.assert_allclose(found["LeftToes"], [f["positions"]["LeftToes"] for f in frames], atol=2e-4)


@pytest.mark.parametrize("names", [["moves.res"], ["pack"], ["Character.glb", "pack/Walk.tres"]])
def test_a_retargeted_library_bakes_alone_or_on_a_model_with_other_bones(saved, names):
    walk = truth.take("Walk")
    wanted = np.linalg.norm(walk.path[-1] - walk.path[0]) / (len(walk.path) - 1) * 60
    found = speeds([saved / name for name in names])
    assert found["Walk"] == pytest.approx(wanted, rel=0.1) and found["Idle"] < 0.01
    assert found.keys() <= {*mannequin.BASIC}


def test_the_humanoids_bones_have_the_parents_and_axes_of_godots_profile(godot, tmp_path):
    run = Project(godot, tmp_path / "project", installed=False).run("""
        var profile := SkeletonProfileHumanoid.new()
        for bone in profile.bone_size:
            var turn := profile.get_reference_pose(bone).basis.get_rotation_quaternion()
            report(profile.get_bone_name(bone), [profile.get_bone_parent(bone), turn])
    """)
    skeleton = humanoid()
    assert sorted(skeleton.names) == sorted(run.reports)
    for name, parent, turn in zip(skeleton.names, skeleton.parents, skeleton.rest.rotations, strict=True):
        assert run[name][0] == (skeleton.names[parent] if parent >= 0 else "")
        assert quaternions.angle_between(turn, np.array(run[name][1])) < 0.01, name


def test_a_folder_gives_only_the_files_that_hold_motion(saved):
    found = [path.relative_to(saved).as_posix() for path in assets.find_files([saved])]
    assert found == ["Character.glb", "keyed.scn", "keyed.tscn", "moves.res", "moves.tres"] + [
        f"pack/{clip}.{form}" for clip in ("Idle", "Walk") for form in ("res", "tres")
    ] + ["plain.scn"]


def test_a_moved_pack_is_read_and_any_file_that_a_scene_needs_makes_it_stale(saved, tmp_path):
    folder = Path(shutil.copytree(saved, tmp_path / "pack", ignore=shutil.ignore_patterns("project.godot")))
    scene = folder / "player.tscn"
    sources = mm.bake(scene).sources
    assert not stale_sources(sources, scene)
    for name, old, new in [("moves.tres", "loop_mode = 1", "loop_mode = 0"), ("map.tres", "_Neck", "")]:
        text = (folder / name).read_text()
        (folder / name).write_text(text.replace(old, new))
        assert stale_sources(sources, scene) == {"player.tscn": "changed"}
        assert folder / name in assets.parts_of(scene)
        (folder / name).write_text(text, newline="\r\n")
        assert not stale_sources(sources, scene)
    (folder / "moves.tres").unlink()
    with pytest.raises(MotionMatchError, match=r"player\.tscn needs res://moves\.tres, which is missing"):
        assets.load(scene)
    assert not (folder / "ran").exists()


def test_a_library_with_no_skeleton_says_what_to_add(saved, tmp_path):
    (tmp_path / "a.tres").write_text((saved / "moves.tres").read_text().replace(":Left", ":Port"))
    with pytest.raises(
        MotionMatchError, match=r"a\.tres: it holds animations with no skeleton.*Name the model"
    ):
        mm.bake(tmp_path / "a.tres")
    guesses = pipeline.prepare([tmp_path / "a.tres", mannequin.glb("Idle")]).guesses
    assert any(guess.subject == "a.tres" and "It was left out" in guess.text for guess in guesses)


@settings(max_examples=150)
@given(name=st.sampled_from(["keyed.tscn", "keyed.scn", "plain.scn"]), data=st.data())
def test_a_damaged_file_is_read_or_refused(saved, name, data):
    contents = bytearray((saved / name).read_bytes())
    at, change = data.draw(st.integers(0, len(contents) - 1)), data.draw(st.binary(max_size=2))
    contents[at : at + data.draw(st.sampled_from([len(change), 9, 10**6]))] = change
    (path := saved.parent / f"damaged{Path(name).suffix}").write_bytes(contents)
    try:
        assert np.isfinite(assets.load(path).skeleton.rest.translations).all()
    except MotionMatchError as error:
        assert path.name in str(error)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[gd_scene format=2]\n[node name="a" type="Spatial"]', "saved by Godot 3"),
        ('[gd_scene format=3]\n[node name="a" type="Node3D"]', "no character in it"),
        ('[gd_scene format=3]\n[node name="a"]\n<<<<<<< HEAD\na = 1\n', "line 3: it holds a merge conflict"),
        ('[gd_resource type="Curve" format=3]\n[resource]', "this is a Curve"),
        ('[gd_resource type="Animation" format=3]\n[resource]', "none of its tracks moves a bone"),
        (
            '[gd_scene format=3]\n[ext_resource type="PackedScene" path="res://a.tscn" id="1"]\n'
            '[node name="a" instance=ExtResource("1")]',
            "holds or inherits itself",
        ),
    ],
)
def test_what_cannot_be_read_says_why(tmp_path, text, message):
    (tmp_path / "a.tscn").write_text(text)
    with pytest.raises(MotionMatchError, match=f"a.tscn: .*{message}"):
        assets.load(tmp_path / "a.tscn")
