"""The runtime, called in the ways that outside programs call it."""

import pickle
from pathlib import Path

import numpy as np
import pytest

import motion_match as mm
from tests.pycore.runtime.driving import drive
from tests.pycore.runtime.fighter import DB

GRAPHS = Path(__file__).parents[3] / "demo_project/platformer/characters.cels.json"
MISTAKES = {
    "required is 3": lambda hero: hero.set_tags(3),
    "clips is": lambda hero: hero.exclude_clips(DB.clips[:1]),
    "Pass a dict": lambda hero: hero.set_weights([1, 2]),
    "a point of the path": lambda hero: hero.follow_path(3),
    "listener is None": lambda hero: hero.on_event(None),
    "no clip": lambda hero: hero.force(["idle"]),
    "no bone": lambda hero: hero.bone_position(["hips"]),
    "its name first": lambda hero: hero.add_database(DB, "armed"),
    "no database was added": lambda hero: setattr(hero, "context", []),
    "True or False": lambda hero: setattr(hero, "foot_lock", np.array([1, 0])),
    "movement is": lambda hero: setattr(hero, "movement", np.array([1, 0])),
    "whole number": lambda hero: setattr(hero, "seed", 1.5),
    "ground is 0": lambda _: mm.Character(DB, ground=0),
    "height is nan": lambda _: drive(mm.Character(DB, ground=lambda x, z: 0 if x < 0.102 else np.nan), 0.1),
    "Pass a Trajectory": lambda hero: mm.Matcher(DB).query(hero, hero.pose, hero.pose, 0.1),
    "has 0 values": lambda _: mm.Matcher(DB).step(0.1, None),
    "a rotation and a translation": lambda _: DB.pose([1, 2]),
    "row is 9999": lambda _: DB.contacts(9999),
    "use `load`": lambda _: mm.Database("hero.mmdb"),
    "None is not a path": lambda _: mm.load(None),
    "3 is not a path": lambda _: DB.save(3),
    "{} is not a path": lambda _: mm.CelGraph.load({}),
    "there is no graph": lambda _: mm.CelGraph.load(GRAPHS, ["fox"]),
    "name is a string": lambda _: mm.CelGraph.load(GRAPHS, "fox").create().get(["x"]),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_wrong_kind_of_argument_is_named(message):
    with pytest.raises(mm.MotionMatchError) as caught:
        MISTAKES[message](mm.Character(DB))
    assert message in str(caught.value)


def test_none_clears_tags_clips_and_a_path():
    plain, cleared = mm.Character(DB), mm.Character(DB)
    cleared.set_tags("run")
    cleared.exclude_clips("walk")
    cleared.follow_path([(5, 0, 0)])
    for clear in (cleared.set_tags, cleared.exclude_clips, cleared.follow_path):
        clear(None)
    assert np.array_equal(drive(cleared, 1, (0, 0, 1.2)).bones, drive(plain, 1, (0, 0, 1.2)).bones)


def test_numpy_values_and_generators_do_as_plain_numbers_do():
    plain, other = mm.Character(DB, seed=3), mm.Character(DB, seed=np.int64(3))
    plain.update(0.5, (0, 0, 1), 0.25)
    other.update(dt=np.float32(0.5), velocity=(part for part in np.eye(3)[2]), facing=np.array(0.25))
    assert other.save() == plain.save()


def test_a_database_can_be_sent_to_another_process():
    copy = pickle.loads(pickle.dumps(DB))
    assert (copy.name, copy.checksum, copy.clips) == (DB.name, DB.checksum, DB.clips)
