"""For each limit in docs/limits.md, an input just past it, or far past it.

A case takes a scratch folder, prepares its input, and returns the call that must refuse it. As a program,
this makes each call in a process of its own, under a cap on memory and on time, and prints the outcomes as
JSON.
"""

import json
import os
import resource
import signal
import struct
import sys
import tempfile
import zlib
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

import motion_match as mm
from motion_match import assets
from motion_match.assets.sprites.disk import Disk
from motion_match.baker.takes.actions import Layer
from motion_match.cels.atlases import open_atlas
from motion_match.runtime import container
from motion_match.runtime.debugging import file_format
from tests import aseprite_files as ase
from tests import mannequin, sprite_sheets, walker
from tests.pycore.assets.gltf_files import Gltf, leg
from tests.pycore.assets.test_bvh import LEG

MEMORY = 512 << 20
SECONDS = 5
MB, GB = 1 << 20, 1 << 30
IDLE = walker.take("idle", rate=4)
DATABASE = walker.database(IDLE)
WALK = mannequin.glb("Walk", with_mesh=False)


def file(name, read, contents, size=0):
    """`contents` gives text, bytes or JSON. A file is brought up to `size` by a hole, which takes no disk."""

    def case(folder):
        data = contents()
        data = json.dumps(data) if isinstance(data, dict) else data
        (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
        if size:
            os.truncate(folder / name, size)
        return partial(read, folder / name)

    return case


def gltf(make):
    return lambda folder: partial(assets.load, make().save(folder / "a.glb"))


def tracks(count):
    model = leg()
    zeros = model.add("accessors", {"componentType": 5126, "count": 1_000_000, "type": "VEC3"})
    return model.clip("x", *[(1, "translation", [0], zeros)] * count)


def lasting(seconds, bones=2):
    model = Gltf([{} for _ in range(bones)], list(range(bones)))
    return model.clip("x", (1, "translation", [0, seconds], [[0, 0, 0], [1, 0, 0]]))


def walk_with(bones, slowed):
    """The mannequin's walk as a GLB, on that many more bones, and that many times as long."""
    glb = bytearray(WALK.read_bytes())
    end = 20 + int.from_bytes(glb[12:16], "little")
    document = json.loads(glb[20:end])
    nodes, extra = document["nodes"], range(len(document["nodes"]), len(document["nodes"]) + bones)
    next(node for node in nodes if node["name"] == "Head").setdefault("children", []).extend(extra)
    nodes += [{"name": f"hair{index}", "translation": [0, 0.1, 0]} for index in extra]
    document["skins"] = [{"joints": [*document["skins"][0]["joints"], *extra]}]
    for index in {sampler["input"] for sampler in document["animations"][0]["samplers"]}:
        times = document["accessors"][index]
        at = end + 8 + document["bufferViews"][times["bufferView"]].get("byteOffset", 0)
        np.frombuffer(glb, "f4", times["count"], at)[:] *= slowed
    text = json.dumps(document).encode()
    body = struct.pack("<I4s", len(text), b"JSON") + text + glb[end:]
    return glb[:8] + struct.pack("<I", 12 + len(body)) + body


def profile(clips=({},), bones=0, slowed=1, **fields):
    def case(folder):
        (folder / "man.glb").write_bytes(walk_with(bones, slowed))
        entries = [{"clip": "Walk", "name": f"walk{i}", **clip} for i, clip in enumerate(clips)]
        document = {"model": "man.glb", "animations": {"clips": entries}, **fields}
        return file("man.json", mm.bake, lambda: document)(folder)

    return case


def database_with_a_long_manifest():
    text = b"[" + b"[]," * (11 * MB) + b"0]"
    checked = struct.pack("<QQ", 32 + len(text), len(text)) + text
    return container.MAGIC + struct.pack("<II", 1, zlib.crc32(checked)) + checked


def recording_that_claims(manifest_size, tape_size):
    checked = struct.pack("<QQQ", 40, manifest_size, tape_size)
    return file_format.MAGIC + struct.pack("<II", 1, zlib.crc32(checked)) + checked


def atlas(frames, tags=0):
    def case(folder):
        sprite_sheets.grid(folder)
        meta = {
            "image": "sheet.png",
            "frameTags": [{"name": f"t{i}", "from": 0, "to": frames - 1} for i in range(tags)],
        }
        listed = [{"filename": f"{i}", "frame": {"x": 0, "y": 0, "w": 1, "h": 1}} for i in range(frames)]
        (folder / "sheet.json").write_text(json.dumps({"frames": listed, "meta": meta}))
        return partial(open_atlas, Disk(), (folder / "sheet.json").as_posix())

    return case


def excluding(count):
    hero = mm.Character(walker.database(*(replace(IDLE, name=f"{i}") for i in range(2 * count))))
    return partial(hero.exclude_clips, [f"{2 * i}" for i in range(count)])


def calling(function, *arguments, **options):
    return lambda folder: partial(function, *arguments, **options)


def user_channels(*sizes):
    return {"channels": [{"name": f"u{i}", "kind": "user", "size": size} for i, size in enumerate(sizes)]}


HERO = mm.Character(DATABASE)


def aseprite(size, frames):
    return file("a.ase", lambda path: open_atlas(Disk(), path.as_posix()), lambda: ase.file(size, frames()))


def claimed_cel(side):
    """A cel that says that it is this large."""
    return ase.chunk(0x2005, struct.pack("<7xH7xHH", 2, side, side))


CELS = mm.CelGraph({"root": "a"})
CASES = {
    "a glTF, FBX, Collada or Blender file, or one buffer": [
        file("a.glb", assets.load, lambda: "glTF", GB + 1),
        file("a.fbx", assets.load, lambda: "x", GB + 1),
    ],
    "the JSON in a glTF": [file("a.gltf", assets.load, lambda: "{", GB)],
    "a BVH": [file("a.bvh", assets.load, lambda: LEG, 256 * MB + 1)],
    "any other JSON file": [
        file("a.json", read, lambda: "{", 32 * MB + 1) for read in (mm.bake, mm.CelGraph.load)
    ],
    "bones in a file": [
        gltf(lambda: Gltf([{}] * 4097, list(range(4097)))),
        file("a.bvh", assets.load, lambda: "ROOT a {" + "JOINT a { }" * 1_000_000),
    ],
    "bones or nodes inside one another": [
        gltf(lambda: Gltf([{"children": [i + 1]} for i in range(256)] + [{}])),
        file("a.bvh", assets.load, lambda: "ROOT a {" + "JOINT a {" * 1_000_000),
    ],
    "glTF nodes": [gltf(lambda: Gltf([{}] * 100_001))],
    "glTF skins": [gltf(lambda: Gltf([{}], *[[0]] * 1001))],
    "keys in a track, or BVH frames": [
        gltf(lambda: leg().clip("x", (1, "translation", range(1_000_001), [[0, 0, 0]]))),
        file("a.bvh", assets.load, lambda: LEG.replace("Frames: 3", "Frames: 1000001")),
        file("a.bvh", assets.load, lambda: LEG + "0 0 0 0 0 0 0 0 0\n" * 5_000_000),
    ],
    "numbers in a glTF's animations": [gltf(lambda: tracks(34))],
    "the length of a clip": [gltf(lambda: lasting(14_401))],
    "bones times seconds, over all the clips of a file": [gltf(lambda: lasting(10_001, 100))],
    "nesting in a profile, schema or animation set": [file("a.json", mm.bake, lambda: "[" * 30 * MB)],
    "bones times frames in one baked clip": [profile(bones=100, slowed=2000, sample_rate=240)],
    "bones times frames in one bake": [profile([{}] * 200, slowed=1000)],
    "bones": [profile(bones=1024, slowed=300)],
    "dimensions of a schema or a search": [
        profile(schema=user_channels(200, 57)),
        calling(mm.SearchIndex, np.zeros((2, 257), "f4"), np.ones(257, "f4")),
    ],
    "tags": [profile([{"tags": [f"t{i}" for i in range(65)]}])],
    "combinations of tags and cost bias": [
        calling(walker.database, *(replace(IDLE, name=f"{i}", cost_bias=i) for i in range(1025))),
        profile([{"cost_bias": i} for i in range(1100)]),
    ],
    "layers": [calling(walker.database, IDLE, layers=[Layer(f"{i}", ("spine",)) for i in range(8)])],
    "a `.mmdb` file": [file("a.mmdb", mm.load, lambda: container.MAGIC, 2 * GB + 1)],
    "a database's manifest": [file("a.mmdb", mm.load, database_with_a_long_manifest)],
    "a `.mmrec` file, packed or unpacked": [
        file("a.mmrec", mm.Recording.load, lambda: "x", 512 * MB + 1),
        file("a.mmrec", mm.Recording.load, lambda: recording_that_claims(0, 512 * MB + 1)),
    ],
    "nodes, cels and writes in a cel graph's file": [
        file("a.json", mm.CelGraph.load, lambda: {"root": {"cels": ["a"] * 3_000_000}})
    ],
    "nesting in a cel graph": [file("a.json", mm.CelGraph.load, lambda: "[" * 30 * MB)],
    "decisions that a cel graph catches up on": [calling(mm.CelGraph, {"root": "a", "catchUp": 4097})],
    "a sprite sheet that `init` reads": [
        file("a.png", lambda path: Disk().image_size(str(path)), lambda: "x", 256 * MB + 1)
    ],
    "sprites in an atlas": [atlas(100_001)],
    "frames that an atlas's tags span": [atlas(1000, tags=20_000)],
    "pixels along a side of an Aseprite file": [aseprite((4097, 1), lambda: [[1]])],
    "pixels in an Aseprite file's frames": [aseprite((4096, 4096), lambda: [[1]] * 9)],
    "pixels in one of its cels": [aseprite((8, 8), lambda: [[1, ase.layer("a"), claimed_cel(8193)]])],
    "pixels in all of its cels": [
        aseprite((8, 8), lambda: [[1, ase.layer("a")], *[[1, claimed_cel(8192)]] * 9])
    ],
    "its layers, cels, tiles, colours and keys": [
        aseprite((1, 1), lambda: [[1, ase.tags(*[("a", 0, 999)] * 501)], *[[1]] * 999])
    ],
    "nesting of its groups": [
        aseprite((1, 1), lambda: [[1, *(ase.layer("g", level=n, group=True) for n in range(34))]])
    ],
    "memory of a batch of cel states": [calling(CELS.create_batch, 10**9)],
    "characters in a crowd": [calling(mm.Crowd, DATABASE, 1_000_001)],
    "threads of a crowd": [calling(mm.Crowd, DATABASE, 1, threads=257)],
    "excluded clips that are not neighbours": [lambda folder: excluding(513)],
    "a step, `dt`": [calling(HERO.update, 3601)],
    "a wanted velocity, along each axis": [calling(HERO.update, 0.1, (0, 0, 1001))],
    "a position, along each axis": [calling(HERO.reset, (2e9, 0, 0))],
}


def outcome(case):
    """The message with which it is refused, or what happened instead."""
    reader, writer = os.pipe()
    with tempfile.TemporaryDirectory() as folder:
        if not (child := os.fork()):
            message = "FAULT: it was accepted"
            try:
                call = case(Path(folder))
                held = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
                resource.setrlimit(resource.RLIMIT_AS, (held + MEMORY, held + MEMORY))
                signal.setitimer(signal.ITIMER_PROF, SECONDS)
                call()
            except BaseException as error:
                message = str(error) if isinstance(error, mm.MotionMatchError) else f"FAULT: {error!r}"
            os.write(writer, message[:1000].replace(folder, "").encode())
            os._exit(0)
        os.close(writer)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    with os.fdopen(reader) as pipe:
        return pipe.read() or f"FAULT: it was stopped by {signal.Signals(-status).name}"


if __name__ == "__main__":
    mm.bake([WALK])  # Imports the baker once, for all.
    rows = sys.argv[1:] or CASES
    print(json.dumps({row: list(map(outcome, CASES[row])) for row in rows}, indent=1))
