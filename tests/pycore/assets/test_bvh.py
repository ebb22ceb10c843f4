import itertools
import random
import re

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from motion_match import assets
from motion_match.base.errors import MotionMatchError
from tests.pycore.assets.gltf_files import played

LEG = """HIERARCHY
ROOT Hips
{
\tOFFSET 5.0 90.0 0.0
\tCHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
\tJOINT Genou é
\t{
\t\tOFFSET 0.0 -40.0 0.0
\t\tCHANNELS 3 Zrotation Xrotation Yrotation
\t\tEnd Site
\t\t{
\t\t\tOFFSET 0.0 -45.5 0.0
\t\t}
\t}
}
MOTION
Frames: 3
Frame Time: 0.033333
0.0 80.0 0.0 0.0 0.0 0.0 0.0 0.0 0.0
1.5 80.0 0.0 90.0 0.0 0.0 0.0 10.0 0.0
3.0 80.0 0.0 0.0 90.0 0.0 0.0 20.0 0.0
"""
HEAD, ROWS = LEG.split("0.033333\n")
HEAD += "0.033333\n"
KNEES = [[0, 40, 0], [41.5, 80, 0], [3, 80, -40]]


def load(tmp_path, text, name="walk.bvh"):
    (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return assets.load(tmp_path / name)


def with_knee_positions(*heights):
    head = HEAD.replace("CHANNELS 3", "CHANNELS 6 Xposition Yposition Zposition")
    return head + "".join(f"0 80 0 0 0 0 0 {height} 0 0 0 0\n" for height in heights)


SPELLINGS = {
    "plain": LEG,
    "CRLF and a BOM": LEG.replace("\n", "\r\n").encode("utf-8-sig"),
    "CR": LEG.replace("\n", "\r"),
    "UTF-16": LEG.encode("utf-16"),
    "Windows-1252": LEG.encode("cp1252"),
    "decomposed accents": LEG.replace("é", "e\u0301"),
    "braces on the same line": re.sub(r"\s+\{", " {", LEG),
    "one line of joints": re.sub(r"\s+", " ", HEAD) + "\n" + ROWS,
    "lower case": re.sub(r"\b([A-Z]{4,}|[XYZ]\w+|End Site|Frames|Frame Time)\b", lambda m: m[0].lower(), LEG),
    "a title and comments": "My walk\n" + LEG.replace("\n", " # note\n"),
    "blank lines": LEG.replace("\n", " \n\n"),
    "no last line end": LEG.rstrip(),
    "decimal commas": LEG.replace(".", ","),
    "commas between numbers": HEAD + ROWS.replace(" ", ", "),
    "semicolons and decimal commas": HEAD + ROWS.replace(" ", ";").replace(".", ","),
    "tabs": HEAD + ROWS.replace(" ", "\t"),
    "wrapped frames": HEAD + ROWS.replace(" 80.0 ", " 80.0\n"),
    "all frames on a line": HEAD + ROWS.replace("\n", " "),
    "exponents": LEG.replace("80.0", "8.0e+001"),
    "a named end": LEG.replace("End Site", "End Toe"),
    "no space after the colons": LEG.replace(": ", ":"),
    "one frame too many declared": LEG.replace("Frames: 3", "Frames: 4"),
    "too few declared": LEG.replace("Frames: 3", "Frames: 1"),
    "padding at the end": LEG + "\x00\x1a",
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_same_motion(tmp_path, spelling):
    asset = load(tmp_path, SPELLINGS[spelling])
    (clip,) = asset.clips
    assert (clip.name, clip.frame_rate, clip.duration) == ("walk", 30, pytest.approx(2 / 30))
    np.testing.assert_allclose(played(asset, np.arange(3) / 30)["Genou é"], KNEES, atol=1e-4)
    assert bool(asset.notes) == ("declared" in spelling)


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp932", ("センター", "左ひざボーン")),
        ("cp1251", ("Таз", "Левое колено")),
        ("utf-8", ("腰", "左膝")),
        ("cp949", ("골반", "왼쪽 무릎")),
        ("gb18030", ("骨盆", "左大腿")),
    ],
)
def test_names_in_other_scripts(tmp_path, encoding, names):
    text = LEG.replace("Hips", names[0]).replace("Genou é", names[1])
    assert load(tmp_path, text.encode(encoding)).skeleton.names == names


@pytest.mark.parametrize("order", ["".join(order) for order in itertools.permutations("XYZ")])
def test_rotations_apply_in_the_order_of_their_channels(tmp_path, order):
    head = HEAD.replace("Zrotation Xrotation Yrotation", " ".join(f"{axis}rotation" for axis in order))
    asset = load(tmp_path, head + "0 0 0 20 -50 130 0 0 0\n" * 3)
    expected = Rotation.from_euler(order, [20, -50, 130], degrees=True).apply([0, -40, 0])
    np.testing.assert_allclose(played(asset, [0])["Genou é"][0], expected, atol=1e-4)


@pytest.mark.parametrize("heights", [(-40, -41, -42), (0, -1, -2)], ids=["replacing", "adding"])
def test_position_channels_replace_the_offset_or_add_to_it(tmp_path, heights):
    knee = played(load(tmp_path, with_knee_positions(*heights)), np.arange(3) / 30)["Genou é"]
    np.testing.assert_allclose(knee[:, 1], [40, 39, 38])


@pytest.mark.parametrize(
    ("written", "rate"),
    [(".0083333", 120), ("0.017", 60), ("0.0416", 24), ("0.04", 25), ("0.008", 125), ("0.0333667", 29.97)],
)
def test_a_rounded_frame_time_gives_the_exact_rate(tmp_path, written, rate):
    assert load(tmp_path, LEG.replace("0.033333", written)).clips[0].frame_rate == pytest.approx(rate, 1e-5)


def test_scale_channels_joints_with_no_channels_shared_names_and_two_roots(tmp_path):
    text = """HIERARCHY ROOT a { OFFSET 0 0 0 CHANNELS 3 Xscale Yscale Zscale JOINT a { OFFSET 1 1 1 } }
    ROOT b { OFFSET 7 0 0 CHANNELS 0 } MOTION Frames: 1 Frame Time: 0
    2 3 4"""
    positions = played(load(tmp_path, text, "saved as.txt"), [0])
    assert {name: at[0].tolist() for name, at in positions.items()} == {
        "a": [0, 0, 0],
        "a_2": [2, 3, 4],
        "b": [7, 0, 0],
    }


@pytest.mark.parametrize("text", [HEAD.replace("Frames: 3", "Frames: 0"), LEG.partition("MOTION")[0]])
def test_a_file_with_no_frames_gives_its_skeleton(tmp_path, text):
    asset = load(tmp_path, text)
    assert (len(asset.skeleton.names), asset.clips) == (2, ())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (LEG.replace("1.5 80.0", "1.5 nan"), "line 20: 'nan' is not a usable number"),
        (LEG.replace("1.5 80.0", "1.5 -1.#IND"), "line 20: '-1.#IND'"),
        (LEG.replace("1.5 80.0", "1.5"), "line 20: this frame has 8 numbers, and the joints have 9"),
        (LEG.replace("1.5 80.0", "1.5 80 0"), "line 20: this frame has 10 numbers"),
        (LEG[:-12], "line 21: this frame has 7 numbers"),
        (LEG.replace("Frames: 3", "Frames: 300"), 'declares 300 frames and holds 3.*"Frames: 3"'),
        (LEG.replace("Frames: 3", "Frames: 2000000000"), "the limit is 1,000,000"),
        (LEG.replace("0.033333", "0"), "line 18: expected the seconds between frames"),
        (LEG.replace("0.033333", "30"), "line 18: expected the seconds between frames"),
        (LEG.replace("Yposition", "Ypostion"), 'line 5: .*Did you mean "Yposition"'),
        (LEG.replace("-40.0 0.0", "-40.0"), "line 9: expected three numbers"),
        (LEG.replace("\t}\n}", "}"), "found 'MOTION'"),
        ("ROOT a {" + "JOINT a {" * 100_000, "inside one another; the limit is 256"),
        ("ROOT a {" + "JOINT a { }" * 100_000, "joints; the limit is 4,096"),
        ("<html>", "this is not BVH"),
    ],
    ids=lambda value: value[:30],
)
def test_a_fault_names_the_file_and_the_line(tmp_path, text, message):
    with pytest.raises(MotionMatchError, match=f"walk.bvh: .*{message}"):
        load(tmp_path, text)


def test_cut_and_scrambled_files_give_our_error_or_finite_poses(tmp_path):
    data, chance = LEG.encode(), random.Random(1)
    damaged = [data[:length] for length in range(len(data))]
    for _ in range(400):
        at = chance.randrange(len(data))
        damaged.append(
            data[:at] + chance.choice([chance.randbytes(2), b"{", b"}", b"9e9", b""]) + data[at + 2 :]
        )
    refused = 0
    for text in damaged:
        try:
            asset = load(tmp_path, text)
        except MotionMatchError:
            refused += 1
        else:
            assert not asset.clips or np.isfinite(list(played(asset, [0, 1]).values())).all()
    assert refused > len(damaged) / 2


def test_blenders_six_channels_give_the_joint_positions_of_the_gltf_that_they_came_from(data):
    source = assets.load(data / "quaternius_ual/AnimationLibrary_Godot_Standard.gltf")
    times = np.arange(35) / 24
    expected = played(source, times, [clip.name for clip in source.clips].index("Roll_RM"))
    for name, at in played(assets.load(data / "bvh_dialects/blender_zup_roll_6ch_xzy.bvh"), times).items():
        np.testing.assert_allclose(at[:, [0, 2, 1]] * [1, 1, -1], expected[name], atol=2e-3, err_msg=name)


def test_one_take_in_two_units_gives_the_same_joint_positions(data):
    cmu, metres = (assets.load(data / f"bvh_dialects/cmu_131_01_{kind}.bvh") for kind in ("3dsmax", "metres"))
    feet = [played(asset, [1, 4, 8])["LeftToe"] for asset in (cmu, metres)]
    np.testing.assert_allclose(feet[0] * 0.0254 / 0.45, feet[1], atol=1e-3)


def test_in_every_dialect_bones_keep_the_length_of_their_offsets(data):
    for path in [*assets.find_files([data / "bvh_dialects"]), data / "accad_male1/Male1_A1_Stand.bvh"]:
        asset = assets.load(path)
        pose = asset.clips[0].sample(asset.skeleton, np.array([asset.clips[0].duration]))
        lengths, rest = (
            np.linalg.norm(p.translations[..., 2:, :], axis=-1) for p in (pose, asset.skeleton.rest)
        )
        np.testing.assert_allclose(lengths[0], rest, atol=1e-3, err_msg=path.name)
