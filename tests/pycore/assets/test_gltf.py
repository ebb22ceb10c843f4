import copy
import json
import random

import meshoptimizer
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.interpolate import CubicHermiteSpline
from scipy.spatial.transform import Rotation

from motion_match import assets
from motion_match.assets import quaternions
from motion_match.assets.gltf.accessors import Accessors
from motion_match.assets.gltf.document import Document
from motion_match.base.errors import MotionMatchError
from tests.pycore.assets.gltf_files import Gltf, leg, played, swinging_leg, world_positions

SLIDE = ([0, 1], [[0, 0, 0], [2, 4, 6]])


@pytest.fixture
def load(tmp_path):
    return lambda gltf, name="a.glb": assets.load(gltf.save(tmp_path / name))


def joints(asset):
    return np.array(asset.skeleton.names)[asset.skeleton.joints].tolist()


@pytest.mark.parametrize("name", ["a.glb", "a.gltf"])
def test_a_turned_and_scaled_armature_is_kept_above_the_joints(load, name):
    asset = load(swinging_leg(), name)
    assert joints(asset) == ["rig:Hip", "rig:Knee", "rig:Foot"]
    angle = np.radians(20)
    knee = [0, 1 - 0.5 * np.cos(angle), -0.5 * np.sin(angle)]
    np.testing.assert_allclose(played(asset, [0.25])["rig:Knee"][0], knee, atol=1e-6)


def test_step_holds_and_every_track_holds_its_ends(load):
    keys = [0.5, 1.0], [[1, 0, 0], [3, 0, 0]]
    gltf = Gltf([{"name": "a"}, {"name": "b"}]).clip(
        "x", (0, "translation", *keys, "STEP"), (1, "translation", *keys)
    )
    positions = played(load(gltf), [0, 0.75, 1, 9])
    assert positions["a"][:, 0].tolist() == [1, 1, 3, 3]
    assert positions["b"][:, 0].tolist() == [1, 2, 3, 3]


def test_cubic_splines_are_hermite_curves(load):
    times, keys = [0, 0.5, 2], np.random.default_rng(0).normal(size=(3, 3, 3))
    keys[:, 0] = keys[:, 2]
    asset = load(
        Gltf([{"name": "a"}]).clip("x", (0, "translation", times, keys.reshape(9, 3), "CUBICSPLINE"))
    )
    at = np.linspace(0, 2, 9)
    np.testing.assert_allclose(
        played(asset, at)["a"], CubicHermiteSpline(times, keys[:, 1], keys[:, 2])(at), atol=1e-5
    )


@pytest.mark.parametrize("dtype", ["i1", "u1", "i2", "u2"])
def test_normalised_rotations(load, dtype):
    gltf, top = leg(), np.iinfo(dtype).max
    keys = gltf.accessor([[0, round(0.6 * top), 0, round(0.8 * top)]], dtype, normalized=True)
    (track,) = load(gltf.clip("x", (1, "rotation", [0], keys))).clips[0].tracks
    np.testing.assert_allclose(track.values, [[0, 0.6, 0, 0.8]], atol=1 / top)


@pytest.mark.parametrize("base", [None, [[1, 1, 1]] * 3])
def test_sparse_keys_override_their_base_or_zeros(load, base):
    gltf = leg()
    indices = {"bufferView": gltf.view(bytes([2])), "componentType": 5121}
    sparse = {
        "count": 1,
        "indices": indices,
        "values": {"bufferView": gltf.view(np.float32([7, 8, 9]).tobytes())},
    }
    keys = gltf.accessor(base or [[5, 5, 5]] * 3, sparse=sparse)
    if not base:
        del gltf.json["accessors"][keys]["bufferView"]
    (track,) = load(gltf.clip("x", (1, "translation", [0, 1, 2], keys))).clips[0].tracks
    assert track.values.tolist() == [*(base or [[0, 0, 0]] * 3)[:2], [7, 8, 9]]


def test_interleaved_quantised_keys(load):
    gltf = leg()
    view = gltf.view(np.int16([[9, 1, 2, 3], [9, -4, 5, 6]]).tobytes(), byteStride=8)
    keys = gltf.accessor([[0] * 3] * 2, "i2", bufferView=view, byteOffset=2)
    (track,) = load(gltf.clip("x", (1, "translation", [0, 1], keys))).clips[0].tracks
    assert track.values.tolist() == [[1, 2, 3], [-4, 5, 6]]


@pytest.mark.parametrize("scale", [[2, 2, 2], [1, 2, 3], [-1, 1, 1]])
def test_a_matrix_node_places_its_children_as_the_matrix_does(load, scale):
    matrix = np.eye(4)
    matrix[:3] = np.column_stack([Rotation.from_rotvec([1, 2, 2]).as_matrix() * scale, [4, 5, 6]])
    skeleton = load(
        Gltf([{"matrix": matrix.T.ravel().tolist(), "children": [1]}, {"translation": [1, 2, 3]}])
    ).skeleton
    np.testing.assert_allclose(world_positions(skeleton, skeleton.rest)[1], (matrix @ [1, 2, 3, 1])[:3])


@given(st.tuples(*[st.floats(-4, 4)] * 3))
def test_a_matrix_gives_back_its_rotation(vector):
    rotation = Rotation.from_rotvec(vector)
    assert abs(quaternions.from_matrix(rotation.as_matrix()) @ rotation.as_quat()) == pytest.approx(1)


def test_skins_that_share_a_rig_are_one_skeleton_with_the_bones_between(load):
    assert joints(load(Gltf(leg().json["nodes"], [1, 3], [3]))) == ["rig:Hip", "rig:Knee", "rig:Foot"]
    assert joints(load(Gltf(leg().json["nodes"], [2, 3], [1]))) == ["rig:Hip", "rig:Knee", "rig:Foot"]


def test_of_two_skeletons_the_animated_one_is_read(load):
    nodes = [*leg().json["nodes"], {"name": "Other", "children": [5]}, {"name": "Pet"}]
    asset = load(Gltf(nodes, [1, 2, 3], [5]).clip("x", (5, "translation", *SLIDE)))
    assert joints(asset) == ["Pet"]
    assert "2 skeletons" in asset.notes[0]


def test_with_no_skin_the_bones_are_what_moves_and_hangs_from_it(load):
    assert joints(load(swinging_leg(skinned=False))) == ["rig:Hip", "rig:Knee", "rig:Foot"]


def test_morph_channels_count_only_toward_the_length_and_pointers_move_nodes(load):
    gltf = leg().clip("x", (3, "weights", [0, 3], [0, 1]), (1, "pointer", *SLIDE))
    pointer = {"KHR_animation_pointer": {"pointer": "/nodes/2/translation"}}
    gltf.json["animations"][0]["channels"][1]["target"] = {"path": "pointer", "extensions": pointer}
    (clip,) = load(gltf).clips
    assert (clip.duration, [(track.bone, track.target) for track in clip.tracks]) == (
        3,
        [(2, "translations")],
    )


@pytest.mark.parametrize(
    "uri", ["data/caf%C3%A9%20keys.bin", "data/café keys.bin", "data\\cafe\u0301 keys.bin"]
)
def test_an_external_buffer_is_found_and_hashed(tmp_path, uri):
    gltf, buffer = swinging_leg(), tmp_path / "data/café keys.bin"
    buffer.parent.mkdir()
    buffer.write_bytes(gltf.data)
    path = gltf.save(tmp_path / "a.gltf", uri)
    before = assets.load(path).sha256
    assert assets.source_hash(path) == before
    buffer.write_bytes(gltf.data + b"more")
    assert assets.source_hash(path) != before


@pytest.mark.parametrize(
    "uri", ["https://host.invalid/a.bin", "file:///a.bin", "/a.bin", "%2Fa.bin", "\\\\host.invalid\\a"]
)
def test_a_url_or_an_absolute_path_is_never_opened(tmp_path, uri):
    with pytest.raises(MotionMatchError, match="never opened"):
        assets.load(swinging_leg().save(tmp_path / "a.gltf", uri))


def test_a_missing_buffer_is_named(tmp_path):
    with pytest.raises(MotionMatchError, match=r"a\.gltf needs .*keys\.bin: no such file"):
        assets.load(swinging_leg().save(tmp_path / "a.gltf", "keys.bin"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_gltf_saved_by_a_text_editor(tmp_path, encoding):
    path = swinging_leg().save(tmp_path / "a.gltf")
    path.write_bytes(path.read_text().replace("Swing", "Été").replace(", ", ",\r\n").encode(encoding))
    assert assets.load(path).clips[0].name == "Été"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda g: g["nodes"][3].update(children=[0]), "its own ancestor"),
        (lambda g: g["nodes"][0].update(children=[1, 2]), "two parents"),
        (
            lambda g: g["nodes"][1].update(translation=[0, float("nan"), 0]),
            r"nodes\[1\]: translation should be",
        ),
        (lambda g: g["skins"][0].update(joints=[-1]), r"skins\[0\]: it refers to nodes\[-1\]"),
        (lambda g: g["accessors"][0].update(count=99), r"accessors\[0\]: it runs past"),
        (lambda g: g["accessors"][1].update(count=10**12), "keys in one track; the limit"),
        (lambda g: g["accessors"][0].update(count=2), r'"Swing"\): accessors\[0\] does not hold a rotation'),
        (lambda g: g["asset"].update(version="1.0"), "only glTF 2"),
        (lambda g: g.update(nodes=[{"children": [i + 1]} for i in range(999)] + [{}]), "the limit is 256"),
        (lambda g: g.update(nodes=[{}] * 5000, skins=[{"joints": list(range(5000))}]), "the limit is 4,096"),
    ],
)
def test_a_fault_names_the_file_and_the_place(load, change, message):
    gltf = swinging_leg()
    change(gltf.json)
    with pytest.raises(MotionMatchError, match=f"a.glb: .*{message}"):
        load(gltf)


@pytest.mark.parametrize(
    ("times", "value", "message"),
    [([1, 0], 0, "do not rise"), ([0, 1], np.nan, "NaN"), ([0, 1e9], 0, "seconds in the clip")],
)
def test_keys_that_cannot_be_played_are_refused(load, times, value, message):
    with pytest.raises(MotionMatchError, match=message):
        load(leg().clip("x", (1, "translation", times, [[value] * 3] * 2)))


def test_a_small_file_that_stands_for_a_vast_one_is_refused(load):
    gltf = leg()
    zeros = gltf.add("accessors", {"componentType": 5126, "count": 1_000_000, "type": "VEC3"})
    with pytest.raises(MotionMatchError, match="numbers to decode"):
        load(gltf.clip("x", *[(1, "translation", [0], zeros)] * 40))
    gltf = Gltf([{} for _ in range(100)], list(range(100)))
    with pytest.raises(MotionMatchError, match="bones times seconds"):
        load(gltf.clip("x", (1, "translation", [0, 14_000], SLIDE[1])))


def test_a_glb_cut_at_any_length_is_refused(tmp_path):
    path = swinging_leg().save(tmp_path / "a.glb")
    data = path.read_bytes()
    for length in range(len(data)):
        path.write_bytes(data[:length])
        with pytest.raises(MotionMatchError, match=r"a\.glb"):
            assets.load(path)


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


def test_any_field_made_wrong_gives_our_error_or_finite_poses(tmp_path):
    path, chance = swinging_leg().save(tmp_path / "a.gltf"), random.Random(2)
    whole = json.loads(path.read_text())
    for _ in range(1200):
        document = copy.deepcopy(whole)
        holder, key = chance.choice(list(places(document)))
        holder[key] = chance.choice([None, -1, 0, 1, 2**70, 10**400, 0.5, "x", [], {}, [[]], True])
        if chance.random() < 0.15:
            del holder[key]
        path.write_text(json.dumps(document))
        try:
            asset = assets.load(path)
        except MotionMatchError as error:
            assert "a.gltf" in str(error)
        else:
            assert not asset.clips or np.isfinite(list(played(asset, [0, 0.3]).values())).all()


@pytest.mark.parametrize("packing", ["quantized", "meshopt"])
def test_gltfpacks_knight_moves_as_the_original(data, packing):
    original = assets.load(data / "kaykit_adventurers/Knight.glb")
    packed = assets.load(data / f"gltfpack/Knight_{packing}.glb")
    assert [clip.name for clip in packed.clips] == [clip.name for clip in original.clips]
    assert "Godot 4.6 cannot import" in packed.notes[0]
    for index, clip in enumerate(original.clips):
        expected, found = (played(asset, [0.1, 0.4], index) for asset in (original, packed))
        for bone in ("toes.l", "hand.r"):
            np.testing.assert_allclose(found[bone], expected[bone], atol=0.005, err_msg=clip.name)


@pytest.mark.parametrize(("dtype", "bits"), [("u1", 8), ("u1", 6), ("u2", 16), ("u2", 10)])
def test_meshopts_color_filter_gives_the_colours_back(tmp_path, dtype, bits):
    colors = np.array([[1, 0, 0, 1], [0, 1, 0, 0], [0, 0, 1, 0.5], [1, 1, 1, 1], [0.2, 0.7, 0.4, 0.3]])
    red, green, blue, alpha = np.rint(colors * (2**bits - 1)).astype(int).T
    co = np.trunc((red - blue) / 2).astype(int)
    cg = np.trunc((green - blue - co) / 2).astype(int)
    stored = np.stack([blue + co + cg, co, cg, alpha >> 1 | 1 << bits - 1], axis=1).astype(dtype)
    stride, gltf = stored[0].nbytes, leg()
    packed = bytes(meshoptimizer.encode_vertex_buffer(stored, 5, stride))
    fields = {"buffer": 0, "byteLength": len(packed), "byteStride": stride, "count": 5}
    extension = {"KHR_meshopt_compression": fields | {"mode": "ATTRIBUTES", "filter": "COLOR"}}
    gltf.view(packed)
    index = gltf.accessor(np.zeros_like(stored), dtype, normalized=True)
    gltf.json["bufferViews"][-1]["extensions"] = extension
    found = Accessors(Document(gltf.save(tmp_path / "a.glb"))).floats(index)
    np.testing.assert_allclose(found, colors, atol=2.5 / (2**bits - 1))


def test_damaged_meshopt_data_is_refused(data, tmp_path):
    whole = (data / "gltfpack/Knight_meshopt.glb").read_bytes()
    start = 28 + int.from_bytes(whole[12:16], "little")
    (tmp_path / "a.glb").write_bytes(whole[:start] + random.Random(3).randbytes(len(whole) - start))
    with pytest.raises(MotionMatchError, match="meshopt data is damaged"):
        assets.load(tmp_path / "a.glb")
