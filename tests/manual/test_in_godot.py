"""Follows the two walk-throughs in an empty project, then runs all of the manual's GDScript there."""

import contextlib
import json
import math
import re
import shutil
import textwrap
from pathlib import Path

import pytest
from click.testing import CliRunner

from motion_match.cli.main import main
from tests import mannequin, stuntman
from tests.godot.harness import Project
from tests.manual.pages import GUIDE, PAGES, ROOT, SHELL

FIRST_3D, FIRST_2D = "docs/first-character.md", "docs/first-2d-character.md"
_TAKES = (*mannequin.BASIC, "CrouchIdle", "Fall", "Attack1")  # Enough for the pages, and quick to import.

# A name that a node lacks is then an error even on a line that does not run.
_STRICT = """
[debug]
gdscript/warnings/unsafe_method_access=2
gdscript/warnings/unsafe_property_access=2
"""

_AROUND_STATEMENTS = """extends Node

var matcher: MotionMatcherNode
var reader: PoseReader
var cels: CelGraphNode
var model: Node3D
var enemy: Node3D
var grip: Node3D
var body: CharacterBody3D
var other: MotionMatcherNode
var ledges: LedgeFinder
var delta := 1.0 / 60
var offset := Vector3.BACK

func deal_damage() -> void:
	pass

func run() -> void:
"""

_MEMBERS = """
@warning_ignore_start("unsafe_method_access", "unsafe_property_access")
func add(parent: Node, child: Node, called := "") -> Variant:
    child.name = called if called else child.get_class()
    parent.add_child(child)
    return child

func add_shape(body: Node, shape: Shape3D, height := 0.0) -> void:
    var holder = add(body, CollisionShape3D.new())
    holder.shape = shape
    holder.position.y = height

func body_3d(script: GDScript = null) -> Variant:
    var body := CharacterBody3D.new()
    add_shape(body, CapsuleShape3D.new(), 1.0)
    add(body, (load("res://hero.glb") as PackedScene).instantiate(), "Model")
    if not script or "$MotionMatcherNode" in script.source_code:
        add(body, MotionMatcherNode.new()).database = load("res://hero.mmdb")
    body.set_script(script)
    return add(root, body)

func body_2d(script: GDScript = null) -> Variant:
    var body := CharacterBody2D.new()
    add(add(body, Sprite2D.new()), CelGraphNode.new()).graph = load("res://knight.cels.json")
    body.set_script(script)
    return add(root, body)

func set_key(code: Key, down: bool) -> void:
    var event := InputEventKey.new()
    event.keycode = code
    event.pressed = down
    Input.parse_input_event(event)

## Holds keys for a while, and tells where the body is and what it shows.
func hold(body: Variant, codes: Array, count: int) -> Dictionary:
    for code in codes:
        set_key(code, true)
    await frames(count)
    for code in codes:
        set_key(code, false)
    if body is Node2D:
        var sprite = body.get_node("Sprite2D")
        var cel = sprite.get_node("CelGraphNode").get_cel()
        return {at = body.position, shows = cel, flip = sprite.flip_h, drawn = sprite.texture != null}
    var clip = body.find_children("*", "MotionMatcherNode", false, false)[0].get_clip()
    return {at = body.position, shows = clip, yaw = body.get_node("Model").rotation.y}

func play(path: String, steps: Dictionary) -> Dictionary:
    var script: GDScript = load(path)
    var flat := script.get_instance_base_type() == "CharacterBody2D"
    var body = body_2d(script) if flat else body_3d(script)
    var seen := {}
    for step in steps:
        var codes = steps[step][0].map(OS.find_keycode_from_string)
        seen[step] = await hold(body, codes, steps[step][1])
    body.free()
    return seen

func run_alone(path: String) -> bool:
    var node = add(root, (load(path) as GDScript).new())
    await frames(3)
    node.free()
    return true

func run_statements(path: String) -> bool:
    var solid = body_3d()
    var flat = body_2d()
    var node = add(root, (load(path) as GDScript).new())
    var partner = body_3d()
    node.body = solid
    node.matcher = solid.get_node("MotionMatcherNode")
    node.other = partner.get_node("MotionMatcherNode")
    node.ledges = add(solid, LedgeFinder.new())
    node.grip = add(solid, Marker3D.new())
    node.grip.position = Vector3(0.2, 1.2, 0.3)
    partner.position.z = 1
    if "third_person" in path:
        node.matcher.database = load("res://stuntman.mmdb")
        node.other.database = node.matcher.database
    await frames(2)
    node.reader = node.matcher.pose_reader
    node.cels = flat.get_node("Sprite2D/CelGraphNode")
    node.model = solid.get_node("Model")
    node.enemy = add(node, Node3D.new())
    await node.run()
    await frames(30)
    for each in [node, solid, partner, flat]:
        each.free()
    return true
"""

# Each step holds keys for a number of frames.
_WALK = {"right": [["Right"], 120]}
_STEPS = {
    FIRST_3D: _WALK
    | {
        "shift": [["Right", "Shift"], 120],
        "rest": [[], 120],
        "c": [["C"], 30],
        "up": [[], 30],
        "j": [["J"], 30],
        "after": [[], 60],
        "space": [["Space"], 30],
    },
    FIRST_2D: {"left": [["Left"], 30], "rest": [[], 10], "space": [["Space"], 3], "after": [[], 40]},
}


def follow(page):
    """Runs a page's commands, and saves each JSON block whose first line names a file."""
    for block in page.blocks():
        if named := re.match(r"// (\S+\.json)\n", block.text):
            Path(named[1]).write_text(block.text, encoding="utf-8")
        for program, *words in block.commands() if block.language in SHELL else ():
            if program == "cp":
                for source in words[:-1]:
                    shutil.copy(source, words[-1])
            else:
                assert program == "motion-match", block
                result = CliRunner().invoke(main, words, catch_exceptions=False)
                assert result.exit_code == 0, f"{block}: {result.output}"


def gdscript():
    """Whole scripts by page, with the functions that it adds to them; and statements by place."""
    scripts, statements = {}, {}
    for page in PAGES.values():
        for block in page.blocks("gdscript"):
            if block.text.startswith("extends "):
                assert page.name not in scripts, f"{block}: a page may have one whole script."
                scripts[page.name] = block.text
            elif block.text.startswith("func "):
                scripts[page.name] += "\n\n" + block.text
            else:
                statements[str(block)] = _AROUND_STATEMENTS + textwrap.indent(block.text, "\t")
    return scripts, statements


def play_everything(project):
    def saved(name, source):
        file = project.write(re.sub(r"\W", "_", name) + ".gd", source.encode())
        return f'"res://{file.name}"'

    scripts, statements = gdscript()
    lines = ["add_shape(add(root, StaticBody3D.new()), WorldBoundaryShape3D.new())"]
    for name, source in scripts.items():
        path, steps = saved(name, source), json.dumps(_STEPS.get(name, _WALK))
        call = (
            f"play({path}, {steps})" if source.startswith("extends CharacterBody") else f"run_alone({path})"
        )
        lines.append(f'report("{name}", await {call})')
    for name, source in statements.items():
        lines.append(f'report("{name}", await run_statements({saved(name, source)}))')
    run = project.run("\n".join(lines), members=_MEMBERS)
    assert all(run[name] for name in (*scripts, *statements))
    return run


def test_the_walk_throughs_and_every_script_do_what_they_say(godot, tmp_path):
    project = Project(godot, tmp_path / "my_game", _STRICT, installed=False)
    for folder in ("docs", "demo_project/characters"):
        (tmp_path / folder).mkdir(parents=True)
    shutil.copy(ROOT / "docs/knight.aseprite", tmp_path / "docs")
    shutil.copyfile(mannequin.glb(*_TAKES), tmp_path / "demo_project/characters/mannequin.glb")
    with contextlib.chdir(tmp_path):
        follow(PAGES[FIRST_3D])
        follow(PAGES[FIRST_2D])
    stuntman.database().save(project.folder / "stuntman.mmdb")
    project.import_assets()
    run = play_everything(project)

    for name in ("README.md", GUIDE, FIRST_3D, "docs/third-person.md"):
        walking = run[name]["right"]
        assert walking["shows"] == "Walk", name
        assert walking["at"] == pytest.approx((2.2, 0, 0), abs=0.4), name
        assert walking["yaw"] == pytest.approx(math.pi / 2, abs=0.05), name

    shown = [step["shows"] for step in run[FIRST_3D].values()]
    assert shown == ["Walk", "Run", "Idle", "CrouchIdle", "Idle", "Attack1", "Idle", "Fall"]
    assert run[FIRST_3D]["space"]["at"][1] > 0.5

    knight = run[FIRST_2D]
    assert [step["shows"][:-2] for step in knight.values()] == [
        f"{name}_right" for name in ("run", "idle", "attack", "idle")
    ]
    assert all(step["flip"] and step["drawn"] for step in knight.values())
    assert knight["left"]["at"][0] < -40
    assert (run.log.count("The sword swings."), run.log.count("attack is over.")) == (1, 1)


def test_the_bridges_first_node_passes_the_test_that_its_page_shows(godot, tmp_path):
    node, *_, test = PAGES["docs/bridge.md"].blocks("python")
    project = Project(godot, tmp_path / "project")
    project.write("python/bell.py", node.text)
    names = {}
    exec(test.compiled(), names)
    names["test_a_bell_starts_in_tune"](project)
