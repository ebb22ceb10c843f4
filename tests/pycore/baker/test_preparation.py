"""What an animation set can declare about a clip."""

import numpy as np
import pytest

from motion_match.baker import pipeline
from motion_match.base.errors import MotionMatchError
from tests import mannequin as files
from tests.databases import own_features
from tests.pycore.baker.rigs import guesses, in_character, in_world, mocap, prepare_clips, record, tagged
from tools import mannequin

TURN = "WalkTurnLeft90"


def test_a_trimmed_clip_keeps_the_times_of_its_source(tmp_path):
    entry = {
        "clip": TURN,
        "start": 0.5,
        "end": 2,
        "speed": 2,
        "tags": ["armed", {"tag": "corner", "start": 1, "end": 1.5}],
        "no_entry": [[1.5, 2]],
        "cost_bias": 0.25,
        "contacts": {"left": [[0.5, 1]]},
    }
    prepared = prepare_clips(tmp_path, files.glb(TURN), entry, animations={"contexts": ["armed"]})
    (take,), truth = prepared.takes, mannequin.take(TURN)
    assert (take.duration, len(take.yaws)) == (0.75, 46)
    assert (take.origin.start, take.origin.speed, take.origin.as_authored) == (0.5, 2, False)
    toes = truth.positions("LeftToes")[30:121:2] - truth.path[30]
    np.testing.assert_allclose(in_world(prepared, take, "left_toe"), toes, atol=1e-3)
    assert tagged(take, "armed").all()
    assert np.flatnonzero(tagged(take, "corner")).tolist() == list(range(15, 31))
    assert np.flatnonzero(take.contacts[:, 0]).tolist() == list(range(16))
    assert take.contacts[:, 1].any()
    assert (take.no_entry, take.cost_bias) == (((0.5, 0.75),), 0.25)
    assert "armed" in prepared.contexts


def test_a_declared_gait_replaces_the_guess_and_guessing_can_be_turned_off(tmp_path):
    entries = {"clip": "Walk", "tags": "run"}, {"clip": "Walk", "guess_tags": False}
    takes = prepare_clips(tmp_path, files.glb("Walk"), *entries).takes
    assert [(take.name, [span.tag for span in take.tags]) for take in takes] == [
        ("Walk", ["run"]),
        ("Walk_2", []),
    ]


def test_scale_and_sample_rate(tmp_path):
    prepared = prepare_clips(tmp_path, files.glb("Walk"), "Walk", scale=2, sample_rate=15)
    (take,), truth = prepared.takes, mannequin.take("Walk")
    assert len(take.yaws) == round(15 * truth.duration) + 1
    np.testing.assert_allclose(
        in_world(prepared, take, "head")[-1], 2 * truth.positions("Head")[-1], atol=1e-3
    )


@pytest.mark.parametrize("held", [1, 3])
def test_a_t_pose_at_the_start_is_dropped_and_said_so(held, tmp_path):
    walk = mocap(TURN)
    count = len(walk.positions) - 1
    prepared = pipeline.prepare(walk.frames([-1] * held + list(range(count))).save_bvh(tmp_path / "walk.bvh"))
    assert "T-pose" in guesses(prepared, "start")[0].text
    assert len(prepared.takes[0].yaws) == count
    assert not guesses(pipeline.prepare(walk.save_bvh(tmp_path / "walk.bvh")), "start")


@pytest.mark.parametrize("in_place", [True, False])
def test_a_loop_that_lacks_its_last_key_gets_it(in_place, tmp_path):
    walk, truth = record("Walk", in_place), mannequin.take("Walk")
    (take,) = pipeline.prepare(
        walk.frames(range(len(truth.times) - 1)).save_glb(tmp_path / "a.glb", "A")
    ).takes
    assert take.loop
    assert take.duration == pytest.approx(truth.duration, abs=1e-5)
    np.testing.assert_allclose(np.diff(take.path[:, 2]) * 60, 1.4, atol=0.05)


def test_closing_a_loop_spreads_its_gap_and_composes_its_cycles(tmp_path):
    truth = mannequin.take("WalkArcLeft")
    entry = {"clip": "WalkArcLeft", "end": truth.duration - 2 / 60, "loop": True}
    prepared = prepare_clips(tmp_path, files.glb("WalkArcLeft"), entry)
    (take,) = prepared.takes
    toe = in_character(prepared, take, "left_toe")
    assert prepared.loop_gaps[take.name] > 0.03
    np.testing.assert_allclose(toe[-1], toe[0], atol=1e-5)
    steps = np.linalg.norm(np.diff(toe, axis=0), axis=1)
    assert (
        steps.max()
        < 1.1 * np.linalg.norm(np.diff(truth.in_place().positions("LeftToes"), axis=0), axis=1).max()
    )
    # On a circle the way ahead looks the same from every frame, also across the seam.
    future = np.asarray(prepared.assemble().features)[:, 15:]
    assert np.ptp(future, axis=0).max() < 2e-3


def test_a_mirrored_left_turn_is_the_right_turn(tmp_path):
    left = record("WalkArcLeft").with_other_bone_axes().with_bone("Scabbard", "Hips", like="LeftUpperLeg")
    prepared = prepare_clips(
        tmp_path, left.save_glb(tmp_path / "left.glb", "Arc"), "Arc", animations={"mirror": True}
    )
    take, mirrored = prepared.takes
    assert mirrored.name == "Arc_mirrored"
    np.testing.assert_allclose(mirrored.yaws, -take.yaws)
    np.testing.assert_array_equal(mirrored.contacts, take.contacts[:, ::-1])
    for ours, theirs in (("left_toe", "right_toe"), ("right_hand", "left_hand"), ("head", "head")):
        np.testing.assert_allclose(
            in_world(prepared, mirrored, ours), in_world(prepared, take, theirs) * [-1, 1, 1], atol=1e-4
        )
    # Rotations carry the mirror: every bone stays at its own offset from its parent.
    limbs = [bone for bone, name in enumerate(prepared.rig.names) if name.startswith(("Left", "Right"))]
    np.testing.assert_allclose(mirrored.translations[:, limbs], take.translations[:, limbs], atol=1e-4)


def test_user_channels_take_constants_and_keys(tmp_path):
    schema = {
        "extends": "locomotion",
        "channels": [{"kind": "user", "name": "aim", "size": 2}, {"kind": "user", "name": "mood"}],
    }
    channels = {"aim": {"times": [0, 1], "values": [[0, 4], [1, 2]]}, "mood": 3}
    prepared = prepare_clips(
        tmp_path, files.glb("Walk", "Run"), {"clip": "Walk", "channels": channels}, "Run", schema=schema
    )
    features = own_features(prepared.assemble())
    np.testing.assert_allclose(features[[0, 30, -1], 27:], [[0, 4, 3], [0.5, 3, 3], [0, 0, 0]], atol=1e-4)


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"clip": "Wlak"}, r'clips\[0\].clip: mannequin.glb has no clip "Wlak". Did you mean "Walk"'),
        ({"file": "nowhere.glb"}, r"clips\[0\].file: there is no file .*nowhere.glb"),
        ({"clip": "Walk", "end": 64}, r"end: 64 s is past the end .* not frames"),
        ({"clip": "Walk", "start": 9}, "start: 9 s is past the end"),
        ({"clip": "Walk", "tags": [{"tag": "a", "start": 30}]}, "tags: 30 s is past the end"),
        ({"clip": "Walk", "no_entry": [5, 6]}, "no_entry: 5 s is past the end"),
        ({"clip": "Walk", "contacts": {"right": [[5, 6]]}}, "contacts.right: 5 s is past the end"),
        ({"clip": "Walk", "channels": {"mood": 1}}, "channels.mood: the schema has no such user channel"),
    ],
)
def test_an_entry_that_does_not_fit_its_clip_is_an_error(entry, message, tmp_path):
    with pytest.raises(MotionMatchError, match=rf"hero.json: animations\..*{message}"):
        prepare_clips(tmp_path, files.glb("Walk", "Run"), entry)


def test_two_clips_cannot_be_given_one_name(tmp_path):
    with pytest.raises(MotionMatchError, match='two clips are called "go"'):
        prepare_clips(
            tmp_path, files.glb("Walk", "Run"), {"clip": "Walk", "name": "go"}, {"clip": "Run", "name": "go"}
        )
