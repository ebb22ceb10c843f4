"""Six small drawings, written out as each exporter would. No two look alike, turned or flipped."""

import json

import numpy as np
from PIL import Image

SIZE = (16, 20)
NAMES = ["idle_0", "idle_1", "run_1", "run_2", "run_10", "jump"]


def drawing(index):
    pixels = np.zeros((SIZE[1], SIZE[0], 4), np.uint8)
    patch = pixels[2 + index : 17, 1 + index % 3 : 10 + index % 2]
    patch[:] = np.random.default_rng(index).integers(40, 256, patch.shape)
    patch[..., 3] = 255
    return Image.fromarray(pixels)


def pack(folder, rotate):
    """Writes sheet.png with trimmed drawings, and yields (name, x, y, w, h upright, left, top, rotated)."""
    sheet = Image.new("RGBA", (20 * len(NAMES), 24))
    for index, name in enumerate(NAMES):
        box = drawing(index).getbbox()
        trimmed, rotated = drawing(index).crop(box), rotate and index % 2 == 1
        sheet.paste(trimmed.rotate(-90, expand=True) if rotated else trimmed, (20 * index + 1, 2))
        yield name, 20 * index + 1, 2, *trimmed.size, *box[:2], rotated
    sheet.save(folder / "sheet.png")


def json_frames(folder, rotate):
    return {
        f"{name}.png": {
            "frame": {"x": x, "y": y, "w": w, "h": h},
            "rotated": rotated,
            "trimmed": True,
            "spriteSourceSize": {"x": left, "y": top, "w": w, "h": h},
            "sourceSize": {"w": SIZE[0], "h": SIZE[1]},
        }
        for name, x, y, w, h, left, top, rotated in pack(folder, rotate)
    }


def as_array(frames):
    return [{"filename": name, **frame} for name, frame in frames.items()]


def write_json(folder, document):
    (folder / "sheet.json").write_text(json.dumps(document, indent=1))
    return folder / "sheet.json"


def aseprite(folder, tags=None, array=False):
    listed = enumerate(json_frames(folder, False).values())
    frames = {f"hero {i + 7}.aseprite": frame | {"duration": 100 + 50 * (i == 1)} for i, frame in listed}
    tags = tags or [{"name": "idle", "from": 0, "to": 1}, {"name": "run", "from": 2, "to": 4}]
    meta = {"image": "C:\\art\\sheet.png", "frameTags": tags}
    return write_json(folder, {"frames": as_array(frames) if array else frames, "meta": meta})


def texture_packer(folder):
    return write_json(folder, {"frames": json_frames(folder, True), "meta": {"image": "sheet.png"}})


def phaser(folder):
    return write_json(
        folder, {"textures": [{"image": "sheet.png", "frames": as_array(json_frames(folder, True))}]}
    )


def write_xml(folder, rows):
    text = '<?xml version="1.0" encoding="UTF-8"?>\n'
    text += '<TextureAtlas imagePath="renamed.png">\n{}\n</TextureAtlas>\n'
    (folder / "sheet.xml").write_text(text.format("\n".join(rows)))
    return folder / "sheet.xml"


def starling(folder):
    rows = [
        f'<SubTexture name="{name}" x="{x}" y="{y}" '
        f'width="{h if rotated else w}" height="{w if rotated else h}" '
        f'frameX="{-left}" frameY="{-top}" frameWidth="16" frameHeight="20" '
        f'rotated="{str(rotated).lower()}"/>'
        for name, x, y, w, h, left, top, rotated in pack(folder, True)
    ]
    return write_xml(folder, rows)


def generic_xml(folder):
    rows = [
        f'<sprite n="{name}.png" x="{x}" y="{y}" w="{w}" h="{h}" oX="{left}" oY="{top}" oW="16" oH="20"/>'
        for name, x, y, w, h, left, top, _ in pack(folder, False)
    ]
    return write_xml(folder, rows)


def grid(folder):
    sheet = Image.new("RGBA", (SIZE[0] * 3, SIZE[1] * 3))
    for index, (column, row) in enumerate([(0, 0), (1, 0), (0, 1), (1, 1), (2, 1), (0, 2)]):
        sheet.paste(drawing(index), (column * SIZE[0], row * SIZE[1]))
    sheet.save(folder / "sheet.png")
    return folder / "sheet.png"


def images(folder):
    (folder / "héro art").mkdir()
    for index, name in enumerate(["idle/0", "idle/1", "Run (1)", "Run (2)", "Run (10)", "jump"]):
        path = folder / "héro art" / f"{name}.png"
        path.parent.mkdir(exist_ok=True)
        drawing(index).save(path)
    (folder / "héro art" / "._jump.png").write_bytes(b"what macOS leaves")
    return folder / "héro art"


def sprite_frames(folder, in_a_scene=False):
    """As Godot 4 saves it. The idle's second frame lasts three times as long, and the jump does not loop."""
    text = "[gd_scene format=3]\n\n" if in_a_scene else '[gd_resource type="SpriteFrames" format=3]\n\n'
    text += '[ext_resource type="Texture2D" path="sheet.png" id="1_a"]\n\n'
    for index, (_, x, y, w, h, left, top, _) in enumerate(pack(folder, False)):
        text += f'[sub_resource type="AtlasTexture" id="frame{index}"]\natlas = ExtResource("1_a")\n'
        text += f"region = Rect2({x}, {y}, {w}, {h})\nmargin = Rect2({left}, {top}, {16 - w}, {20 - h})\n\n"
    frame = '{{\n"duration": {},\n"texture": SubResource("frame{}")\n}}'
    animations = [
        f'{{\n"frames": [{", ".join(frame.format(3.0 if n == 1 else 1.0, n) for n in numbers)}],\n'
        f'"loop": {str(name != "jump").lower()},\n"name": &"{name}",\n"speed": {speed}\n}}'
        for name, numbers, speed in (("idle", [0, 1], 5.0), ("jump", [5], 10.0), ("run", [2, 3, 4], 10.0))
    ]
    text += '[sub_resource type="SpriteFrames" id="all"]' if in_a_scene else "[resource]"
    text += f"\nanimations = [{', '.join(animations)}]\n"
    text += '\n[node name="Hero" type="AnimatedSprite2D"]\nsprite_frames = SubResource("all")\n' * in_a_scene
    (path := folder / ("hero.tscn" if in_a_scene else "frames.tres")).write_text(text)
    return path


EXPORTERS = {
    "sprite frames": sprite_frames,
    "aseprite hash": aseprite,
    "aseprite array": lambda folder: aseprite(folder, array=True),
    "texture packer": texture_packer,
    "phaser": phaser,
    "starling": starling,
    "generic xml": generic_xml,
    "grid": grid,
    "images": images,
}
