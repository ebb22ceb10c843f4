"""What the bake makes of a few clips. The truth is the mannequin's own, or geometry."""

import math
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

import motion_match as mm
from motion_match.simulation.gait import measure_gait
from tests import mannequin
from tests.databases import own_names, three_loops
from tests.pycore.baker import rigs
from tests.pycore.runtime.driving import drive


@cache
def basic():
    return mm.bake(mannequin.glb(*mannequin.BASIC, in_place=True))


def made(database):
    return [clip for clip in database.clips if clip.origin.made_from]


@pytest.mark.parametrize("movement", ["controller", "root_motion", "blend"])
def test_three_loops_give_a_clean_gait(movement):
    report = measure_gait(basic(), movement=movement)
    assert report.clean >= 22, [cell for cell in report.cells if cell.faults]
    assert not report.agile_faults


def test_made_loops_are_named_for_their_source_and_follow_the_users_clips():
    assert sorted(own_names(basic())) == sorted(mannequin.BASIC)
    assert list(basic().clips[3:]) == made(basic())
    assert all(clip.loop and clip.name.startswith(clip.origin.made_from + "_") for clip in made(basic()))


def test_one_field_turns_them_off_and_the_report_then_shows_the_holes(tmp_path):
    model = mannequin.glb(*mannequin.BASIC, in_place=True)
    database = mm.bake(three_loops(tmp_path, model, *mannequin.BASIC, made_loops=False))
    assert len(database.clips) == 3
    assert measure_gait(database).clean < 22


def test_a_real_clip_is_played_where_there_is_one():
    database = mm.bake(mannequin.glb(*mannequin.BASIC, "WalkLeft"))
    velocity = database.travel("WalkLeft", 0, 1)[0]
    assert set(drive(mm.Character(database), 5, velocity, (0, 0, 1)).clips[-90:]) == {"WalkLeft"}


def test_a_straight_walk_does_not_play_a_circle():
    database = mm.bake(mannequin.glb("Idle", "Walk", "WalkCircleLeft", "WalkCircleRight"))
    for speed in (0.6, 1.0, 1.4, 1.9):
        for clip in set(drive(mm.Character(database), 5, (0, 0, speed)).clips[-120:]):
            assert database.travel(clip, 0, 1)[1] == pytest.approx(0, abs=0.02)


@settings(max_examples=15)
@given(st.floats(-math.pi, math.pi), st.floats(0.3, 4))
def test_any_steady_stick_takes_steps_with_both_feet(bearing, speed):
    velocity = np.array([math.sin(bearing), 0, math.cos(bearing)]) * speed
    toes = drive(mm.Character(basic()), 6, velocity, (0, 0, 1)).bones[-200:, :2]
    speeds = np.linalg.norm(np.diff(toes[..., ::2], axis=0), axis=-1) * 60
    assert (np.quantile(speeds, 0.1, axis=0) < 0.05 * (1 + speed)).all()
    assert (speeds.max(axis=0) > 1.3 * speed).all()
    assert toes[..., 1].min() > -0.01


def test_a_single_take_of_walking_walks_for_ever_and_stands(data):
    hero = mm.Character(mm.bake(data / "accad_male1/Male1_B3_Walk.bvh"))
    walking = drive(hero, 20, (0, 0, 1.3))
    ahead = walking.bones[-240:, 0, 2] > walking.bones[-240:, 1, 2]
    assert np.count_nonzero(np.diff(ahead)) >= 5
    assert walking.slide < 0.06
    standing = drive(hero, 8).bones[-240:]
    assert np.ptp(standing[:, :2], axis=0).max() < 0.01
    assert 0.002 < np.ptp(standing[:, 4], axis=0).max() < 0.1, "it breathes, and no more"


@pytest.mark.parametrize("scale", [0.1, 10])
def test_size_changes_nothing(tmp_path, scale):
    files = [
        str(rigs.record(name).transformed(scale=scale).save_glb(tmp_path / f"{name}.glb", name))
        for name in mannequin.BASIC
    ]
    report = measure_gait(mm.bake(files))
    assert report.clean >= 22, [cell for cell in report.cells if cell.faults]
    assert not report.agile_faults


def with_fingers(recording):
    """A thumb and two fingers on the left hand, straight out at rest and with no motion of their own."""
    hand = recording.names.index("LeftHand")
    along = recording.positions[0, hand] - recording.positions[0, recording.parents[hand]]
    along /= np.linalg.norm(along)
    turns = recording.rotations[:, hand] @ recording.rotations[0, hand].T
    for finger, start, ahead in (("Thumb", 0.02, 0.04), ("Index", 0.09, 0.02), ("Little", 0.09, -0.03)):
        for joint in range(3):
            parent = f"Left{finger}{joint}" if joint else "LeftHand"
            recording = recording.with_bone(f"Left{finger}{joint + 1}", parent, "LeftHand")
            positions = recording.positions.copy()
            positions[:, -1] += turns @ (along * (start + 0.03 * joint) + (0, 0, ahead))
            recording = replace(recording, positions=positions)
    return recording, np.cross(along, (0, 0, 1))


def test_fingers_at_rest_curl_toward_the_palm(tmp_path):
    recording, palm = with_fingers(rigs.record("Walk"))
    pose = mm.bake(recording.save_glb(tmp_path / "hero.glb")).sample("Walk", 0)
    hand = recording.names.index("LeftHand")
    turned = Rotation.from_quat(pose.bone_rotation("LeftHand")).as_matrix() @ recording.rotations[0, hand].T
    middle = np.subtract(pose.bone_position("LeftIndex3"), pose.bone_position("LeftIndex2")) / 0.03
    assert 25 < np.degrees(np.arcsin(middle @ turned @ palm)) < 60
