"""Paths, against those that the mannequin's takes were generated from."""

from dataclasses import replace

import numpy as np
import pytest

from motion_match.baker import pipeline
from motion_match.base.errors import MotionMatchError
from tests import mannequin as files
from tests.pycore.baker.rigs import guesses, in_character, in_world, mocap, prepare_clips, record, write_json
from tools import mannequin

LOOPS = (
    "Idle",
    "Stroll",
    "Walk",
    "Jog",
    "Run",
    "WalkLeft",
    "WalkBackRight",
    "RunBack",
    "WalkArcLeft",
    "RunCircleRight",
)
ONE_SHOTS = ("WalkStartLeftFoot", "WalkStopLeftFoot", "RunStopLeftFoot", "WalkPivotLeft180", "SpotTurnLeft90")


def by_name(prepared):
    return {take.name: take for take in prepared.takes}


def distance(path):
    return np.linalg.norm(np.diff(path, axis=0), axis=1).sum()


def test_root_motion_is_taken_as_it_is_and_out_of_the_pose():
    prepared = pipeline.prepare(files.glb(*LOOPS, *ONE_SHOTS))
    for take in prepared.takes:
        truth = mannequin.take(take.name)
        assert take.loop == truth.loop
        np.testing.assert_allclose(take.path, truth.path - truth.path[0], atol=1e-4)
        np.testing.assert_allclose(take.yaws, truth.yaws, atol=1e-4)
        np.testing.assert_allclose(in_character(prepared, take, "Root"), 0, atol=1e-4)
        np.testing.assert_allclose(
            in_world(prepared, take, "left_toe"), truth.positions("LeftToes") - truth.path[0], atol=1e-3
        )


def test_in_place_clips_get_their_speed_direction_and_turning_from_their_feet():
    takes = by_name(pipeline.prepare(files.glb(*LOOPS, *ONE_SHOTS, in_place=True)))
    for name in (*LOOPS, *ONE_SHOTS):
        take, truth = takes[name], mannequin.take(name)
        assert (take.path_source, take.loop, take.origin.as_authored) == ("feet", truth.loop, True), name
        assert distance(take.path) == pytest.approx(distance(truth.path), rel=0.05, abs=0.03), name
        assert np.linalg.norm(take.path[-1] - (truth.path[-1] - truth.path[0])) < 0.03 + 0.05 * distance(
            truth.path
        ), name
        assert take.yaws[-1] == pytest.approx(truth.yaws[-1], rel=0.05, abs=0.01), name


def test_a_root_derived_from_the_hips_is_smooth_and_leaves_bob_and_sway_in_the_pose():
    prepared = pipeline.prepare(files.mixamo("Walk", "Run", "WalkLeft"))
    for take in prepared.takes:
        truth = mannequin.take(take.name)
        assert take.path_source == "hips"
        velocities = np.diff(take.path, axis=0) * 60
        assert np.linalg.norm(velocities - truth.velocity, axis=1).max() < 0.03
        assert np.abs(take.yaws).max() < 0.01
        swing = np.ptp(truth.positions("Hips") - truth.path, axis=0)
        np.testing.assert_allclose(
            np.ptp(in_character(prepared, take, "hips"), axis=0), swing, rtol=0.2, atol=0.003
        )


def test_a_derived_root_follows_stops_and_pivots_and_then_stands_still():
    takes = by_name(pipeline.prepare(files.mixamo(*ONE_SHOTS, "RunPivotLeft180")))
    for name, take in takes.items():
        truth = mannequin.take(name)
        errors = take.path - truth.path
        assert np.linalg.norm(errors - errors.mean(axis=0), axis=1).max() < 0.1, name
        assert take.yaws[-1] == pytest.approx(truth.yaws[-1], abs=0.15), name
    for name in ("WalkStopLeftFoot", "RunStopLeftFoot"):
        assert np.ptp(takes[name].path[-30:], axis=0).max() == 0
        assert np.ptp(takes[name].yaws[-30:]) == 0


@pytest.mark.parametrize("loop", [True, False])
def test_the_feet_of_a_swaying_idle_stay_where_they_are(loop, tmp_path):
    idle = mocap("Idle")
    sway = 0.12 * np.sin(np.linspace(0, 4 * np.pi, len(idle.positions) - 1))
    upper = [not name.endswith(("Foot", "Toes", "LowerLeg")) for name in idle.names]
    positions = idle.positions.copy()
    positions[1:, upper, 0] += sway[:, None]
    path = (
        replace(idle, positions=positions)
        .placed(1, (3, 0, -2))
        .save_bvh(tmp_path / "idle.bvh", six_channels=True)
    )
    prepared = prepare_clips(tmp_path, path, {"file": path, "loop": loop})
    (take,) = prepared.takes
    assert np.ptp(in_character(prepared, take, "left_toe"), axis=0).max() < 0.002
    assert np.ptp(in_character(prepared, take, "hips")[:, 0]) > 0.2
    assert not take.path.any()


def test_yaw_is_continuous_through_whole_turns(tmp_path):
    circle, truth = mocap("WalkCircleLeft"), mannequin.take("WalkCircleLeft")
    (take,) = pipeline.prepare(circle.placed(2.5, (0, 0, 0)).save_bvh(tmp_path / "circle.bvh")).takes
    assert take.loop
    np.testing.assert_allclose(np.diff(take.yaws), np.diff(truth.yaws), atol=2e-3)


def test_a_root_left_at_the_origin_comes_along(tmp_path):
    walk = record("WalkTurnLeft90")
    walk.positions[1:, 0], walk.rotations[1:, 0] = walk.positions[0, 0], walk.rotations[0, 0]
    prepared = pipeline.prepare(walk.save_glb(tmp_path / "walk.glb"))
    (take,) = prepared.takes
    assert take.path_source == "hips"
    assert np.abs(take.translations[:, prepared.rig.roles["hips"]]).max() < 1.1


def test_a_treadmill_walk_anywhere_in_the_room_gets_the_speed_of_the_belt(tmp_path):
    walk = record("Walk", in_place=True).without("Root").placed(2.0, (4, 0, 1))
    (take,) = pipeline.prepare(walk.save_bvh(tmp_path / "treadmill.bvh")).takes
    assert take.path_source == "feet"
    np.testing.assert_allclose(take.path[-1] / take.duration, [0, 0, 1.4], atol=0.05)


def test_a_declared_velocity_turn_and_heading(tmp_path):
    entries = (
        {"clip": "Walk", "name": "arc", "velocity": [0, 0, 2], "turn_degrees_per_second": 90},
        {"clip": "Walk", "name": "sideways", "heading_degrees": 90},
    )
    prepared = prepare_clips(tmp_path, files.glb("Walk", in_place=True), *entries)
    arc, sideways = prepared.takes
    angle, radius = np.pi / 2 * arc.duration, 2 / (np.pi / 2)
    assert arc.path_source == "declared"
    np.testing.assert_allclose(
        arc.path[-1], [radius * (1 - np.cos(angle)), 0, radius * np.sin(angle)], atol=1e-6
    )
    np.testing.assert_allclose(sideways.path[-1] / sideways.duration, [1.4, 0, 0], atol=0.02)
    np.testing.assert_allclose(
        in_character(prepared, sideways, "left_toe")[:, 0],
        in_character(prepared, arc, "left_toe")[:, 2],
        atol=1e-5,
    )
    assert (arc.origin.as_authored, sideways.origin.as_authored) == (True, False)


def test_a_motion_file_beside_a_clip_gives_its_path(tmp_path):
    truth = mannequin.take("WalkPivotLeft180")
    path = record("WalkPivotLeft180", in_place=True).save_glb(tmp_path / "pivot.glb", "Take 001")
    wrapped = (truth.yaws + 3) % (2 * np.pi) - 3
    motion = {
        "times": truth.times.tolist(),
        "positions": truth.path[:, [0, 2]].tolist(),
        "yaws": wrapped.tolist(),
    }
    write_json(tmp_path / "pivot.motion.json", motion)
    prepared = pipeline.prepare(sorted(tmp_path.iterdir()))
    (take,) = prepared.takes
    assert take.path_source == "file"
    assert "pivot.motion.json" in prepared.sources
    assert "pivot.motion.json" in guesses(prepared, "path")[0].text
    np.testing.assert_allclose(take.path, truth.path - truth.path[0], atol=1e-4)
    np.testing.assert_allclose(take.yaws, truth.yaws, atol=1e-4)

    write_json(tmp_path / "pivot.motion.json", motion | {"yaws": [0, 1]})
    with pytest.raises(MotionMatchError, match=r"pivot.motion.json: .* times and 2 yaws"):
        pipeline.prepare(path)


@pytest.mark.parametrize(("source", "message"), [("root", "no root bone"), ("file", r"no Walk.*motion.json")])
def test_a_path_that_is_not_there_is_an_error(source, message, tmp_path):
    model, clip = files.mixamo("Walk")
    with pytest.raises(MotionMatchError, match=rf"clips\[0\].path: .*{message}"):
        prepare_clips(tmp_path, model, {"file": clip, "path": source})
