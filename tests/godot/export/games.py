"""A small game that uses every kind of file and node, and exporting and playing it."""

import json
import os
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

from tests import aseprite_files, sprite_sheets, walker
from tests.godot.harness import Run

ROOT = Path(__file__).parents[3]

MAIN_SCENE = """\
[gd_scene format=3]

[ext_resource type="Script" path="res://main.gd" id="1"]
[ext_resource type="MotionDatabase" path="res://hero.mmdb" id="2"]
[ext_resource type="CelGraphResource" path="res://art/hero.cels.json" id="3"]
[ext_resource type="CelGraphResource" path="res://art/knight.cels.json" id="4"]
[ext_resource type="CelGraphResource" path="res://art/frames.cels.json" id="5"]
[ext_resource type="CelArt" path="res://art/hat.ase" id="6"]

[node name="Main" type="Node3D"]
script = ExtResource("1")
database = ExtResource("2")

[node name="Sprite" type="Sprite2D" parent="."]

[node name="Cels" type="CelGraphNode" parent="Sprite"]
graph = ExtResource("3")

[node name="Knight" type="Sprite2D" parent="."]

[node name="Cels" type="CelGraphNode" parent="Knight"]
graph = ExtResource("4")

[node name="Hat" type="Sprite2D" parent="Knight"]

[node name="Layer" type="CelLayer" parent="Knight/Hat"]
art = ExtResource("6")

[node name="Frames" type="Sprite2D" parent="."]

[node name="Cels" type="CelGraphNode" parent="Frames"]
graph = ExtResource("5")

[node name="Witness" type="Witness" parent="."]
"""

MAIN_SCRIPT = """\
extends Node3D

@export var database: MotionDatabase

func _ready() -> void:
	add_child(database.create_skeleton())
	var matcher := MotionMatcherNode.new()
	matcher.database = database
	matcher.playback = MotionMatcherNode.PLAYBACK_DIRECT
	add_child(matcher)
	var clips := []
	for speed in [0.0, 1.4, 4.0]:
		matcher.desired_velocity = Vector3(0, 0, speed)
		for i in 90:
			await get_tree().physics_frame
			position += matcher.get_velocity() / 60
		clips.append(matcher.get_clip())
	report("clips", clips)
	report("cel", [$Sprite/Cels.get_cel(), $Sprite.texture != null])
	var drawn := [$Knight, $Knight/Hat, $Frames].map(func(sprite): return sprite.region_rect.size.x)
	report("art", [$Knight/Cels.get_cel(), $Knight/Cels.get_pivot("hand").x, $Frames/Cels.get_cel(), drawn])
	report("sketch", "c0ffee" in FileAccess.get_file_as_bytes("res://art/knight.aseprite").hex_encode())
	report("python", JSON.parse_string($Witness.describe()))
	report("editor", DirAccess.dir_exists_absolute("res://addons/motion_match/editor/jobs"))
	get_tree().quit()

func report(key: String, value: Variant) -> void:
	print("@report ", JSON.stringify([key, value]))
"""

WITNESS = """\
import decimal, fractions, hashlib, json, random, sys
from pathlib import Path

from addons.motion_match.bridge import Node, exposed
from python.helpers.words import GREETING


@exposed
class Witness(Node):
    def describe(self) -> str:
        maps = Path("/proc/self/maps").read_text().splitlines()
        return json.dumps({
            "greeting": GREETING,
            "sum": str(decimal.Decimal("0.1") + decimal.Decimal("0.2")),
            "md5": hashlib.md5(b"").hexdigest()[:8],
            "path": sys.path,
            "modules": [m.__file__ for m in sys.modules.values() if getattr(m, "__file__", None)],
            "libraries": [line[line.index("/"):] for line in maps if "/" in line and "python" in line],
        })
"""

GRAPH = {"atlas": "sheet.xml", "root": {"cels": ["été_10"], "driver": "frame"}}


def add_game(project):
    settings = project.folder / "project.godot"
    scene = '[application]\nrun/main_scene="res://main.tscn"\n'
    settings.write_text(settings.read_text().replace("[application]\n", scene))
    walker.database(*walker.gaits()).save(project.folder / "hero.mmdb")
    graph = project.write("art/hero.cels.json", "")
    graph.write_text(json.dumps(GRAPH, ensure_ascii=False), "cp1252")
    atlas = sprite_sheets.starling(graph.parent)
    atlas.write_text(atlas.read_text().replace("run_", "été_"), "cp1252")
    sprite_sheets.sprite_frames(project.write("art/frames/.keep", "").parent)
    for name in ("knight.aseprite", "hat.ase"):
        project.write(f"art/{name}", aseprite_files.hero())
    for name, atlas, tag in (
        ("knight", "knight.aseprite", "attack_up"),
        ("frames", "frames/frames.tres", "jump"),
    ):
        project.write(
            f"art/{name}.cels.json", json.dumps({"atlas": atlas, "root": {"tag": tag, "play": "hold"}})
        )
    project.write("main.tscn", MAIN_SCENE)
    project.write("main.gd", MAIN_SCRIPT)
    project.write("python/witness.py", WITNESS)
    project.write("python/helpers/words.py", 'GREETING = "héllo"\n')


def write_preset(project, template="", platform="Linux", processor="x86_64", only_scenes=False, options=""):
    chosen = 'scenes"\nexport_files=PackedStringArray("res://main.tscn")' if only_scenes else 'all_resources"'
    project.write(
        "export_presets.cfg",
        f'[preset.0]\nname="Game"\nplatform="{platform}"\nrunnable=true\nexport_filter="{chosen}\n'
        'include_filter=""\nexclude_filter=""\n\n[preset.0.options]\n'
        f'custom_template/release="{template}"\nbinary_format/architecture="{processor}"\n{options}',
    )


def export(project, target, *, prefix=(), **variables):
    """Returns Godot's exit status and its log."""
    target.parent.mkdir(parents=True, exist_ok=True)
    home = project.folder.with_name(f"{project.folder.name}-home")
    command = [
        *prefix,
        project.godot,
        "--headless",
        "--path",
        project.folder,
        "--export-release",
        "Game",
        target,
    ]
    return _run(command, {"PATH": os.defpath, "HOME": home, **variables})


def added_bytes(executable):
    godots = executable, executable.with_suffix(".pck")
    return sum(p.stat().st_size for p in executable.parent.rglob("*") if p.is_file() and p not in godots)


def python_places():
    """Where this machine keeps Python's modules and libraries, and ours."""
    libraries = [Path(sys.base_prefix, "lib"), *Path("/usr/lib").glob("*-linux-gnu"), Path("/usr/lib")]
    return [
        *{Path(sysconfig.get_path(name)) for name in ("purelib", "stdlib")},
        *(path for folder in libraries for path in folder.glob("*python3*") if not path.is_symlink()),
        ROOT / "pycore",
        ROOT / "addons",
    ]


def hiding(places):
    """A prefix for a command, which then sees those files and folders as empty."""
    script = """
        while [ "$1" != -- ]; do
            if [ -d "$1" ]; then mount -t tmpfs none "$1"; fi
            if [ -f "$1" ]; then mount --bind /dev/null "$1"; fi
            shift
        done
        shift; exec "$@"
    """
    return ["unshare", "--map-root-user", "--mount", "sh", "-ec", script, "sh", *places, "--"]


def play(executable, prefix=(), folder="/", **variables):
    command = [*prefix, executable, "--headless", "--fixed-fps", "60", "--quit-after", "600"]
    home = executable.parent.with_name("player")
    status, run = _run(command, {"PATH": os.defpath, "HOME": home, **variables}, folder)
    assert status == 0, run.log
    return run


def assert_plays(run):
    assert not run.faults, run.log
    assert run["clips"] == ["idle", "walk", "run"]
    assert not run["editor"]
    assert run["cel"] == ["été_10", True]
    assert run["art"] == ["attack_up_2", 5, "jump_0", [32, 32, 16]]
    assert not run["sketch"]
    assert [run["python"][key] for key in ("greeting", "sum", "md5")] == ["héllo", "0.3", "d41d8cd9"]


def _run(command, environment, folder=None):
    done = subprocess.run(
        command,
        env=environment,
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        timeout=900,
    )
    return done.returncode, Run(re.sub(r"\x1b\[[\d;]*m", "", done.stdout.decode(errors="replace")))
