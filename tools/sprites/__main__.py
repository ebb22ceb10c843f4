"""Packs every drawing, trimmed, into one sheet with an atlas in Aseprite's format."""

import json
from itertools import cycle
from pathlib import Path

from PIL import Image

from tools.sprites import fox, fox_poses, slime
from tools.sprites.pen import SIZE

FOLDER = Path(__file__).parents[2] / "demo_project" / "platformer"
_WIDTH, _GAP = 1280, 2
_MILLISECONDS = {
    "idle": [130],
    "turn": [60],
    "land": [70],
    "hurt": [150],
    "sword_attack": [60, 70, 60, 90, 60],
    "hammer_attack": [60, 200, 60, 220, 60],
    "crawl": [125],
    "splat": [120, 700, 120, 120],
}
"""By tag, or by its last word. Any other runs at 15 frames a second."""
_POWERS = {"sword_attack": 1, "hammer_attack": 2}
_BLOW_FRAME, _BLOW = 2, {"x": 112, "y": 76, "w": 84, "h": 92}


def drawings() -> dict[str, list[Image.Image]]:
    weapons: tuple[fox.Weapon, ...] = ("sword", "hammer")
    tags = {
        f"{weapon}_{name}": [fox.draw(pose, weapon) for pose in poses]
        for weapon in weapons
        for name, poses in fox_poses.animations(weapon).items()
    }
    return tags | {f"slime_{name}": pictures for name, pictures in slime.animations().items()}


def write_sheet(folder: Path) -> None:
    sheet = Image.new("RGBA", (_WIDTH, 4096))
    frames: list[dict[str, object]] = []
    tags, notes, blows = [], [], []
    x = y = bottom = _GAP
    for name, pictures in drawings().items():
        tags.append({"name": name, "from": len(frames), "to": len(frames) + len(pictures) - 1})
        if name in _POWERS:
            at = len(frames) + _BLOW_FRAME
            notes.append({"frame": at, "data": f"event:hit={_POWERS[name]}"})
            blows += [{"frame": at, "bounds": _BLOW}, {"frame": at + 1, "bounds": dict.fromkeys(_BLOW, 0)}]
        timing = _MILLISECONDS.get(name) or _MILLISECONDS.get(name.partition("_")[2], [67])
        for picture, duration in zip(pictures, cycle(timing)):
            left, top, right, low = picture.getbbox() or (0, 0, 1, 1)
            size = {"w": right - left, "h": low - top}
            if x + size["w"] + _GAP > _WIDTH:
                x, y = _GAP, bottom
            sheet.paste(picture.crop((left, top, right, low)), (x, y))
            frames.append(
                {
                    "frame": {"x": x, "y": y, **size},
                    "spriteSourceSize": {"x": left, "y": top, **size},
                    "sourceSize": {"w": SIZE[0], "h": SIZE[1]},
                    "duration": duration,
                }
            )
            x, bottom = x + size["w"] + _GAP, max(bottom, y + size["h"] + _GAP)
    sheet.crop((0, 0, _WIDTH, bottom)).save(folder / "sprites.png", optimize=True)
    frame_lines, tag_lines = (",\n".join(map(json.dumps, rows)) for rows in (frames, tags))
    layers, slices = map(json.dumps, ([{"name": "fox", "cels": notes}], [{"name": "blow", "keys": blows}]))
    marks = f'"layers": {layers},\n"slices": {slices}'
    meta = f'{{"image": "sprites.png", "frameTags": [\n{tag_lines}\n],\n{marks}}}'
    (folder / "sprites.json").write_text(f'{{"frames": [\n{frame_lines}\n], "meta": {meta}}}\n')


if __name__ == "__main__":
    write_sheet(FOLDER)
