"""Writes .aseprite files, as Aseprite describes the format. It shares no code with the reader.

As a program, it writes the manual's knight.
"""

import struct
import zlib
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

DIRECTIONS = ["forward", "reverse", "pingpong", "pingpong_reverse"]


def chunk(kind, body):
    return struct.pack("<IH", len(body) + 6, kind) + body


def text(name):
    return struct.pack("<H", len(name.encode())) + name.encode()


def layer(name, flags=1, level=0, mode=0, opacity=255, group=False, tileset=None):
    """In `flags`, 1 is visible, 8 the background and 64 a reference."""
    kind, tail = (int(group), b"") if tileset is None else (2, struct.pack("<I", tileset))
    return chunk(0x2004, struct.pack("<HHH4xHB3x", flags, kind, level, mode, opacity) + text(name) + tail)


def cel(number, pixels, x=0, y=0, opacity=255, z=0, raw=False):
    """`pixels` is an array or an image; a frame's number, for a link; or an array of uint32, for tiles."""
    if isinstance(pixels, int):
        kind, body = 1, struct.pack("<H", pixels)
    else:
        pixels = np.asarray(pixels)
        kind, body = (
            3 if pixels.dtype == np.uint32 else 0 if raw else 2,
            struct.pack("<HH", *pixels.shape[1::-1]),
        )
        body += struct.pack("<HIIII10x", 32, 0x1FFFFFFF, 1 << 31, 1 << 30, 1 << 29) * (kind == 3)
        body += pixels.tobytes() if raw else zlib.compress(pixels.tobytes())
    return chunk(0x2005, struct.pack("<HhhBHh5x", number, x, y, opacity, kind, z) + body)


def note(words):
    return chunk(0x2020, struct.pack("<I", 1) + text(words))


def tags(*spans):
    """Each is a name, a first and a last frame, and perhaps a direction and a repeat."""
    body = struct.pack("<H8x", len(spans))
    for name, first, last, direction, repeat in (span + ("forward", 0)[len(span) - 3 :] for span in spans):
        body += struct.pack("<HHBH10x", first, last, DIRECTIONS.index(direction), repeat) + text(name)
    return chunk(0x2018, body)


def slice_(name, keys):
    """By frame: x, y, width and height, and perhaps a pivot's x and y."""
    has_pivot = any(len(key) == 6 for key in keys.values())
    body = b"".join(struct.pack("<IiiII" + "ii" * has_pivot, frame, *key) for frame, key in keys.items())
    return chunk(0x2022, struct.pack("<II4x", len(keys), 2 * has_pivot) + text(name) + body)


def palette(colours, old=False):
    if old:
        return chunk(
            4, struct.pack("<HBB", 1, 0, len(colours)) + b"".join(bytes(each[:3]) for each in colours)
        )
    entries = b"".join(b"\0\0" + bytes(each) for each in colours)
    return chunk(0x2019, struct.pack("<III8x", len(colours), 0, len(colours) - 1) + entries)


def tileset(tiles):
    packed = zlib.compress(np.concatenate(tiles).tobytes())
    head = struct.pack("<IIIHH16x", 0, 6, len(tiles), *tiles[0].shape[1::-1])
    return chunk(0x2023, head + text("") + struct.pack("<I", len(packed)) + packed)


def file(size, frames, bits=32, flags=1, clear=0):
    """A frame is its milliseconds and then its chunks."""
    body = b""
    for milliseconds, *chunks in frames:
        data = b"".join(chunks)
        body += struct.pack("<IHHH2xI", len(data) + 16, 0xF1FA, len(chunks), milliseconds, len(chunks)) + data
    head = struct.pack(
        "<IHHHHHIH8xB99x", len(body) + 128, 0xA5E0, len(frames), *size, bits, flags, 100, clear
    )
    return head + body


SIZE = (32, 32)
SIDES = {"down": (0, 1), "right": (1, 0), "up": (0, -1)}
HITS = {"down": (10, 22, 12, 10), "right": (21, 10, 11, 12), "up": (10, 0, 12, 9)}


def body(action, side, step):
    """A small knight. No two of its drawings are alike."""
    image = Image.new("RGBA", SIZE)
    pen, bob, stride = ImageDraw.Draw(image), step % 2, (step - 1) * 2 * (action == "run")
    pen.rectangle((12 + stride // 2, 22, 14 + stride // 2, 27 - max(stride, 0)), "#3b2a1a")
    pen.rectangle((17 - stride // 2, 22, 19 - stride // 2, 27 + min(stride, 0)), "#3b2a1a")
    pen.rectangle((11, 14 + bob, 20, 22), "#b13e53" if action == "attack" else "#3b5dc9")
    pen.rectangle((12, 6 + bob, 19, 13 + bob), "#734c2e" if side == "up" else "#f4c99b")
    for x in {"down": (14, 17), "right": (18,), "up": ()}[side]:
        pen.line((x, 9 + bob, x, 10 + bob), "#1a1c2c")
    pen.point((12 + step, 21), "#ffcd75" if action == "idle" else "#38b764")
    return image


def weapon(action, side, step, colour="#f4f4f4"):
    image, (x, y) = Image.new("RGBA", SIZE), SIDES[side]
    reach = 15 if (action, step) == ("attack", 1) else 8
    ImageDraw.Draw(image).line(
        (16 + 5 * x + 5 * y, 17 + 5 * y, 16 + reach * x + 5 * y, 17 + reach * y), colour, 2
    )
    return image


def hero(attack_ms=100, attack_steps=(0, 1, 2), idle_steps=(0, 1), run_ms=200, has_sketch=True):
    """Idles, runs and attacks in three directions. The layers are body, sword, a hidden axe and a sketch.

    The attack's step 1 has the slice "hit" and the event "swoosh", and every frame has the slice "hand".
    """
    steps = {"idle": idle_steps, "run": (0, 1, 2), "attack": attack_steps}
    frames, spans, hit, hand = [], [], {}, {}
    for action in steps:
        for side in SIDES:
            spans.append((f"{action}_{side}", len(frames), len(frames) + len(steps[action]) - 1))
            for step in steps[action]:
                drawn = (
                    body(action, side, step),
                    weapon(action, side, step),
                    weapon(action, side, step, "#ef7d57"),
                )
                hand[len(frames)] = 20, 16 + step, 2, 2, 1, 0
                frames.append(
                    [{"attack": attack_ms, "run": run_ms}.get(action, 200), *map(cel, range(3), drawn)]
                )
                if (action, step) == ("attack", 1):
                    frames[-1].append(note("event:swoosh"))
                    hit |= {len(frames) - 1: HITS[side], len(frames): (0, 0, 0, 0)}
    layers = [layer("body"), layer("sword"), layer("axe", 0)]
    sketch = [layer("sketch", 65), cel(3, Image.new("RGBA", SIZE, "#c0ffee"), raw=True)]
    frames[0][1:1] = layers + sketch * has_sketch
    frames[0] += [tags(*spans), slice_("hit", hit), slice_("hand", hand)]
    return file(SIZE, frames)


def drawing(action, side, step, layers=(body, weapon)):
    image = Image.new("RGBA", SIZE)
    for draw in layers:
        image.alpha_composite(draw(action, side, step))
    return image


if __name__ == "__main__":
    (Path(__file__).parents[1] / "docs/knight.aseprite").write_bytes(hero(run_ms=100, has_sketch=False))
