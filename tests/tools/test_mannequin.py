import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import lsq_linear
from scipy.spatial.transform import Rotation

from motion_match import assets
from tests import mannequin as files
from tools import mannequin
from tools.mannequin import curves, mesh, rig

SIDES = ("Left", "Right")
ROOT = Path(__file__).parents[2]


def world_matrices(asset, clip, times):
    """Forward kinematics from a file as it is read back, in matrices, sharing nothing with the generator."""
    poses = clip.sample(asset.skeleton, times)
    matrices = {}
    for bone, name in enumerate(asset.skeleton.names):
        local = np.tile(np.eye(4), (len(times), 1, 1))
        local[:, :3, :3] = (
            Rotation.from_quat(poses.rotations[:, bone]).as_matrix() * poses.scales[:, bone, None]
        )
        local[:, :3, 3] = poses.translations[:, bone]
        parent = asset.skeleton.parents[bone]
        matrices[name] = local if parent < 0 else matrices[asset.skeleton.names[parent]] @ local
    return matrices


def knee_degrees(take, side):
    hip, knee, ankle = (take.positions(side + part) for part in ("UpperLeg", "LowerLeg", "Foot"))
    thigh, shin = knee - hip, ankle - knee
    return np.degrees(np.arctan2(np.linalg.norm(np.cross(thigh, shin), axis=1), (thigh * shin).sum(axis=1)))


@pytest.mark.parametrize("name", mannequin.NAMES)
def test_a_take_has_still_planted_feet_smooth_knees_and_legs_that_do_not_meet(name):
    take = mannequin.take(name)
    lower_legs = []
    for foot, side in enumerate(SIDES):
        knee, ankle, toe = (take.positions(side + part) for part in ("LowerLeg", "Foot", "Toes"))
        planted = take.toes_planted[1:, foot] & take.toes_planted[:-1, foot]
        assert np.abs(np.diff(toe, axis=0)[planted]).max(initial=0) < 1e-6
        assert toe[:, 1].min() > 0.0249
        assert ankle[:, 1].min() > 0.075
        bend = knee_degrees(take, side)
        assert 6 < bend.min() <= bend.max() < 140
        assert np.abs(np.diff(bend, 2)).max() < 10
        lower_legs.append(np.concatenate([np.linspace(knee, ankle, 6), np.linspace(ankle, toe, 3)]))
    assert np.linalg.norm(lower_legs[0][:, None] - lower_legs[1], axis=-1).min() > 0.06
    assert not take.path[0].any()
    assert take.yaws[0] == 0


@pytest.mark.parametrize(
    "name", ["Idle", "Walk", "RunLeft", "WalkBack", "RunCircleRight", "CrouchWalk", "Fall"]
)
def test_a_loop_is_as_smooth_across_its_seam_as_within(name):
    take = mannequin.take(name).in_place()
    for bone in ("Hips", "LeftToes", "RightToes", "LeftHand", "Head"):
        cycle = take.positions(bone)
        np.testing.assert_allclose(cycle[-1], cycle[0], atol=1e-9)
        seam = np.linalg.norm(cycle[-2] - 2 * cycle[0] + cycle[1])
        assert seam <= 1.5 * np.linalg.norm(np.diff(cycle, 2, axis=0), axis=1).max() + 1e-5


@pytest.mark.parametrize(
    ("name", "velocity", "degrees"),
    [
        ("Walk", (0, 0, 1.4), 0),
        ("WalkRight", (-1.4, 0, 0), 0),
        ("RunBack", (0, 0, -4), 0),
        ("RunArcLeft", (0, 0, 4), 45 * 0.7),
        ("SpotTurnRight180", (0, 0, 0), -180),
    ],
)
def test_a_take_goes_where_its_name_says(name, velocity, degrees):
    take = mannequin.take(name)
    np.testing.assert_allclose(take.velocity, velocity, atol=0.002)
    assert np.degrees(take.yaws[-1]) == pytest.approx(degrees)


def test_the_walk_vaults_on_a_straight_leg_and_the_run_flies():
    walk, run = mannequin.take("Walk"), mannequin.take("Run")
    assert knee_degrees(walk, "Left")[walk.contacts[:, 0] & ~walk.contacts[:, 1]].mean() < 16
    assert 0.03 < np.ptp(walk.positions("Hips")[:, 1]) < 0.055
    assert walk.contacts.any(axis=1).all()
    assert 0.3 < (~run.contacts.any(axis=1)).mean() < 0.5
    for take in (walk.in_place(), run.in_place()):
        assert (
            np.corrcoef(take.positions("LeftHand")[:, 2], take.positions("RightLowerLeg")[:, 2])[0, 1] > 0.6
        )


@pytest.mark.parametrize(
    "name", ["WalkStopLeftFoot", "RunStopRightFoot", "SpotTurnLeft180", "DodgeLeft", "Land"]
)
def test_a_take_that_comes_to_rest_ends_in_the_idle_stance(name):
    take, idle = mannequin.take(name).in_place(), mannequin.take("Idle")
    for bone in ("LeftToes", "RightToes", "LeftFoot", "RightFoot"):
        np.testing.assert_allclose(take.positions(bone)[-1], idle.positions(bone)[0], atol=1e-4)


@pytest.mark.parametrize(
    ("name", "bone"), [("Attack1", "LeftHand"), ("Attack2", "RightHand"), ("Attack3", "RightFoot")]
)
def test_a_blow_lands_at_full_reach(name, bone):
    take = mannequin.take(name).in_place()
    reach = take.positions(bone)[:, 2]
    assert np.interp(take.events["hit"], take.times, reach) > max(reach.max() - 0.03, 0.7)


def test_the_file_plays_what_the_ground_truth_says():
    asset = assets.load(files.glb("WalkPivotLeft180", "Run"))
    for clip in asset.clips:
        take = mannequin.take(clip.name)
        matrices = world_matrices(asset, clip, take.times)
        np.testing.assert_allclose(matrices["Root"][:, :3, 3], take.path, atol=1e-4)
        np.testing.assert_allclose(matrices["Root"][:, 0, 2], np.sin(take.yaws), atol=1e-4)
        for bone in rig.NAMES:
            np.testing.assert_allclose(matrices[bone][:, :3, 3], take.positions(bone), atol=1e-4)


def test_the_mixamo_form_moves_the_same_joints_under_a_scaled_and_turned_armature():
    character, turn = (assets.load(path) for path in files.mixamo("RunTurnLeft90"))
    take = mannequin.take("RunTurnLeft90")
    assert (character.has_mesh, character.clips) == (True, ())
    assert [clip.name for clip in turn.clips] == ["mixamo.com"]
    assert turn.skeleton.names[:2] == ("Armature", "mixamorig:Hips")
    matrices = world_matrices(turn, turn.clips[0], take.times)
    quarter_turn = Rotation.from_euler("x", 90, degrees=True).as_matrix()
    np.testing.assert_allclose(matrices["Armature"][0, :3, :3], 0.01 * quarter_turn, atol=1e-7)
    for bone in rig.NAMES[1:]:
        np.testing.assert_allclose(
            matrices[mannequin.mixamo_name(bone)][:, :3, 3], take.positions(bone), atol=1e-4
        )
    for child in ("LeftLeg", "RightForeArm", "LeftToeBase", "RightToe_End", "Spine1"):
        offset = turn.skeleton.rest.translations[turn.skeleton.names.index(f"mixamorig:{child}")]
        assert offset[1] > 0.99 * np.linalg.norm(offset)


def test_the_body_is_closed_faces_outward_and_stands_on_the_floor():
    meshes = mesh.build()
    for part in meshes:
        edges = {
            tuple(edge) for corner in range(3) for edge in np.roll(part.triangles, corner, axis=1)[:, :2]
        }
        assert edges == {(b, a) for a, b in edges}
        assert np.linalg.det(part.positions[part.triangles]).sum() > 0
        np.testing.assert_allclose(part.weights.sum(axis=1), 1)
        assert part.weights.min() >= 0
    heights = np.concatenate([part.positions[:, 1] for part in meshes])
    assert (heights.min(), heights.max()) == pytest.approx((0, 1.75), abs=0.002)


def test_another_process_writes_the_same_bytes(tmp_path):
    command = [sys.executable, "-m", "tools.mannequin", tmp_path / "again.glb", "Walk", "DodgeRight"]
    subprocess.run(command, cwd=ROOT, check=True)
    assert (tmp_path / "again.glb").read_bytes() == files.glb("Walk", "DodgeRight").read_bytes()


@given(st.integers(0, 2**32), st.integers(5, 40))
def test_a_fair_curve_is_the_bounded_least_squares_one(seed, count):
    random = np.random.default_rng(seed)
    target, floor, weights = (
        random.normal(size=count),
        random.normal(size=count) - 1,
        random.uniform(0.01, 1, count),
    )
    matrix = np.concatenate([np.diag(np.sqrt(weights)), np.diff(np.eye(count), 2, axis=0)])
    goal = np.concatenate([np.sqrt(weights) * target, np.zeros(count - 2)])
    expected = lsq_linear(matrix, goal, (floor, np.inf), method="bvls").x
    np.testing.assert_allclose(curves.fair(target, weights, floor), expected, atol=0.03)


def test_the_profile_lists_every_locomotion_take_as_it_was_made():
    entries = json.loads((ROOT / "profiles/animations/mannequin.json").read_text())["clips"]
    actions = {"attack", "dodge", "block", "hit", "gesture", "additive"}
    takes = [take for take in map(mannequin.take, mannequin.NAMES) if actions.isdisjoint(take.tags)]
    listed = [(entry["clip"], entry["loop"], tuple(entry["tags"])) for entry in entries]
    assert listed == [(take.name, take.loop, take.tags) for take in takes]


def test_the_profile_times_each_hit_as_it_was_made():
    combo = json.loads((ROOT / "profiles/animations/mannequin.json").read_text())["actions"]["attack"][
        "combo"
    ]
    declared = [{event["name"]: event["time"] for event in move["events"]} for move in combo]
    assert declared == [mannequin.take(f"Attack{blow}").events for blow in (1, 2, 3)]
