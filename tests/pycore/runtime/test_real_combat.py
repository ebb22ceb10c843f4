import math
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import motion_match as mm
from motion_match.assets import quaternions
from motion_match.baker import pipeline
from tests.pycore.runtime.driving import drive

PROFILES = Path(__file__).parents[3] / "profiles"
baked = cache(lambda name, data: mm.bake(PROFILES / name, assets=data))

# Seconds to wait, in sixths so that every rate has a frame there; the velocity meanwhile; then the request.
FIGHT = [
    (6, (0, 0, 1), "attack", None),
    (2, (0, 0, 0), "attack", None),
    (4, (0, 0, 0), "attack", None),
    (1, (0, 0, 0), "dodge", (1, 0, 0)),
    (5, (0, 0, 0), "dodge", (1, 0, 0)),
    (6, (0, 0, 0), "block", None),
    (6, (0, 0, 0), "hit", (-1, 0, 0)),
    (9, (1, 0, 0), "attack_upper", None),
    (12, (1, 0, 0), "flinch", None),
]


def fight(database, rate):
    hero, story = mm.Character(database), []
    hero.on_event(lambda event: event.name.startswith("footstep") or story.append(event[:3]))
    for sixths, velocity, action, direction in FIGHT:
        drive(hero, sixths / 6, velocity, rate=rate)
        story.append((action, hero.play_action(action, direction).outcome))
        if action == "hit":
            hero.release_action("block")
    drive(hero, 2, rate=rate)
    return [*story, hero.clip]


@pytest.mark.parametrize("profile", ["knight.json", "barbarian.json"])
def test_a_scripted_fight_is_the_same_at_any_frame_rate(data, profile):
    slow, usual, fast = (fight(baked(profile, data), rate) for rate in (30, 60, 144))
    assert slow == usual == fast
    assert sum(line[:2] == ("hit", "instant") for line in usual) >= 3
    assert {("dodge", "protected"), ("dodge", "action_started", "Dodge_Left"), "Idle"} <= set(usual)


@pytest.mark.parametrize("rate", [25, 50, 150])
@pytest.mark.parametrize(
    ("action", "moment", "target"), [("attack", 0.44, (0.5, 0, 1.5)), ("roll", 0.88, (-1, 0, 3))]
)
@pytest.mark.parametrize("approach", [0, 1.2])
def test_warping_real_clips_lands_with_no_pop(data, action, moment, target, approach, rate):
    def play(warped):
        hero = mm.Character(baked("quaternius.json", data))
        drive(hero, 2, (0, 0, approach))
        goal = np.add(hero.position, target)
        hero.play_action(action, **({"target": goal, "target_facing": -0.6} if warped else {}))
        return hero, goal, drive(hero, moment, rate=rate)

    hero, goal, warped = play(True)
    assert math.dist(hero.position, goal) < 0.02
    assert abs(hero.yaw + 0.6) < math.radians(2)
    assert warped.accelerations.max() < 1.25 * play(False)[2].accelerations.max() + 20


@pytest.mark.parametrize("source", ["o3de_locomotion_bvh/Run1.bvh", "kaykit_adventurers/Knight.glb"])
def test_packed_poses_take_about_a_third_of_the_room_and_keep_feet_and_hands_to_a_millimetre(data, source):
    prepared = pipeline.prepare(data / source)
    database, rig = prepared.assemble(), prepared.rig
    assert database._sections["poses"].nbytes <= len(database) * len(rig.names) * 7 * 4 * 0.35
    for take in (
        take for take in prepared.takes if not take.name.startswith("Jump")
    ):  # Those lose their rise.
        for role in ("left_toe", "right_foot", "left_hand", "right_hand"):
            positions, bone = np.zeros((len(take.yaws), 3)), rig.roles[role]
            while bone >= 0:
                positions = take.translations[:, bone] + quaternions.rotate(
                    take.rotations[:, bone], positions
                )
                bone = rig.parents[bone]
            times = np.linspace(0, take.duration, len(take.yaws))[:-1:7]
            sampled = [database.sample(take.name, time).bone_position(role) for time in times]
            assert np.abs(sampled - positions[:-1:7]).max() < 0.0005
