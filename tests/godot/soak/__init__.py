"""A long, rough game in a real Godot. `python -m tests.godot.soak` plays an hour of it."""

import json
from pathlib import Path

import motion_match as mm
from tests import mannequin, sprite_sheets
from tests.godot.cels.test_cel_graph_node import GRAPH
from tests.godot.harness import Project

READINGS = 12
SLACK = {
    "objects": 0,
    "orphans": 0,
    "threads": 0,
    "Python blocks": 300,
    "heap KB": 512,
    "resident KB": 16_384,
}
"""How much each may rise in the second half, once every cache has filled."""
EXPECTED = ["There is no Skeleton3D"]
"""What a matcher says when its skeleton has been freed."""

_GAITS = [{"clip": name, "tags": [name.lower()]} for name in mannequin.BASIC]
_FIGHTING = {
    "layers": {"arm": {"bones": "RightShoulder"}},
    "actions": {
        "attack": {"clips": {"clip": "Attack1", "events": [{"name": "hit", "time": 0.3}], "warp": [0, 0.3]}},
        "wave": {"layer": "arm", "clips": {"clip": "Wave", "loop": False}},
    },
}
_START = """
var soak: Node = load("res://soak.gd").new()
root.add_child(soak)
await frames(2)
"""
_PLAY = """
var meter: Node = ClassDB.instantiate("Meter")
var readings := []
for reading in {readings}:
    for deed in {deeds}:
        soak.meddle()
        await frames({frames})
        soak.check_poses()
    await soak.settle()
    readings.append(meter.read())
    readings[-1]["objects"] = Performance.get_monitor(Performance.OBJECT_COUNT)
    readings[-1]["orphans"] = Performance.get_monitor(Performance.OBJECT_ORPHAN_NODE_COUNT)
meter.free()
report("readings", readings)
report("done", soak.done)
report("poses", soak.poses_checked)
"""


class Soak(Project):
    def __init__(self, godot, folder):
        super().__init__(godot, folder)
        self.copy(Path(__file__).with_name("soak.gd"))
        self.copy(Path(__file__).with_name("meter.py"), "python/meter.py")
        self.copy(mannequin.glb(*mannequin.BASIC, "Attack1", "Wave"), "man.glb")
        for name, more in {"walker": {}, "fighter": _FIGHTING}.items():
            profile = {"model": "man.glb", "animations": {"clips": _GAITS, **more}}
            mm.bake(self.write(f"{name}.json", json.dumps(profile))).save(self.folder / f"{name}.mmdb")
        sprite_sheets.texture_packer(self.folder)
        self.write("hero.cels.json", json.dumps(GRAPH))

    def in_level(self, body, **options):
        """As `run`, once the level is open. The script has `soak`, the node of soak.gd."""
        return self.run(_START + body, **options)

    def play(self, seconds, deeds_a_second, timeout):
        """Reports `readings` of the memory, the deeds that were `done`, and how many `poses` were checked."""
        deeds = round(seconds * deeds_a_second / READINGS)
        body = _PLAY.format(readings=READINGS, deeds=deeds, frames=60 // deeds_a_second)
        return self.in_level(body, errors=EXPECTED, timeout=timeout)


def growth(readings):
    """What rose by more than its slack. The lowest of three readings passes over what is held for a while."""
    middle, end = readings[READINGS // 2 - 2 : READINGS // 2 + 1], readings[-3:]
    rises = {key: min(each[key] for each in end) - min(each[key] for each in middle) for key in SLACK}
    return {key: rise for key, rise in rises.items() if rise > SLACK[key]}
