"""Plays the demo's 2D scene by its keys."""

import shutil
from itertools import groupby

from motion_match.base.bundled import bundled
from tests.godot.harness import demo_input

MEMBERS = """
var shown := []

func key(code: Key, pressed: bool) -> void:
    var event := InputEventKey.new()
    event.physical_keycode = code
    event.pressed = pressed
    Input.parse_input_event(event)

func hold(code: Key, count: int, then := 0) -> void:
    key(code, true)
    await frames(count)
    key(code, false)
    await frames(then)

func scene(title: String) -> void:
    report(title, shown)
    shown = []
"""

PLAY = """
    var level: Node = load("res://platformer/platformer.tscn").instantiate()
    root.add_child(level)
    var fox: Node2D = level.get_node("Fox")
    var slime: Node2D = level.get_node("Slime")
    fox.cels.cel_changed.connect(func(cel): shown.append(cel))
    await frames(20)
    shown = []
    await hold(KEY_D, 20)
    await hold(KEY_A, 20, 10)
    scene("turn")
    report("flipped", fox.get_node("Sprite2D").flip_h)
    await hold(KEY_SPACE, 2, 70)
    scene("jump")
    await hold(KEY_D, 2, 12)
    fox.position.x = slime.position.x - 90
    shown = []
    await hold(KEY_J, 2, 30)
    scene("attack")
    report("struck", slime.cels.get_cel())
    report("trace", level.get_node("%Trace").text)
    fox.position.x = 200
    await hold(KEY_K, 2, 50)
    await hold(KEY_J, 2, 4)
    fox.position.x = slime.position.x - 20
    await frames(70)
    scene("hurt")
    report("end", level.get_node("%Trace").text)
"""


def add_platformer(project):
    project.write(
        "project.godot", f"{(project.folder / 'project.godot').read_text()}\n{demo_input()}".encode()
    )
    ignored = shutil.ignore_patterns("*.import")
    for name in ("platformer", "touch"):
        shutil.copytree(bundled(f"demo_project/{name}"), project.folder / name, ignore=ignored)


def moves(cels):
    return [name for name, _ in groupby(cel.rpartition("_")[0] for cel in cels)]


def test_the_platformer_shows_every_move(project):
    add_platformer(project)
    run = project.run(PLAY, members=MEMBERS)
    assert moves(run["turn"])[-4:] == ["sword_run", "sword_turn", "sword_run", "sword_idle"]
    assert run["flipped"]
    assert moves(run["jump"])[-4:] == ["sword_jump", "sword_fall", "sword_land", "sword_idle"]
    assert [cel for cel in run["attack"] if "attack" in cel] == [f"sword_attack_{n}" for n in range(5)]
    assert moves(run["attack"])[-1] == "sword_idle"
    assert run["struck"] == "slime_splat_1"
    assert "gait: running = 0 -> 0" in run["trace"] and "hit events: 1" in run["trace"]
    assert moves(run["hurt"])[-3:] == ["hammer_attack", "hammer_hurt", "hammer_idle"]
    assert "hit events: 1" in run["end"]
