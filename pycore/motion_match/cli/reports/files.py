"""What an animation file holds."""

from typing import Any

from motion_match.assets.model import Asset
from motion_match.cli.terminal import counted, say, say_table


def file_report(asset: Asset) -> dict[str, Any]:
    skeleton = asset.skeleton
    return {
        "file": str(asset.path),
        "sha256": asset.sha256,
        "has_mesh": asset.has_mesh,
        "bones": [
            {
                "name": name,
                "parent": skeleton.names[parent] if parent >= 0 and skeleton.joints[parent] else None,
            }
            for name, parent, joint in zip(skeleton.names, skeleton.parents, skeleton.joints, strict=True)
            if joint
        ],
        "clips": [
            {
                "name": clip.name,
                "duration": round(clip.duration, 5),
                "frame_rate": round(clip.frame_rate, 3),
                "animated_bones": len({track.bone for track in clip.tracks if skeleton.joints[track.bone]}),
            }
            for clip in asset.clips
        ],
        "notes": list(asset.notes),
    }


def say_file(report: dict[str, Any], *, bones: bool) -> None:
    contents = [counted(len(report["bones"]), "bone"), counted(len(report["clips"]), "clip")]
    say(f"{report['file']}: {', '.join(contents)}, {'with a' if report['has_mesh'] else 'no'} mesh")
    for note in report["notes"]:
        say(f"  {note}", "yellow")
    rows = [
        (clip["name"], f"{clip['duration']:.2f}", f"{clip['frame_rate']:g}", str(clip["animated_bones"]))
        for clip in report["clips"]
    ]
    if rows:
        say_table(("clip", "seconds", "Hz", "bones"), rows, "<>>>")
    if bones:
        say_bones(report["bones"], {})


def say_bones(bones: list[dict[str, Any]], roles: dict[str, str]) -> None:
    say("Bones:")
    depths: dict[str | None, int] = {None: 0}
    for bone in bones:
        depths[bone["name"]] = depth = depths[bone["parent"]] + 1
        filled = ", ".join(role for role, name in roles.items() if name == bone["name"])
        say(f"{'  ' * depth}{bone['name']}{f'  ({filled})' if filled else ''}")
