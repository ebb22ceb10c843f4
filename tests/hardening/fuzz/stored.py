"""The files that a game loads. Checksums are made valid, so that the damage reaches the code behind them.

A target takes a scratch folder, and returns a function that tries one damaged file.
"""

import json
import math
import struct
import zlib
from contextlib import suppress
from itertools import chain

import motion_match as mm
from motion_match.runtime import container, saved_state
from motion_match.runtime.debugging import file_format
from tests.hardening.fuzz import damage
from tests.pycore.cels.random_graphs import random_calls, random_graph
from tests.pycore.runtime import fighter
from tests.pycore.runtime.debugging.test_replay import brawl, with_all


def check_finite(hero):
    numbers = chain(hero.position, *chain(*hero.pose.transforms))
    assert all(map(math.isfinite, numbers)), "the pose is not finite"


def play(hero, dice, check=check_finite):
    hero.on_event(lambda event: event.name + event.clip)
    recorder = mm.Recorder(hero, 1)
    for _ in range(8):
        hero.update(dice.choice([1 / 60, 0.2, 0.45, 3]), (dice.uniform(-2, 2), 0, dice.choice([0, 2])))
        check(hero)
        if hero.database.actions and dice.random() < 0.6:
            hero.play_action(dice.choice(hero.database.actions), dice.uniform(-3, 3), target=(1, 0, 1))
        elif dice.random() < 0.3:
            hero.force(dice.choice(hero.database.clips).name, dice.random())
    recorder.explain()
    hero.restore(hero.save())


def sealed_database(manifest, body):
    text = json.dumps(manifest).encode()
    rest = text + bytes(-(32 + len(text)) % 64) + body
    checked = struct.pack("<QQ", 32 + len(rest), len(text)) + rest
    return container.MAGIC + struct.pack("<II", 2, zlib.crc32(checked)) + checked


def opened_database(data):
    """The manifest, with its table of sections, and the bytes that the table points into."""
    end = 32 + int.from_bytes(data[24:32], "little")
    return json.loads(data[32:end]), data[end + -end % 64 :]


def database(folder):
    whole_manifest, whole_body = opened_database(bytes(fighter.DB._data))

    def attempt(dice):
        manifest, body, table = whole_manifest, whole_body, whole_manifest["sections"]
        if (part := dice.choice(["manifest", "manifest", "offsets", "section", "order"])) == "manifest":
            manifest = damage.document(manifest, dice)
        elif part == "offsets":
            name = dice.choice(list(table))
            offset = 64 * dice.randrange(len(body) // 64)
            moved = (
                damage.document(table, dice) if dice.random() < 0.3 else {name: [offset, *table[name][1:]]}
            )
            manifest = manifest | {"sections": table | moved}
        else:
            at, size, _ = table["order" if part == "order" else dice.choice(list(table))]
            body = body[:at] + damage.words(body[at : at + size], dice) + body[at + size :]
        opened = mm.Database(sealed_database(manifest, body))
        movement = dice.choice(["controller", "root_motion", "blend"])
        transition = dice.choice(["inertialization", "crossfade", "dead_blending"])
        hero = mm.Character(
            opened, ground=lambda x, z: 0.1 * math.sin(z), movement=movement, transition=transition
        )
        hero.look(1.0)
        play(hero, dice)
        hero.bone_position(opened.skeleton.bones[-1].name)
        hero.set_tags(excluded=opened.tags[:1])
        hero.set_weights({opened.schema.channels[0].name: 2})
        mm.Crowd(opened, 2).update(0.2, [(0, 0, 1)] * 2)

    return attempt


def state(folder):
    saves = []
    for action in fighter.DB.actions:
        hero = mm.Character(fighter.DB, transition="crossfade" if len(saves) % 2 else "inertialization")
        hero.follow_path([(0, 0, 1), (4, 0, 1)])
        hero.set_weights({"path": 2})
        for frame in range(40):
            hero.update(1 / 60)
            if frame == 30:
                hero.play_action(action, target=(1, 0, 1))
        saves.append(hero.save())

    def attempt(dice):
        named, memory = saved_state.unpack(dice.choice(saves))
        layout = saved_state._own_layout()
        if (part := dice.choice(["memory"] * 4 + ["names", "layout"])) == "memory":
            memory = damage.words(memory, dice)
        elif part == "names":
            named = damage.document(named, dice)
        else:
            layout = zlib.compress(
                json.dumps(damage.document(json.loads(zlib.decompress(layout)), dice)).encode()
            )
        text = json.dumps(named).encode()
        sizes = len(text), len(layout), saved_state.STRUCT_SIZE
        body = text + layout + memory
        hero = mm.Character(fighter.DB)
        hero.restore(saved_state.MAGIC + struct.pack("<5I", 1, zlib.crc32(body), *sizes) + body)
        play(hero, dice, check=lambda hero: hero.pose)  # A forged number may give any pose.

    return attempt


def recording(folder):
    path = folder / "run.mmrec"
    wholes = []
    for seed in range(4):
        brawl(seed, frames=30)[0].recording().save(path)
        wholes.append(file_format.unpack(path.read_bytes(), ""))

    def attempt(dice):
        manifest, tape = dice.choice(wholes)
        if dice.random() < 0.3:
            manifest = damage.document(manifest, dice)
        else:
            at = 4 * dice.choice([0, dice.randrange(len(tape) // 4)])
            tape = tape[:at] + damage.words(tape[at:], dice)
        path.write_bytes(file_format.pack(manifest, tape))
        loaded = mm.Recording.load(path)
        assert len(list(loaded)) == len(loaded) and repr(loaded)
        replay = with_all(loaded)
        replay.compare()
        replay.seek(dice.randrange(len(loaded)))
        replay.explain()
        replay.scene()

    return attempt


def _graph_for_a_file(dice):
    while True:
        with suppress(ValueError):  # Some hold themselves, which JSON cannot say.
            return json.loads(json.dumps(random_graph(dice)))


def graph(folder):
    path = folder / "hero.cels.json"

    def attempt(dice):
        definition, part = _graph_for_a_file(dice), dice.choice(["fields", "text", "save"])
        data = json.dumps(damage.document(definition, dice) if part == "fields" else definition).encode()
        path.write_bytes(damage.text(data, dice) if part == "text" else data)
        loaded = mm.CelGraph.load(path)
        cels = loaded.create()
        for name, arguments in random_calls(dice, 20):
            getattr(cels, name)(*arguments)
            if part == "save":
                with suppress(mm.MotionMatchError):
                    cels.restore(damage.document(cels.save(), dice))
        cels.trace()
        loaded.create_batch(3).tick(0.3)

    return attempt
