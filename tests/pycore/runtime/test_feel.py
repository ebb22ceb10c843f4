"""How a character answers the stick, leans, flies and climbs."""

from functools import cache

import numpy as np
import pytest

import motion_match as mm
from tests import mannequin
from tests.pycore.runtime.driving import drive


@cache
def baked(*more):
    return mm.bake(mannequin.glb(*mannequin.BASIC, *more))


def test_it_makes_nine_tenths_of_a_walk_in_four_tenths_of_a_second():
    assert drive(mm.Character(baked()), 0.4, (0, 0, 1.4)).speeds[-1] > 0.9 * 1.4
    assert drive(mm.Character(baked(), inertia=1.7), 0.4, (0, 0, 1.4)).speeds[-1] < 0.75 * 1.4


@pytest.mark.parametrize("side", [1, -1])
def test_it_leans_into_a_turn(side):
    def tilt(lean):
        hero, tilts = mm.Character(baked(), lean=lean), []
        for frame in range(300):
            bearing = side * 1.5 * frame / 60
            hero.update(1 / 60, (4 * np.sin(bearing), 0, 4 * np.cos(bearing)))
            trunk = np.subtract(hero.pose.bone_position("head"), hero.pose.bone_position("hips"))
            tilts.append(np.degrees(np.arctan2(side * trunk[0], trunk[1])))
        return np.mean(tilts[120:])

    assert 4 < tilt(1) - tilt(0) < 15


def phase(hero):
    clip = next(clip for clip in hero.database.clips if clip.name == hero.clip)
    row = clip.rows[round(hero.time / clip.duration * (clip.frame_count - 1))]
    return "".join({"jump", "fall", "land"} & set(hero.database.row_tags(row)))


def fly(database, height, rise):
    """Stands, leaves a ledge of that height, and lands at 0. Gives the phases, the hips and the heights."""
    floor = [height]
    hero = mm.Character(database, ground=lambda x, z: floor[0])
    hero.reset((0, height, 0))
    drive(hero, 1)
    floor[0], rows = 0, []
    while len(rows) < 2 or rows[-2][2] > 0:
        rise = max(rise - 9.81 / 60, -20)
        height = max(height + rise / 60, 0)
        hero.update(1 / 60, position=(0, height, 0), airborne=height > 0)
        rows.append((phase(hero), hero.pose.bone_position("hips")[1], height))
    return [np.array(column) for column in zip(*rows, strict=True)]


def changes(phases):
    return [phase for index, phase in enumerate(phases) if index == 0 or phase != phases[index - 1]]


@pytest.mark.parametrize("rise", [2.5, 5])
def test_a_hop_plays_its_jump_once_and_the_rise_is_the_bodys(rise):
    database = baked("Jump", "Fall", "Land")
    phases, hips, _ = fly(database, 0, rise)
    assert changes(phases[3:]) in (["jump"], ["jump", "land"], ["jump", "fall", "land"])
    assert hips.max() < database.sample("Idle", 0).bone_position("hips")[1] + 0.1


def test_a_long_fall_keeps_falling_and_then_lands():
    phases, _, heights = fly(baked("Jump", "Fall", "Land"), 180, 4)
    assert len(phases) > 600
    assert changes(phases[3:]) == ["jump", "fall", "land"]
    assert heights[phases == "land"].max() < 2


def test_with_only_a_jump_a_fall_is_made():
    phases, hips, _ = fly(baked("Jump"), 60, 4)
    assert changes(phases[3:-10]) == ["jump", "fall"]
    assert np.ptp(hips[-100:-10]) > 0, "it is not frozen"


@pytest.mark.parametrize("riser", [0.17, -0.17])
def test_it_does_not_squat_on_stairs_or_cut_their_edges(riser):
    def steps(x, z):
        return riser * np.floor(z / 0.3 + 0.5)

    hero, rows = mm.Character(baked(), ground=steps), []
    for frame in range(420):
        z = frame / 60
        hero.update(1 / 60, (0, 0, 1), position=(0, riser * z / 0.3, z))
        toes = [hero.bone_position(toe) for toe in ("left_toe", "right_toe")]
        rows.append((hero.pose.bone_position("hips")[1], min(y - steps(x, z - 0.01) for x, y, z in toes)))
    hips, clearances = np.array(rows[120:]).T
    assert hips.mean() > baked().sample("Walk", 0).bone_position("hips")[1] - 0.1
    assert clearances.min() > -0.01, "no toe is more than a centimetre into a stair"


def test_a_rollback_is_exact_while_it_leans_and_strafes():
    hero = mm.Character(baked())
    drive(hero, 0.9, (3, 0, 0), (0, 0, 1))
    drive(hero, 0.2, (-2, 0, -3), (0, 0, 1))
    saved = hero.save()
    first = drive(hero, 2, (0, 0, 4)).bones
    hero.restore(saved)
    assert drive(hero, 2, (0, 0, 4)).bones.tobytes() == first.tobytes()
