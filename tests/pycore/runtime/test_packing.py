import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

import motion_match as mm
from motion_match._native.packing import pack_table, unpack_table
from motion_match.assets import quaternions
from motion_match.baker.pipeline import bake_and_tell

SHAPES = array_shapes(min_dims=2, max_dims=2, max_side=40)


def round_trip(values, steps):
    return bytes(unpack_table(memoryview(pack_table(values.tobytes(), steps)), values.nbytes, steps))


@settings(max_examples=60)
@given(arrays(np.int16, SHAPES))
def test_any_table_of_shorts_comes_back(values):
    assert round_trip(values, values.shape[1]) == values.tobytes()


@settings(max_examples=60)
@given(arrays(np.int32, SHAPES, elements=st.integers(-(2**30), 2**30)), st.integers(-40, 40))
def test_any_table_of_whole_steps_comes_back(wholes, power):
    steps = [2.0 ** (power + column % 3) for column in range(wholes.shape[1])]
    values = wholes.astype(np.float32) * np.float32(steps)
    assert round_trip(values, steps) == values.tobytes()


def test_a_straight_line_takes_a_byte_for_each_block():
    assert len(pack_table((3 * np.arange(1600, dtype=np.int16)).tobytes(), 1)) == 100 + 2 * 3


@pytest.mark.parametrize("change", [lambda d: d[:-1], lambda d: d + b"\0", lambda d: b"\x3f" + d[1:]])
def test_bytes_that_are_no_table_are_refused(change):
    values = np.random.default_rng(0).integers(-99, 99, (50, 3), np.int16)
    with pytest.raises(ValueError, match="table"):
        unpack_table(memoryview(change(pack_table(values.tobytes(), 3))), values.nbytes, 3)


def skin_points(parents, rotations, translations, reach):
    """Each joint, and a point `reach` from it along each of its axes."""
    turns, places = [], []
    for parent, rotation, translation in zip(parents, rotations, translations, strict=True):
        turn, place = (turns[parent], places[parent]) if parent >= 0 else (np.array([0, 0, 0, 1.0]), 0)
        turns.append(quaternions.multiply(turn, quaternions.normalize(rotation)))
        places.append(place + quaternions.rotate(turn, translation))
    offsets = reach * np.vstack([np.zeros(3), np.eye(3)])
    return np.array(places)[:, None] + quaternions.rotate(np.array(turns)[:, None], offsets)


def test_the_motion_capture_takes_12_mb_and_no_point_is_a_millimetre_off(data, tmp_path):
    prepared, baked = bake_and_tell(sorted((data / "o3de_locomotion_bvh").glob("*.bvh")))
    baked.save(tmp_path / "takes.mmdb")
    assert (tmp_path / "takes.mmdb").stat().st_size <= 12e6
    database = mm.load(tmp_path / "takes.mmdb")
    parents = [bone.parent for bone in database.skeleton.bones]
    for take in prepared.takes:
        last = len(take.yaws) - 1
        for frame in (0, last // 3, last - 1):
            stored = zip(*database.sample(take.name, take.duration * frame / last).transforms, strict=True)
            found = skin_points(parents, *map(np.array, stored), 0.5)
            wanted = skin_points(parents, take.rotations[frame], take.translations[frame], 0.5)
            assert np.linalg.norm(found - wanted, axis=-1).max() < 1e-3
        travelled = np.linalg.norm(database.travel(take.name, 0, take.duration)[0])
        assert travelled == pytest.approx(np.linalg.norm(take.path[-1] - take.path[0]), abs=1e-3)
