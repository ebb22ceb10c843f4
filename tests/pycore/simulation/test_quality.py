"""How real data plays with no profile and default settings: on the standard wander, and in each cell."""

from functools import cache
from itertools import product

import pytest

import motion_match as mm
from motion_match.simulation.gait import measure_gait
from motion_match.simulation.metrics import measure
from motion_match.simulation.run import play
from motion_match.simulation.stick import wander
from tests import mannequin
from tests.databases import three_loops

TRACKING = {"controller": 0.05, "root_motion": 0.15}
POP = {"controller": 90, "root_motion": 100}
KNIGHT, LIBRARY = "kaykit_adventurers/Knight.glb", "quaternius_ual/AnimationLibrary_Godot_Standard.gltf"
baked = cache(mm.bake)

every_way = pytest.mark.parametrize(("movement", "rate"), list(product(TRACKING, [30, 60, 144])))


def figures(source, movement, rate):
    """The figures, and what the limits are multiplied by at this rate."""
    run = play(mm.Character(baked(source), movement=movement), wander(90 if rate == 60 else 45), rate)
    return measure(run), 1 if rate == 60 else 1.25


@every_way
def test_mocap_plants_its_feet_does_not_pop_and_follows_the_stick(data, movement, rate):
    metrics, allowance = figures(data / "o3de_locomotion_bvh", movement, rate)
    assert metrics.foot_slide <= 0.05 * allowance
    assert metrics.tracking_error <= TRACKING[movement] * allowance
    assert metrics.pop <= POP[movement] * allowance


@pytest.mark.parametrize("source", [KNIGHT, LIBRARY])
@every_way
def test_in_place_loops_plant_their_feet(data, source, movement, rate):
    metrics, allowance = figures(data / source, movement, rate)
    assert metrics.foot_slide <= 0.06 * 1.25 * allowance
    assert metrics.tracking_error <= TRACKING[movement] * allowance


@every_way
def test_the_same_inputs_give_the_same_run(data, movement, rate):
    database = baked(data / "o3de_locomotion_bvh")
    first, second = (play(mm.Character(database, movement=movement), wander(8), rate) for _ in range(2))
    assert first.bones.tobytes() == second.bones.tobytes()


def assert_clean(database):
    report = measure_gait(database)
    assert report.clean >= 22, [cell for cell in report.cells if cell.faults]
    assert not report.agile_faults
    assert max(cell.switches_per_stride for cell in report.cells) <= 1


@pytest.mark.parametrize("source", ["o3de_locomotion_bvh", "accad_male1", KNIGHT, LIBRARY])
def test_real_sets_have_a_clean_gait(data, source):
    assert_clean(baked(data / source))


def test_the_mannequin_has_a_clean_gait():
    assert_clean(baked(mannequin.glb(with_mesh=False)))


@pytest.mark.parametrize(
    ("source", "clips"),
    [(KNIGHT, ("Idle", "Walking_A", "Running_A")), (LIBRARY, ("Idle_Loop", "Walk_Loop", "Jog_Fwd_Loop"))],
)
def test_three_real_loops_are_enough(data, tmp_path, source, clips):
    assert_clean(mm.bake(three_loops(tmp_path, data / source, *clips)))


@pytest.mark.parametrize("source", ["o3de_locomotion_bvh", KNIGHT, LIBRARY])
def test_a_high_frame_rate_pops_little_more(data, source):
    usual, fast = (measure(play(mm.Character(baked(data / source)), wander(90), rate)) for rate in (60, 144))
    assert fast.pop <= 1.25 * usual.pop
