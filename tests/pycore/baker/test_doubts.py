"""A doubt is kept in the database, stays open in a draft, and is settled by any of its answers."""

import pytest
from scipy.spatial.transform import Rotation

import motion_match as mm
from motion_match.project.drafting import draft_profile
from tests.pycore.baker.doubts import answered
from tests.pycore.baker.rigs import record, write_json

ODD = {
    "scale": lambda walk: walk.transformed(scale=100),
    "up": lambda walk: walk.transformed(Rotation.from_euler("x", 90, degrees=True)),
    "floor": lambda walk: walk.transformed(offset=(0, 0.5, 0)),
    "loop": lambda walk: walk.frames(range(len(walk.positions) - 9)),
}


@pytest.mark.parametrize("field", ODD)
def test_a_doubt_stays_open_in_a_draft_until_it_is_answered(field, tmp_path):
    path = ODD[field](record("Walk", in_place=True)).save_glb(tmp_path / "hero.glb")
    mm.bake(path).save(tmp_path / "hero.mmdb")
    guessed = mm.load(tmp_path / "hero.mmdb")
    (doubt,) = guessed.doubts
    assert doubt.message.endswith(f'set "{field}".')
    draft = draft_profile(path, tmp_path).document
    assert mm.bake(write_json(tmp_path / "hero.json", draft)).doubts == (doubt,)
    kept, other = (mm.bake(write_json(tmp_path / "hero.json", answered(draft, a))) for a in doubt.answers[:2])
    assert (kept.doubts, kept.features.tobytes()) == ((), guessed.features.tobytes())
    assert doubt not in other.doubts
