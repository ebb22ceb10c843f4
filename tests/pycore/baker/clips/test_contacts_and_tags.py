from dataclasses import replace

import numpy as np
import pytest

from motion_match.baker import pipeline
from tests import mannequin as files
from tests.pycore.baker.rigs import Recording, mocap, prepare_clips, tagged
from tools import mannequin

TAKES = (
    "Idle", "Stroll", "Walk", "WalkBack", "WalkLeft", "Jog", "Run", "WalkStopLeftFoot", "RunStopLeftFoot",
    "WalkPivotLeft180", "SpotTurnLeft90", "CrouchIdle", "CrouchWalk", "Fall", "Land",
)  # fmt: skip


def changes(contacts):
    return int((contacts[1:] != contacts[:-1]).sum())


def tags_of(take):
    return {span.tag for span in take.tags}


@pytest.mark.parametrize("form", [files.glb, files.mixamo, lambda *names: files.glb(*names, in_place=True)])
def test_contacts_cover_the_planted_toe_and_no_foot_in_the_air(form):
    for take in pipeline.prepare(form(*TAKES)).takes:
        truth = mannequin.take(take.name)
        assert (truth.toes_planted & ~take.contacts).mean() < 0.02, take.name
        assert (take.contacts & ~truth.contacts).mean() < 0.06, take.name
        assert changes(take.contacts) <= changes(truth.contacts) + 2, take.name
        if "walk" in truth.tags:
            assert take.contacts.any(axis=1).all(), take.name


@pytest.mark.parametrize("name", ["WalkStopLeftFoot", "RunStopLeftFoot"])
def test_contacts_do_not_flicker_under_capture_noise(name, tmp_path):
    clean, truth = mocap(name), mannequin.take(name)
    noise = np.random.default_rng(0).normal(0, 0.0015, clean.positions.shape)
    noise[0] = 0
    noisy = replace(clean, positions=clean.positions + noise)
    (take,) = pipeline.prepare(noisy.save_bvh(tmp_path / "take.bvh", six_channels=True)).takes
    assert changes(take.contacts) <= changes(truth.contacts) + 2
    assert (truth.toes_planted & ~take.contacts).mean() < 0.05


def test_whole_clips_are_tagged_by_their_motion_whatever_they_are_called(tmp_path):
    expected = {
        "Idle": {"idle"},
        "Stroll": {"walk"},
        "WalkBack": {"walk"},
        "Jog": {"run"},
        "Run": {"run"},
        "CrouchWalk": {"walk", "crouch"},
        "CrouchIdle": {"idle", "crouch"},
    }
    paths = [mocap(name).save_bvh(tmp_path / f"{number}.bvh") for number, name in enumerate(expected)]
    assert [tags_of(take) for take in pipeline.prepare(paths).takes] == list(expected.values())


def test_stops_and_turns_are_tagged_where_they_happen():
    takes = {take.name: take for take in pipeline.prepare(files.mixamo(*TAKES)).takes}
    for name in ("WalkStopLeftFoot", "RunStopLeftFoot"):
        speeds = np.linalg.norm(np.gradient(mannequin.take(name).path, axis=0), axis=1) * 60
        braking = (speeds < 0.8 * speeds[0]) & (speeds > 0.3)
        assert tagged(takes[name], "stop")[braking].mean() > 0.9
        assert not tagged(takes[name], "stop")[:10].any()
        assert tagged(takes[name], "idle")[-20:].all()
    turning = np.abs(np.gradient(mannequin.take("SpotTurnLeft90").yaws)) * 60 > 1
    assert tagged(takes["SpotTurnLeft90"], "turn_in_place")[turning].all()
    assert tags_of(takes["WalkPivotLeft180"]) == {"walk"}
    assert (tags_of(takes["Fall"]), tags_of(takes["Land"])) == ({"fall"}, {"land"})


def long_walk(cycles):
    walk, stride = mocap("Walk"), mannequin.take("Walk").path[-1]
    positions = [walk.positions[:1], *(walk.positions[1:-1] + cycle * stride for cycle in range(cycles))]
    rotations = [walk.rotations[:1], *[walk.rotations[1:-1]] * cycles]
    return Recording(walk.names, walk.parents, np.concatenate(positions), np.concatenate(rotations))


@pytest.mark.parametrize(("seconds", "tag"), [(0.6, "jump"), (0.26, "stumble")])
def test_a_jump_inside_a_take_is_a_context_from_take_off_to_landing(seconds, tag, tmp_path):
    walk = long_walk(6)
    times = np.arange(len(walk.positions) - 1) / 60 - 3
    walk.positions[1:, :, 1] += np.maximum(9.8 / 2 * times * (seconds - times), 0)[:, None]
    prepared = prepare_clips(tmp_path, None, {"file": walk.save_bvh(tmp_path / "take.bvh"), "loop": False})
    (take,) = prepared.takes
    assert tag in prepared.contexts
    assert tagged(take, tag)[(times > 0.05) & (times < seconds - 0.05)].all()
    assert not tagged(take, "jump")[(times < -0.1) | (times > seconds + 0.1)].any()
    assert tagged(take, "walk")[(times < -1) | (times > 1.6)].all()


def test_a_fault_in_the_capture_is_kept_out_of_play(tmp_path):
    walk = long_walk(6)
    walk.positions[180:, :, 0] += 0.5
    (take,) = pipeline.prepare(walk.save_bvh(tmp_path / "take.bvh")).takes
    assert tagged(take, "stumble")[170:190].all()
    assert not tagged(take, "stumble")[:100].any()


def test_a_set_of_crouches_alone_still_plays():
    assert "crouch" not in pipeline.prepare(files.glb("CrouchIdle", "CrouchWalk")).contexts
    assert "crouch" in pipeline.prepare(files.glb("Idle", "CrouchWalk")).contexts
