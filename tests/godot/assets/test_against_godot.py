import io
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from motion_match import assets
from motion_match.assets.loading import load_document
from motion_match.baker import pipeline
from motion_match.base.errors import MotionMatchError
from motion_match.project.prepared_glb import export_glb
from tests import mannequin, sprite_sheets
from tests.godot.assets.imported import assert_plays_alike, import_and_play
from tests.pycore.assets.gltf_files import Gltf, leg, played, swinging_leg

SAMPLES = [
    "kaykit_adventurers/Knight.glb",
    "khronos/CesiumMan.glb",
    "khronos/Fox.glb",
    "khronos/RiggedSimple.gltf",
    "kenney_animated_fbx/characterMedium.fbx",
    "kenney_animated_fbx/run.fbx",
]


def prepare(source, path):
    prepared = pipeline.prepare(source)
    export_glb(path, prepared.model, prepared.rig, prepared.takes)
    return path


def test_names_joints_and_poses_are_those_of_godots_import(godot, tmp_path):
    nodes = [
        {"name": "Rig", "children": [1, 5]},
        {"children": [2, 3], "translation": [0, 1, 0]},
        {"name": "twin", "translation": [1, 0, 0], "children": [4]},
        {"name": "twin", "translation": [-1, 0, 0]},
        {"name": "socket", "translation": [0, 0, 1]},
        {"translation": [0, 0, 2]},
    ]
    odd = Gltf(nodes, [2, 3, 5])
    for number, name in enumerate([None, None, "walk", "walk"]):
        odd.clip(name, (2, "translation", [0, 1], [[0, 0, 0], [number, 1, 1]]))
    spline = np.random.default_rng(0).normal(size=(6, 3))
    curves = leg().clip(
        "curves",
        (1, "scale", [0, 0.4, 1], [[1, 1, 1], [2, 2, 2], [3, 3, 3]], "STEP"),
        (2, "translation", [0, 1], spline * 30, "CUBICSPLINE"),
    )
    files = [odd.save(tmp_path / "odd.glb"), swinging_leg().save(tmp_path / "leg.gltf")]
    files.append(curves.save(tmp_path / "curves.glb"))
    files.append(prepare(mannequin.mixamo("Idle", "Walk"), tmp_path / "prepared.glb"))
    in_godot, log = import_and_play(godot, tmp_path, files)
    assert "ERROR" not in log
    assert in_godot["prepared.glb"]["skinned_vertices"] > 0
    for asset in assets.load_all(files):
        assert asset.skeleton.joints.sum() == len(in_godot[asset.path.name]["rest"])
        assert_plays_alike(asset, in_godot[asset.path.name])


def test_real_files_play_as_they_do_in_godot(godot, data, tmp_path):
    files = [data / name for name in SAMPLES]
    files.append(prepare(data / "gltfpack/Knight_meshopt.glb", tmp_path / "unpacked.glb"))
    files.append(prepare(files[4:6], tmp_path / "from_fbx.glb"))
    in_godot, _ = import_and_play(godot, tmp_path, files)
    vertices = {name: scene["skinned_vertices"] for name, scene in in_godot.items()}
    assert vertices["unpacked.glb"] == vertices["Knight.glb"]
    assert vertices["from_fbx.glb"] == vertices["characterMedium.fbx"]
    for asset in assets.load_all(files):
        assert asset.skeleton.joints.sum() == len(in_godot[asset.path.name]["rest"])
        assert_plays_alike(asset, in_godot[asset.path.name])


@pytest.mark.usefixtures("godot")
def test_an_fbx_take_keeps_every_frame_of_its_bvh_twin(data):
    fbx, bvh = assets.load_all(
        data / f"o3de_locomotion_{kind}/RunPivotTurn1.{kind}" for kind in ("fbx", "bvh")
    )
    assert (fbx.clips[0].frame_rate, fbx.in_metres, bvh.in_metres) == (60, True, False)
    times = np.arange(1, 2152, 7) / 60
    found = played(fbx, times)
    for joint, centimetres in played(bvh, times).items():
        np.testing.assert_allclose(found[joint], centimetres / 100, atol=1e-3, err_msg=joint)


@pytest.mark.usefixtures("godot")
def test_a_converted_file_is_kept_by_its_content(data, tmp_path, monkeypatch):
    path = Path(shutil.copy(data / "kenney_animated_fbx/run.fbx", tmp_path / 'l\'été [1] "$x".FBX'))
    first = assets.load(path)
    assert (first.path, first.sha256) == (path, assets.source_hash(path))
    with monkeypatch.context() as patch:
        patch.setenv("GODOT", "absent")
        assert assets.load(data / "kenney_animated_fbx/run.fbx").clips[1].name == "Root|Run"
    (entry,) = (tmp_path / "cache/converted").iterdir()
    entry.write_bytes(entry.read_bytes()[:999])
    assert assets.load(path).clips[1].name == "Root|Run"
    shutil.copyfile(data / "kenney_animated_fbx/jump.fbx", path)
    assert assets.load(path).clips[1].name == "Root|Jump"


@pytest.mark.usefixtures("godot")
def test_a_damaged_fbx_is_named_among_good_ones(data, tmp_path):
    good = data / "kenney_animated_fbx/run.fbx"
    (tmp_path / "cut.fbx").write_bytes(good.read_bytes()[:50_000])
    with pytest.raises(MotionMatchError, match=r"cut\.fbx: Godot could not read it"):
        list(assets.load_all([good, tmp_path / "cut.fbx"]))


@pytest.mark.usefixtures("godot")
def test_collada_is_read_through_the_editor():
    asset = assets.load(Path(__file__).with_name("slide.dae"))
    np.testing.assert_allclose(played(asset, [0.5])["Knee"], [[0, 0.5, 1]], atol=1e-4)


@pytest.mark.usefixtures("godot")
def test_a_collada_model_keeps_its_textures(tmp_path):
    (tmp_path / "my maps").mkdir()
    sprite_sheets.drawing(0).save(tmp_path / "my maps/skin.png")
    document = load_document(Path(shutil.copy(Path(__file__).with_name("painted.dae"), tmp_path)))
    view = document.item("bufferViews", document.item("images", 0)["bufferView"])
    with Image.open(io.BytesIO(document.buffer(0)[view["byteOffset"] :][: view["byteLength"]])) as image:
        assert image.getpixel((5, 9)) == sprite_sheets.drawing(0).getpixel((5, 9))
