from dataclasses import replace

import numpy as np
import pytest

from motion_match.assets import quaternions
from motion_match.baker.takes.take import Origin
from motion_match.project.checks.validation import check_database
from tests import walker

WALK = walker.take("walk", (0, 0, 1.2), cycles=2)


def findings(*takes, gaps=None, idle=True, rig=walker.RIG):
    database = walker.database(*[walker.take("idle")] * idle, *takes, rig=rig)
    return check_database(database, gaps or {}, lambda *_: None)


def with_hips_moved(take, offset, frames=slice(None)):
    translations = take.translations.copy()
    translations[frames, 0] += offset
    return replace(take, translations=translations)


def test_sound_clips_have_no_problems():
    assert findings(WALK, walker.take("run", (0, 0, 3)), walker.take("arc", (0, 0, 1), turn=0.5)) == []


def test_feet_through_the_floor_are_placed_in_the_source_clips_own_time():
    dip = -0.2 * np.sin(np.linspace(0, np.pi, len(WALK.yaws)))[:, None] ** 8 * [0, 1, 0]
    take = replace(with_hips_moved(WALK, dip), origin=Origin("a.bvh", "a", start=10, speed=2))
    (found,) = findings(take)
    assert (found.check, found.place) == ("floor", "walk")
    assert "20 cm through the floor" in found.message
    assert found.time == pytest.approx(10 + WALK.duration, abs=0.07)


def test_floating_is_a_problem_unless_the_clip_is_a_jump():
    assert [found.check for found in findings(with_hips_moved(WALK, [0, 0.4, 0]))] == ["floor"]
    assert findings(WALK, with_hips_moved(walker.take("hop", tags=["jump"]), [0, 0.4, 0])) == []


@pytest.mark.parametrize("factor", [0, 0.7, 1.4, -1])
def test_a_declared_speed_that_the_feet_deny(factor):
    (found,) = findings(replace(WALK, name="wrong", path=WALK.path * factor), WALK)
    assert (found.check, found.place) == ("speed", "wrong")
    assert "1.20 m/s forward, so" in found.message
    assert "give 1.20 m/s" in found.message and '"path": "feet"' in found.message


def test_a_speed_that_is_a_little_off_passes():
    assert findings(replace(WALK, path=WALK.path * 1.05)) == []


def test_feet_that_slide_along_an_uneven_path():
    arc = walker.take("arc", (0, 0, 1), turn=0.5)
    hurry = np.linspace(2, 4, len(arc.path))[:, None]
    (found,) = findings(replace(arc, path=arc.path * hurry, path_source="file"))
    assert "never stand still" in found.message


@pytest.mark.parametrize("frames", [slice(20, None), slice(20, 21)], ids=["a step", "a spike"])
def test_a_jump_in_the_data(frames):
    (found,) = findings(replace(with_hips_moved(WALK, [0.4, 0, 0], frames), loop=False, path_source="hips"))
    assert found.check == "jump"
    assert found.time == pytest.approx(20 / 30, abs=0.04)


def test_a_bone_that_flips():
    rotations = WALK.rotations.copy()
    rotations[20, walker.RIG.roles["head"]] = quaternions.from_yaw(np.pi)
    (found,) = findings(replace(WALK, rotations=rotations))
    assert '"Head" turns 180 degrees' in found.message


def test_loops_that_do_not_close():
    assert "is 30 cm from its first" in findings(WALK, gaps={"walk": 0.3})[0].message
    assert "is no loop" in findings(replace(WALK, loop=False))[0].message
    assert findings(WALK, gaps={"walk": 0.01}) == []


def test_a_missing_idle_or_walk():
    assert "Add an idle" in findings(WALK, idle=False)[0].message
    assert "no clip travels" in findings()[0].message


def test_limits_follow_the_size_of_the_body():
    def small(take):
        return replace(take, translations=take.translations / 10, path=take.path / 10)

    rig = replace(walker.RIG, translations=walker.RIG.translations / 10)
    takes = small(walker.take("idle")), small(with_hips_moved(WALK, [0, -0.2, 0]))
    (found,) = findings(*takes, idle=False, rig=rig)
    assert "2 cm through the floor" in found.message
