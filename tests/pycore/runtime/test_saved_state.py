import json
import struct
import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import motion_match as mm
from motion_match.runtime import saved_state
from tests import walker
from tests.pycore.runtime.driving import drive
from tests.pycore.runtime.fighter import DB


def busy():
    hero = mm.Character(DB, seed=3)
    hero.follow_path([(0, 0, 1), (4, 0, 1)])
    hero.set_weights({"path": 2})
    drive(hero, 1.5)
    hero.play_action("wave")
    drive(hero, 0.1)
    return hero


SAVED = busy().save()


def test_a_state_whose_struct_had_another_layout_is_read_by_name():
    _, _, _, text_size, layout_size, struct_size = struct.unpack_from("<8sIIIII", SAVED)
    text, memory = SAVED[28 : 28 + text_size], SAVED[28 + text_size + layout_size :]
    layout = json.loads(zlib.decompress(SAVED[28 + text_size :][:layout_size]))
    shifted = zlib.compress(
        json.dumps([["gone", 0, "d"], *([n, at + 8, kind] for n, at, kind in layout)]).encode()
    )
    body = text + shifted + b"\xff" * 8 + memory
    older = struct.pack(
        "<8sIIIII", b"MMSTATE\0", 1, zlib.crc32(body), text_size, len(shifted), struct_size + 8
    )
    hero = mm.Character(DB)
    hero.restore(older + body)
    assert drive(hero, 3).bones.tobytes() == drive(busy(), 3).bones.tobytes()


def limping():
    hero = mm.Character(DB)
    hero.add_database("injured", walker.database(walker.take("limp")))
    hero.context = "injured"
    return hero


def test_a_state_is_exact_on_a_bake_whose_files_changed_but_whose_motion_did_not():
    before, after = (walker.database(*walker.gaits(), sources={"hero.glb": digest}) for digest in "ab")
    hero, restored = mm.Character(before), mm.Character(after)
    drive(hero, 1.3, (0.5, 0, 1))
    restored.restore(hero.save())
    assert before.checksum != after.checksum
    assert drive(restored, 2, (1, 0, 0)).bones.tobytes() == drive(hero, 2, (1, 0, 0)).bones.tobytes()


def test_on_other_motion_a_state_keeps_its_place_velocity_tags_and_settings():
    limp = walker.take("limp", (0, 0, 1), tags=["hurt"])
    hero = mm.Character(walker.database(*walker.gaits(), limp, walker.take("gone")), turn_rate=3)
    hero.set_tags("hurt")
    hero.exclude_clips("gone")
    drive(hero, 3, (1, 0, 0))
    patched = mm.Character(walker.database(walker.take("new"), limp, *walker.gaits()))
    patched.restore(hero.save())
    for name in ("position", "yaw", "velocity", "turn_rate"):
        assert getattr(patched, name) == getattr(hero, name)
    assert set(drive(patched, 1, (1, 0, 0)).clips) == {"limp"}
    drive(hero, 1, (1, 0, 0))
    assert patched.position == pytest.approx(hero.position)
    patched.set_tags()  # The excluded clip that is gone is no error.


def test_a_state_remembers_its_context():
    hero = limping()
    saved = hero.save()
    hero.context = ""
    hero.restore(saved)
    assert (hero.context, drive(hero, 0.1).clips[-1]) == ("injured", "limp")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("text", "not a character's saved state"),
        (SAVED[:-1], "damaged"),
        (SAVED[:8] + b"\3" + SAVED[9:], "Upgrade"),
        (limping().save(), 'context "injured"'),
    ],
    ids=range(4),
)
def test_a_state_that_does_not_fit_is_refused_and_changes_nothing(data, message):
    hero = busy()
    with pytest.raises(mm.MotionMatchError, match=message):
        hero.restore(data)
    assert drive(hero, 0.5).bones.tobytes() == drive(busy(), 0.5).bones.tobytes()


@settings(max_examples=500)
@given(
    st.booleans(),
    st.integers(0, saved_state.STRUCT_SIZE // 4 - 1),
    st.sampled_from([-1, 1, 40, 2**31 - 1, 0x7F800000, -(2**31)]),
)
def test_a_valid_checksum_does_not_vouch_for_the_memory(other_motion, word, value):
    named, memory = saved_state.unpack(SAVED)
    named["motion"] += other_motion
    tampered = memory[: 4 * word] + struct.pack("<i", value) + memory[4 * word + 4 :]
    hero = mm.Character(DB)
    hero.on_event(lambda _: None)
    try:
        hero.restore(saved_state.pack(named, tampered))
    except mm.MotionMatchError as error:
        assert "damaged" in str(error)
    for action in ("attack", "wave", "flinch"):
        hero.update(0.3)
        hero.play_action(action)
    assert hero.clip in [clip.name for clip in DB.clips] and len(hero.pose.transforms) == 11
