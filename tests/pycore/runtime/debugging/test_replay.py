"""Recording and replaying, against what the recorded character was seen to do."""

import contextlib
import json
import math
import random
import struct
import zlib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import motion_match as mm
from motion_match._native import tape
from motion_match.runtime.debugging import file_format
from tests import walker
from tests.pycore.runtime import fighter

DT = 1 / 60
GAITS = walker.database(*walker.gaits())
SNEAKING = walker.database(walker.take("lurk", tags=["idle"], lean=0.6), walker.take("creep", (0, 0, 0.8)))


def look(character):
    return character.clip, character.time, character.pose.transforms


def meddle(hero, dice, saves):
    """Any of the things that a game may do between two frames."""
    direction = dice.uniform(-3, 3)
    fighting = not hero.context
    dice.choice(
        [
            lambda: fighting and hero.play_action(dice.choice(hero.database.actions), direction),
            lambda: fighting and hero.play_action("lunge", target=(1, 0, 2)),
            lambda: fighting and hero.release_action("block"),
            lambda: hero.cancel_action(),
            lambda: hero.force(dice.choice(hero.database.clips).name, 0.2),
            lambda: hero.reset((direction, 0, 1), direction),
            lambda: hero.blend_from(fighter.DB.sample("wave", 0.5)),
            lambda: hero.set_tags(excluded=dice.choice([[], ["run"]]), favoured=dice.choice([[], ["walk"]])),
            lambda: hero.exclude_clips(dice.choice([[], ["walk"]])),
            lambda: hero.set_weights(dice.choice([{}, {"path": 0.3}])),
            lambda: hero.follow_path(dice.choice([[], [(1, 0, 1), (3, 0, direction)]])),
            lambda: hero.carry((0.1, 0, 0), 0.1),
            lambda: hero.look(direction),
            lambda: setattr(hero, "context", dice.choice(["", "", "sneak"])),
            lambda: setattr(hero, "movement", dice.choice(["controller", "root_motion", "blend"])),
            lambda: setattr(hero, "transition", dice.choice(["crossfade", "dead_blending"])),
            lambda: saves.append(hero.save()),
            lambda: saves and hero.restore(dice.choice(saves)),
        ]
    )()


def brawl(seed, frames=400, megabytes=8):
    """The recorder, or None with no megabytes, and what was seen in each frame."""
    dice, saves, seen, velocity = random.Random(seed), [], [], (0, 0, 0)
    hero = mm.Character(fighter.DB, ground=lambda x, z: 0.1 * math.sin(z), seed=seed)
    hero.add_database("sneak", SNEAKING)
    hero.update(0.3, (1, 0, 0))
    recorder = megabytes and mm.Recorder(hero, megabytes)
    for _ in range(frames):
        if dice.random() < 0.05:
            velocity = dice.choice([(0, 0, 0), (dice.uniform(-3, 3), 0, dice.uniform(-3, 3))])
        if dice.random() < 0.1:
            meddle(hero, dice, saves)
        hero.update(dice.choice([DT, DT, 1 / 144, 0.05]), velocity)
        seen.append(look(hero))
    return recorder, seen


def stroll(database=GAITS, prepare=lambda hero: None):
    hero = mm.Character(database)
    recorder = mm.Recorder(hero, 8)
    prepare(hero)
    for speed in (0, 1.2, 3, 0):
        for _ in range(120):
            hero.update(DT, (0, 0, speed))
    return recorder.recording()


def with_all(recording):
    checksums = {each.checksum for each in recording._catalogues}
    return mm.Replay(recording, *(each for each in (SNEAKING, fighter.DB) if each.checksum in checksums))


@settings(max_examples=12)
@given(seed=st.integers(0, 10_000))
def test_any_run_replays_from_its_file_to_the_same_poses_in_any_order(tmp_path_factory, seed):
    recorder, seen = brawl(seed)
    path = tmp_path_factory.mktemp("run") / "run.mmrec"
    recorder.recording().save(path)
    recording = mm.Recording.load(path)
    assert [(frame.clip, frame.time) for frame in recording] == [each[:2] for each in seen]
    replay = with_all(recording)
    comparison = replay.compare()
    assert comparison.identical and not comparison.differences and not replay.altered
    for frame in random.Random(seed).choices(range(len(seen)), k=12):
        replay.seek(frame)
        assert look(replay) == seen[frame]


def test_recording_changes_nothing():
    assert brawl(3)[1] == brawl(3, megabytes=0)[1]


def test_a_scrubbed_frame_is_explained_as_it_was_when_live():
    hero = mm.Character(GAITS)
    recorder, live = mm.Recorder(hero, 4), []
    for frame in range(200):
        hero.update(DT, (0, 0, frame / 60))
        live.append((recorder.explain(), recorder.scene()))
    replay = mm.Replay(recorder.recording(), GAITS)
    for frame in range(199, -1, -7):
        replay.seek(frame)
        assert (replay.explain(), replay.scene()) == live[frame]


def test_moving_and_observing_are_not_mistaken_for_jumps():
    """A field that they write belongs in mm_body, or an altered replay would keep starting over."""
    hero = mm.Character(fighter.DB, collide=lambda start, end: (*end[:2], min(end[2], 2)), movement="blend")
    recorder = mm.Recorder(hero, 4)
    hero.follow_path([(0, 0, 1), (0, 0, 5)])
    for frame in range(300):
        hero.update(DT)
        hero.carry((0.001, 0, 0))
        if frame == 150:
            hero.play_action("lunge", target=(1, 0, 1))
    assert sum("jump" in call.parts for call in tape.calls(recorder.recording()._tape)) == 1


def test_a_full_recorder_keeps_the_latest_frames():
    recorder, seen = brawl(5, frames=3000, megabytes=1)
    recording = recorder.recording()
    assert 400 < len(recording) < 3000 and recording.start > 0
    replay = with_all(recording)
    assert replay.compare().identical
    replay.seek(0)
    assert look(replay) == seen[-len(recording)]


def test_requests_are_listed_with_their_answers():
    hero = mm.Character(fighter.DB)
    recorder = mm.Recorder(hero, 1)
    hero.play_action("hit")
    hero.update(DT)
    hero.play_action("attack")
    recorder.stop()
    hero.update(DT)
    recording = recorder.recording()
    assert len(recording) == 1
    assert [(each.action, each.answer) for each in recording.entries] == [
        ("hit", "started"),
        ("attack", "outranked"),
    ]


def test_other_weights_choose_what_a_character_with_those_weights_chooses():
    weights = {"path": 0.01, "velocity": 0.01}
    recording, truth = stroll(), stroll(prepare=lambda hero: hero.set_weights(weights))
    replay = mm.Replay(recording, GAITS, weights=weights)
    differences = replay.compare().differences
    differing = [i for i, (a, b) in enumerate(zip(recording, truth, strict=True)) if a.clip != b.clip]
    assert differing == [
        frame
        for each in differences
        if each.recorded_clip != each.replayed_clip
        for frame in range(each.first_frame, each.first_frame + each.frame_count)
    ]
    assert differing
    for frame in (300, 200, 479):
        replay.seek(frame)
        assert (replay.clip, replay.time) == (truth[frame].clip, truth[frame].time)


def test_another_bake_differs_only_where_its_clips_do():
    idle, walk, _ = walker.gaits()
    other = walker.database(walker.take("sprint", (0, 0, 3.0), tags=["fast"], lean=0.3), walk, idle)
    differences = mm.Replay(stroll(), other).compare().differences
    longest = max(differences, key=lambda each: each.frame_count)
    assert (longest.recorded_clip, longest.replayed_clip) == ("run", "sprint")
    assert differences[0].start > 4


def test_tags_clips_and_actions_are_found_by_name_in_another_bake():
    def prepare(hero):
        hero.exclude_clips("run")
        hero.set_tags(favoured="walk")
        hero.play_action("wave")
        hero.play_action("attack")

    actions = fighter.ACTIONS[1::-1]
    other = walker.database(*fighter.TAKES[:10][::-1], actions=actions)
    replay, clips = mm.Replay(stroll(fighter.DB, prepare), other), []
    for frame in range(len(replay.recording)):
        replay.seek(frame)
        clips.append(replay.clip)
    assert clips[0] == "attack1" and clips[330] == "walk" and "run" not in clips


def test_the_first_format_is_still_read():
    recording = mm.Recording.load(Path(__file__).with_name("stroll_v1.mmrec"))
    assert [entry.clip for entry in recording.entries][:2] == ["walk", "run"]
    assert recording[-1].velocity == (0, 0, 3)
    replay = mm.Replay(recording, GAITS)
    replay.seek(len(recording) - 1)
    assert replay.clip == "run"


def rewritten(path, edit):
    manifest, calls = file_format.unpack(path.read_bytes(), "")
    calls = bytearray(calls)
    edit(manifest, calls)
    edited = path.with_name("edited.mmrec")
    edited.write_bytes(file_format.pack(manifest, bytes(calls)))
    return edited


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "run.mmrec"
    brawl(1, frames=40)[0].recording().save(path)
    return path


def test_fields_and_parts_of_another_release_are_matched_by_name(saved):
    def edit(manifest, calls):
        for field in manifest["layouts"]["mm_settings"]["fields"]:
            field[0] = field[0].replace("search_interval", "retired")
        manifest["layouts"]["mm_call"]["fields"].append(["novel", 0, "d"])
        manifest["novel"] = 1
        calls[:0] = struct.pack("<II", 77, 3) + bytes(8)

    assert with_all(mm.Recording.load(rewritten(saved, edit))).compare().identical


def test_the_file_is_as_documented(saved):
    data = saved.read_bytes()
    magic, version, checksum, size, manifest_size, tape_size = struct.unpack_from("<8sIIQQQ", data)
    assert (magic, version, checksum, size) == (b"\x89MMREC\n\x1a", 2, zlib.crc32(data[16:]), len(data))
    assert json.loads(data[40 : 40 + manifest_size])["databases"][0]["checksum"] == fighter.DB.checksum
    assert len(zlib.decompress(data[40 + manifest_size :])) == tape_size


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda data: b"", "not a recording"),
        (lambda data: data[:20], "ends inside its header"),
        (lambda data: data[:-1], "should hold"),
        (lambda data: data[:-1] + bytes([data[-1] ^ 1]), "checksum"),
        (lambda data: data[:8] + b"\3" + data[9:], "Upgrade Motion Match"),
        (lambda data: b"version https://git-lfs.github.com/spec/v1", "git lfs pull"),
        (lambda data: file_format.pack({}, b""), "do not fit"),
    ],
)
def test_a_bad_file_is_refused_by_name(saved, tmp_path, edit, message):
    (tmp_path / "bad.mmrec").write_bytes(edit(saved.read_bytes()))
    with pytest.raises(mm.MotionMatchError, match=f"bad.mmrec: .*{message}"):
        mm.Recording.load(tmp_path / "bad.mmrec")


@settings(max_examples=150)
@given(seed=st.integers(0, 2**32))
def test_a_garbled_tape_with_a_good_checksum_plays_or_is_refused(saved, seed):
    dice = random.Random(seed)
    words = [
        b"\xff\xff\xff\xff",
        b"\xff\xff\xff\x7f",
        b"\0\0\x80\x7f",
        b"\x63\0\0\0",
        b"\0\0\0\x7e",
        b"\1\0\0\0",
    ]

    def edit(manifest, calls):
        for _ in range(6):
            at = 4 * dice.randrange(len(calls) // 4)
            calls[at : at + 4] = dice.choice(words)

    with contextlib.suppress(mm.MotionMatchError):
        replay = with_all(mm.Recording.load(rewritten(saved, edit)))
        replay.compare()
        assert sum(replay.explain().verdicts.values()) == len(replay.database)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: mm.Recorder(GAITS), "not a character"),
        (lambda: mm.Recorder(mm.Crowd(GAITS, 2)[0]), "member of a crowd"),
        (lambda: mm.Recorder(mm.Character(GAITS), 1e6), "megabytes"),
        (lambda: mm.Recorder(mm.Character(GAITS)).recording(), "nothing has been recorded"),
        (lambda: mm.Replay(stroll()), "Name one database"),
        (lambda: mm.Replay(stroll(), GAITS, weights={"pth": 1}), 'Did you mean "path"'),
        (lambda: mm.Replay(stroll(), GAITS, weights={"path": -1}), "finite number"),
        (lambda: mm.Replay(stroll(), GAITS).seek(480), "Pass 0 to 479"),
    ],
)
def test_misuse_says_what_to_do(call, message):
    with pytest.raises(mm.MotionMatchError, match=message):
        call()
