import json
import math
import struct
import subprocess
import sys
import zlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import motion_match as mm
from motion_match.runtime import container
from tests import walker
from tests.pycore.runtime import fighter

DB = walker.database(*walker.gaits(), walker.take("arc", (0, 0, 1.0), turn=0.5))
BYTES = bytes(DB._data)


def test_it_opens_as_it_was_saved(tmp_path):
    DB.save(tmp_path / "é dir" / "hero.mmdb")
    again = mm.load(tmp_path / "é dir" / "hero.mmdb")
    assert [clip.name for clip in again.clips] == ["idle", "walk", "run", "arc"]
    assert np.asarray(again.features).shape == (len(DB), 27)
    assert np.array_equal(again.features, DB.features)


def test_the_same_takes_give_the_same_bytes():
    assert bytes(walker.database(*walker.gaits())._data) == bytes(walker.database(*walker.gaits())._data)


def test_the_header_is_as_documented():
    magic, version, checksum, size, manifest_size = struct.unpack_from("<8sIIQQ", BYTES)
    assert (magic, version, size) == (b"\x89MMDB\r\n\x1a", 2, len(BYTES))
    assert checksum == zlib.crc32(BYTES[16:])
    assert all(
        offset % 64 == 0 for offset, *_ in json.loads(BYTES[32 : 32 + manifest_size])["sections"].values()
    )


@given(st.integers(0, 27), st.integers(-3, 3))
def test_a_sampled_foot_is_where_the_closed_form_puts_it(frame, cycles):
    clip = DB.clips[1]
    time = clip.duration * frame / (clip.frame_count - 1)
    expected, _ = walker.ankle("left", (0, 0, 1.2), time)
    pose = DB.sample("walk", time + cycles * clip.duration)
    assert pose.bone_position("left_foot") == pytest.approx(expected, abs=2e-4)
    assert pose.bone_position("Left_Foot") == pose.bone_position("left_foot")


@given(st.floats(0, 1), st.floats(-8, 8))
def test_the_cycles_of_a_turning_loop_compose_into_a_circle(start, seconds):
    position, yaw = DB.travel("arc", start, seconds)
    assert yaw == pytest.approx(0.5 * seconds, abs=1e-4)
    assert position == pytest.approx((2 * (1 - math.cos(yaw)), 0, 2 * math.sin(yaw)), abs=1e-3)


def test_a_crossfade_passes_from_one_pose_to_the_other():
    upright, leaning = DB.sample("idle", 0), DB.sample("run", 0)
    for weight in (0, 0.5, 1):
        x, _, _, w = upright.crossfade(leaning, weight).bone_rotation("spine")
        assert 2 * math.atan2(x, w) == pytest.approx(0.3 * weight, abs=1e-3)


def test_a_pose_can_be_made_from_transforms():
    pose = DB.sample("walk", 0.3)
    assert DB.pose(pose.transforms).bone_position("left_toe") == pose.bone_position("left_toe")
    with pytest.raises(mm.MotionMatchError, match="not of this skeleton"):
        DB.pose(pose.transforms[:-1])


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "not a motion database"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (BYTES[:20], "damaged"),
        (BYTES[:-1], "damaged"),
        (BYTES[:-70] + b"\xff\x55" + BYTES[-68:], "checksum"),
        (BYTES[:8] + b"\x03" + BYTES[9:], "version 3.*Upgrade"),
    ],
    ids=range(6),
)
def test_a_bad_file_is_named_with_its_fix(tmp_path, data, message):
    (tmp_path / "hero.mmdb").write_bytes(data)
    with pytest.raises(mm.MotionMatchError, match=f"hero.mmdb: .*{message}"):
        mm.load(tmp_path / "hero.mmdb")


def test_missing_things_get_a_suggestion(tmp_path):
    DB.save(tmp_path / "hero.mmdb")
    with pytest.raises(mm.MotionMatchError, match=r'Did you mean "hero\.mmdb"'):
        mm.load(tmp_path / "heor.mmdb")
    with pytest.raises(mm.MotionMatchError, match='Did you mean "walk"'):
        DB.sample("wakl", 0)
    with pytest.raises(mm.MotionMatchError, match='Did you mean "left_toe"'):
        DB.sample("walk", 0).bone_position("left_toes")
    with pytest.raises(mm.MotionMatchError, match='schema "locomotion", not "locomotion_hands"'):
        mm.load(tmp_path / "hero.mmdb", schema="locomotion_hands")


def places(value):
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(item, dict | list):
            yield from places(item)


def opens_or_is_refused(manifest, sections):
    try:
        hero = mm.Character(mm.Database(container.pack(manifest, sections, "x")))
    except mm.MotionMatchError as error:
        return "damaged" in str(error)
    hero.on_event(lambda _: None)
    for action in hero.database.actions * 2:
        hero.update(0.45, (0, 0, 2))
        hero.play_action(action, 1.0, target=(1, 0, 1))
    return hero.clip in [clip.name for clip in hero.database.clips] and len(hero.pose.transforms) == 11


@settings(max_examples=300)
@given(st.data(), st.sampled_from([-1, 0, 1, 5, 2**31 - 1, 2**40, 1e30, -0.5, "x", None, [], {}, True]))
def test_a_valid_checksum_does_not_vouch_for_the_manifest(data, value):
    manifest, sections = container.unpack(fighter.DB._data, "x")
    manifest["packed"] = {}
    spots = [spot for spot in places(manifest) if spot[1] != "packed"]
    holder, key = spots[data.draw(st.integers(0, len(spots) - 1))]
    holder[key] = value
    assert opens_or_is_refused(manifest, {name: bytes(section) for name, section in sections.items()})


@pytest.mark.parametrize("field", ["rotating", "moving"])
def test_a_number_in_place_of_a_list_is_not_taken_for_a_size_to_allocate(field):
    manifest, sections = container.unpack(fighter.DB._data, "x")
    manifest["poses"][field] = 2**50
    with pytest.raises(mm.MotionMatchError, match="damaged"):
        mm.Database(container.pack(manifest, {name: bytes(part) for name, part in sections.items()}, "x"))


@settings(max_examples=200)
@given(st.data(), st.sampled_from([b"\xff" * 4, b"\xff\xff\x7f\x7f", b"\0\0\x80\x7f", bytes(4), b""]))
def test_a_valid_checksum_does_not_vouch_for_the_sections(data, word):
    manifest, views = container.unpack(fighter.DB._data, "x")
    sections = {name: bytearray(section) for name, section in views.items()}
    section = sections[data.draw(st.sampled_from(sorted(filter(sections.get, sections))))]
    at = 4 * data.draw(st.integers(0, len(section) // 4 - 1))
    section[at : at + 4] = word
    assert opens_or_is_refused(manifest, sections)


def test_playing_needs_only_the_standard_library_and_cffi(tmp_path):
    DB.save(tmp_path / "hero.mmdb")
    script = f"""
import sys
sys.path = {sys.path!r}
before = set(sys.modules)
import motion_match as mm
mm.Character(mm.load({str(tmp_path / "hero.mmdb")!r})).update(0.1, (0, 0, 1))
print(*sorted({{name.split(".")[0] for name in set(sys.modules) - before}} - sys.stdlib_module_names))
"""
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert loaded.split() == ["_cffi_backend", "motion_match"]
