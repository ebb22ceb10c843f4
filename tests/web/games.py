"""A game that uses every kind of node and of atlas, and presets for the web."""

import json
from pathlib import Path

import motion_match as mm
from motion_match.assets.sprites import draft_graph
from motion_match.base.bundled import cache_folder
from tests import mannequin, sprite_sheets
from tests.godot.export import games

SCENE = """\
[gd_scene format=3]
[ext_resource type="Script" path="res://game.gd" id="1"]
[node name="Game" type="Node3D"]
script = ExtResource("1")
"""

WITNESS = """\
import csv, datetime, decimal, hashlib, json, random, sys
from xml.etree import ElementTree

import motion_match as mm
from addons.motion_match.bridge import RefCounted, exposed
from motion_match._native.search import available_kernels

from .helpers.words import GREETING


@exposed
class Witness(RefCounted):
    def describe(self) -> str:
        return json.dumps({
            "platform": [sys.platform, available_kernels()[-1]],
            "answers": [
                GREETING,
                mm.Recorder.__name__,
                str(decimal.Decimal("0.1") + decimal.Decimal("0.2")),
                hashlib.md5(b"").hexdigest(),
                random.Random(1).random(),
                datetime.datetime.strptime("2020-02-29", "%Y-%m-%d").weekday(),
                next(csv.reader(['a,"b,c"'])),
                ElementTree.fromstring("<a b='é'/>").get("b"),
                "é".encode("utf-16").hex(),
            ],
        })
"""


def add_game(project):
    settings = project.folder / "project.godot"
    scene = '[application]\nrun/main_scene="res://game.tscn"\n'
    settings.write_text(settings.read_text().replace("[application]\n", scene))
    project.write("game.tscn", SCENE)
    project.copy(Path(__file__).with_name("game.gd"))
    project.write("python/witness.py", WITNESS)
    project.write("python/helpers/words.py", 'GREETING = "héllo"\n')
    project.copy(mannequin.glb("Idle", "Walk", "Run", "Wave"), "man.glb")
    clips = {"clips": ["Idle", "Walk", "Run"], "actions": {"attack": "Wave"}}
    mm.bake(project.write("man.json", json.dumps({"model": "man.glb", "animations": clips}))).save(
        project.folder / "man.mmdb"
    )
    graphs = [_drafted(project, name, export) for name, export in sprite_sheets.EXPORTERS.items()]
    project.write("graphs.json", json.dumps(graphs))


def _drafted(project, name, export):
    (folder := project.folder / name).mkdir()
    draft = draft_graph([export(folder)], folder)
    (folder / "hero.cels.json").write_text(json.dumps(draft.document))
    run = next(index for index, state in enumerate(draft.states) if state in ("run", "Run", "row1"))
    return {"path": f"res://{name}/hero.cels.json", "drivers": {"state": run}}


def export(project, template, folder, *, threads=False, extensions=True):
    """Returns Godot's exit status and its log."""
    options = f"variant/extensions_support={extensions}\nvariant/thread_support={threads}\n".lower()
    games.write_preset(project, template, "Web", options=options)
    preset = project.folder / "export_presets.cfg"
    preset.write_text(preset.read_text().replace('include_filter=""', 'include_filter="saves.bin"'))
    return games.export(project, folder / "index.html", MOTION_MATCH_CACHE=cache_folder())
