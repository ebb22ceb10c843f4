import json
import struct

import numpy as np
import pytest

import motion_match as mm
from motion_match import assets
from motion_match.baker import pipeline
from motion_match.base.json_writing import write_json
from motion_match.project.prepared_glb import export_glb
from motion_match.project.prepared_profile import export_profile
from tests import mannequin as files
from tests.pycore.assets.gltf_files import played
from tools import mannequin

FEATURE_TOLERANCE = 0.005
"""A foot's velocity, in m/s, shows the 16-bit rounding of the poses."""


def exported(source, path, **options):
    prepared = pipeline.prepare(source)
    root = export_glb(path, prepared.model, prepared.rig, prepared.takes, **options)
    return prepared, root


def gltf_json(path):
    data = path.read_bytes()
    return json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]])


@pytest.mark.parametrize(
    "source",
    [
        lambda: files.glb("Idle", "Walk", in_place=True),
        lambda: files.glb("WalkTurnLeft90", with_mesh=False),
        lambda: files.mixamo("Idle", "Walk"),
    ],
    ids=["in place", "no mesh", "Mixamo"],
)
def test_the_glb_alone_bakes_to_the_same_features(tmp_path, source):
    prepared, _ = exported(source(), tmp_path / "out.glb")
    again = mm.bake(tmp_path / "out.glb")
    np.testing.assert_allclose(again.features, prepared.assemble().features, atol=FEATURE_TOLERANCE)


def test_joints_travel_as_the_generator_planned_on_a_rig_with_no_root(tmp_path):
    _, root = exported(files.mixamo("Idle", "Walk"), tmp_path / "out.glb")
    asset, truth = assets.load(tmp_path / "out.glb"), mannequin.take("Walk")
    found = played(asset, truth.times, [clip.name for clip in asset.clips].index("Walk"))
    toes = found[mannequin.mixamo_name("LeftToes")]
    np.testing.assert_allclose(
        toes - toes[0], truth.positions("LeftToes") - truth.positions("LeftToes")[0], atol=2e-3
    )
    np.testing.assert_allclose(found[root][-1], [0, 0, mannequin.WALK_SPEED * truth.duration], atol=0.01)


def test_in_place_clips_go_nowhere(tmp_path):
    exported(files.glb("Walk", with_mesh=False), tmp_path / "out.glb", in_place=True)
    hips = played(assets.load(tmp_path / "out.glb"), np.linspace(0, 1, 9))["Hips"]
    assert np.abs(hips[:, [0, 2]]).max() < 0.1


def test_its_profile_keeps_everything_that_was_declared(tmp_path):
    walk = {"clip": "Walk", "speed": 1.25, "mirror": True, "cost_bias": 2, "channels": {"mood": 0.5}}
    turn = {
        "clip": "WalkTurnLeft90",
        "start": 0.2,
        "end": 1.6,
        "tags": [{"tag": "armed", "start": 0.5, "end": 1}],
        "no_entry": [[0, 0.4]],
        "channels": {"mood": {"times": [0, 2], "values": [0, 1]}},
    }
    channels = [{"kind": "user", "name": "mood"}, {"kind": "contact"}, {"kind": "heading", "bone": "head"}]
    profile = {
        "model": str(files.glb("Walk", "WalkTurnLeft90")),
        "scale": 1.5,
        "sample_rate": 40,
        "schema": {"extends": "locomotion", "channels": channels},
        "animations": {"contexts": ["armed"], "clips": [walk, turn]},
    }
    write_json(tmp_path / "in.json", profile)
    prepared, root = exported(tmp_path / "in.json", tmp_path / "out.glb")
    write_json(tmp_path / "out.json", export_profile(prepared, "out.glb", root))
    before, after = prepared.assemble(), mm.bake(tmp_path / "out.json")
    np.testing.assert_allclose(after.features, before.features, atol=FEATURE_TOLERANCE)
    assert (after.schema, after.contexts) == (before.schema, before.contexts)
    assert [(c.name, c.loop) for c in after.clips] == [(c.name, c.loop) for c in before.clips]
    assert list(map(after.row_tags, range(len(after)))) == list(map(before.row_tags, range(len(before))))


def test_a_packed_model_keeps_its_meshes_and_images_and_loses_its_packing(data, tmp_path):
    source = data / "gltfpack/Knight_meshopt.glb"
    prepared, _ = exported(source, tmp_path / "out.glb")
    before, after = gltf_json(source), gltf_json(tmp_path / "out.glb")
    assert [clip["name"] for clip in after["animations"]] == [take.name for take in prepared.takes]
    assert after["materials"] == before["materials"]
    assert [len(after[kind]) for kind in ("meshes", "skins", "images")] == [
        len(before[kind]) for kind in ("meshes", "skins", "images")
    ]
    assert "extensionsRequired" not in after
