"""Rigs with more than two legs: the stick figure, with further pairs hung from its hips."""

from dataclasses import replace

import numpy as np
import pytest

import motion_match as mm
from motion_match.runtime.schema import Channel
from tests import walker

LEG_BONES = slice(3, 11)
AHEAD = 0.5


def with_pairs(count):
    """Each further pair walks half a cycle after the one behind it."""
    rig, takes = walker.RIG, walker.gaits()[:2]
    for pair in range(1, count):
        first, offsets = len(rig.names), walker.RIG.translations[LEG_BONES].copy()
        offsets[[0, 4], 2] += pair * AHEAD
        names = [f"pair{pair}_{name.lower()}" for name in walker.RIG.names[LEG_BONES]]
        parents = [0 if bone % 4 == 0 else first + bone - 1 for bone in range(8)]
        rig = replace(
            rig,
            names=(*rig.names, *names),
            parents=np.append(rig.parents, parents).astype(np.int32),
            translations=np.vstack([rig.translations, offsets]),
            rotations=np.vstack([rig.rotations, walker.RIG.rotations[LEG_BONES]]),
            roles=rig.roles | {name: first + index for index, name in enumerate(names)},
        )
        for index, take in enumerate(takes):
            frames = (np.arange(len(take.yaws)) + pair * (len(take.yaws) // 2)) % (len(take.yaws) - 1)
            takes[index] = replace(
                take,
                rotations=np.hstack([take.rotations, take.rotations[frames, LEG_BONES]]),
                translations=np.hstack([take.translations, np.tile(offsets, (len(frames), 1, 1))]),
                contacts=np.hstack([take.contacts, take.contacts[frames, :2]]),
            )
    schema = replace(walker.LOCOMOTION, channels=(*walker.LOCOMOTION.channels, Channel("down", "contact")))
    return walker.database(*takes, rig=rig, schema=schema)


@pytest.mark.parametrize("pairs", [2, 4])
def test_every_leg_has_contacts_footsteps_and_a_lock(pairs):
    database = with_pairs(pairs)
    legs = [leg.name for leg in database.skeleton.legs]
    assert legs[:4] == ["left", "right", "pair1_left", "pair1_right"]
    row = database.clips[1].first_row + 5
    assert database.contacts(row)[:4] == (True, False, False, True)
    assert tuple(np.asarray(database.features)[row, -len(legs) :]) == database.contacts(row)

    character, steps, toes = mm.Character(database, stride_warping=False, rate_warping=False), [], []
    character.on_event(lambda event: steps.append(event.name))
    for _ in range(420):
        character.update(1 / 60, (0, 0, 1.4))
        toes.append([character.bone_position(f"{leg}_toe") for leg in legs])
    assert set(steps) == {f"footstep_{leg}" for leg in legs}
    # With no warp and no lock, a planted toe would slide at 0.2 m/s.
    speeds = np.linalg.norm(np.diff(np.array(toes)[180:, :, ::2], axis=0), axis=-1) * 60
    assert np.percentile(speeds, 30, axis=0).max() < 0.01


def test_every_leg_finds_its_own_ground():
    def ground(x, z):
        return 0.1 if z > 0.4 and x > 0 else 0.0

    character = mm.Character(with_pairs(2), ground=ground)
    recorder = mm.Recorder(character, megabytes=1)
    for _ in range(120):
        character.update(1 / 60)
    heights = [character.bone_position(f"{leg.name}_toe")[1] for leg in character.database.skeleton.legs]
    assert heights == pytest.approx([0, 0, 0.1, 0], abs=0.01)
    replay = mm.Replay(recorder.recording(), character.database)
    replay.seek(119)
    assert replay.pose.transforms == character.pose.transforms
