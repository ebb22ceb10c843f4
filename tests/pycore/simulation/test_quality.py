"""How real data plays with no profile and default settings, on the standard wander at 1.25 m/s."""

from functools import cache

import pytest

import motion_match as mm
from motion_match.simulation.metrics import measure
from motion_match.simulation.run import play
from motion_match.simulation.stick import wander

TRACKING = {"controller": 0.05, "root_motion": 0.15}
POP = {"controller": 90, "root_motion": 100}
baked = cache(mm.bake)

pytestmark = [pytest.mark.parametrize("movement", TRACKING), pytest.mark.parametrize("rate", [30, 60, 144])]


def figures(source, movement, rate):
    """The figures, and what the limits are multiplied by at this rate."""
    run = play(mm.Character(baked(source), movement=movement), wander(90 if rate == 60 else 45), rate)
    return measure(run), 1 if rate == 60 else 1.25


def test_mocap_plants_its_feet_does_not_pop_and_follows_the_stick(data, movement, rate):
    metrics, allowance = figures(data / "o3de_locomotion_bvh", movement, rate)
    assert metrics.foot_slide <= 0.05 * allowance
    assert metrics.tracking_error <= TRACKING[movement] * allowance
    assert metrics.pop <= POP[movement] or rate > 60


@pytest.mark.parametrize(
    "source", ["kaykit_adventurers/Knight.glb", "quaternius_ual/AnimationLibrary_Godot_Standard.gltf"]
)
def test_in_place_loops_plant_their_feet(data, source, movement, rate):
    metrics, allowance = figures(data / source, movement, rate)
    assert metrics.foot_slide <= 0.06 * 1.25 * allowance
    assert metrics.tracking_error <= TRACKING[movement] * allowance


def test_the_same_inputs_give_the_same_run(data, movement, rate):
    database = baked(data / "o3de_locomotion_bvh")
    first, second = (play(mm.Character(database, movement=movement), wander(8), rate) for _ in range(2))
    assert first.bones.tobytes() == second.bones.tobytes()
