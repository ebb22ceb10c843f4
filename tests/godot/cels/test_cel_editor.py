"""CelGraphNode in the real editor, driven by a plugin."""

import json

from tests import sprite_sheets
from tests.godot.harness import Project

GRAPH = {
    "atlas": "sheet.json",
    "mirrorDriver": "left",
    "root": {
        "driver": "state",
        "nodes": [
            {"id": "idle", "cels": ["idle_0", "idle_1"], "driver": "frame", "auto": True},
            {"id": "run", "cels": ["run_1", "run_2"], "driver": "phase", "percentage": True},
            {"id": "gone", "type": "termination"},
        ],
    },
}

SCENE = """
    [gd_scene format=3]
    [ext_resource type="CelGraphResource" path="res://hero.cels.json" id="1"]
    [node name="Hero" type="Node2D"]
    [node name="Sprite" type="Sprite2D" parent="."]
    [node name="Cels" type="CelGraphNode" parent="Sprite"]
    graph = ExtResource("1")
    [node name="Animated" type="AnimatedSprite2D" parent="."]
    [node name="Cels" type="CelGraphNode" parent="."]
    graph = ExtResource("1")
    sprite_path = NodePath("../Animated")
    drivers/left = 1.0
"""

PLUGIN = """
@tool
extends EditorPlugin

func report(key: String, value: Variant) -> void:
    print("@report ", JSON.stringify([key, value]))

func _ready() -> void:
    await get_tree().create_timer(0.5).timeout
    while EditorInterface.get_resource_filesystem().is_scanning() or not ResourceLoader.exists("res://sheet.png"):
        await get_tree().create_timer(0.2).timeout
    await get_tree().create_timer(0.5).timeout
    EditorInterface.open_scene_from_path("res://hero.tscn")
    await get_tree().process_frame
    var sprite: Sprite2D = EditorInterface.get_edited_scene_root().get_node("Sprite")
    var cels := sprite.get_node("Cels")
    EditorInterface.edit_node(cels)
    var drivers := cels.get_property_list().filter(func(p): return p.name.begins_with("drivers/"))
    report("drivers", drivers.map(func(p): return [p.name, p.hint_string]))
    await get_tree().create_timer(0.3).timeout
    report("still", [cels.get_cel(), sprite.texture != null, sprite.get_node("../Animated").flip_h])
    var region := sprite.region_rect
    cels.set("drivers/state", 1)
    cels.set("drivers/phase", 0.75)
    cels.set("drivers/left", 1)
    report("moved", [cels.get_cel(), sprite.flip_h, sprite.region_rect != region])
    cels.set("drivers/state", 2)
    EditorInterface.save_scene_as("res://hero.tscn", false)
    report("after saving", sprite.visible)
    cels.set("drivers/state", 1)
    report("depends", Array(ResourceLoader.get_dependencies("res://hero.cels.json")))

    var text := FileAccess.get_file_as_string("res://hero.cels.json").replace("run_2", "jump")
    FileAccess.open("res://hero.cels.json", FileAccess.WRITE).store_string(text)
    ResourceLoader.load("res://hero.cels.json", "", ResourceLoader.CACHE_MODE_REPLACE)
    report("reloaded", [cels.get_cel(), sprite.visible])
    get_tree().quit()
"""


def test_drivers_preview_in_the_editor_and_the_preview_is_not_saved(godot, tmp_path):
    enabled = '[editor_plugins]\nenabled=PackedStringArray("res://addons/driver/plugin.cfg")\n'
    project = Project(godot, tmp_path / "project", enabled)
    sprite_sheets.texture_packer(project.folder)
    project.write("hero.cels.json", json.dumps(GRAPH))
    scene = project.write("hero.tscn", SCENE.lstrip("\n"))
    project.write("addons/driver/plugin.gd", PLUGIN)
    fields = "".join(f'{key}=""\n' for key in ("name", "description", "author", "version"))
    project.write("addons/driver/plugin.cfg", f'[plugin]\n{fields}script="plugin.gd"\n')
    run = project.launch("--editor")

    assert dict(run["drivers"]) == {
        "drivers/frame": "",
        "drivers/left": "",
        "drivers/phase": "0,1,0.001,or_less,or_greater",
        "drivers/state": "idle,run,gone",
    }
    assert run["still"] == ["idle_0", True, True]
    assert run["moved"] == ["run_2", True, True]
    assert run["after saving"] is False
    assert run["depends"] == ["res://sheet.json", "res://sheet.png"]
    assert run["reloaded"] == ["jump", True]
    saved = {line.partition(" = ")[0] for line in scene.read_text().splitlines() if " = " in line}
    assert saved == {"graph", "sprite_path", "drivers/state", "drivers/phase", "drivers/left"}
