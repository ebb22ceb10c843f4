"""What a game loads through the add-on runs no code, and is not read if it is too large."""

import json
import os

from tests import sprite_sheets

SCRIPTED = """
[gd_resource type="PlaceholderTexture2D" format=3]

[sub_resource type="GDScript" id="code"]
script/source = "extends PlaceholderTexture2D
func _init() -> void:
\tEngine.set_meta('ran', true)
"

[resource]
script = SubResource("code")
"""


def test_an_atlas_cannot_name_a_resource_that_holds_a_script(project):
    project.write("art.tres", SCRIPTED.lstrip())
    frames = [{"filename": "0", "frame": {"x": 0, "y": 0, "w": 1, "h": 1}}]
    project.write("sheet.json", json.dumps({"frames": frames, "meta": {"image": "art.tres"}}))
    for name, atlas in {"grid": {"image": "art.tres", "cell": [1, 1]}, "sheet": "sheet.json"}.items():
        project.write(f"{name}.cels.json", json.dumps({"atlas": atlas, "root": "0"}))
    run = project.run(
        """
        for name in ["grid", "sheet"]:
            var sprite := Sprite2D.new()
            var cels := CelGraphNode.new()
            cels.graph = load("res://%s.cels.json" % name)
            sprite.add_child(cels)
            root.add_child(sprite)
        await frames(2)
        report("through a graph", Engine.has_meta("ran"))
        load("res://art.tres")
        report("directly", Engine.has_meta("ran"))
        """,
        errors=[r"art\.tres: .*not an image"],
    )
    assert run.reports == {"through a graph": False, "directly": True}


def test_an_atlas_cannot_reach_outside_the_project(project):
    sprite_sheets.drawing(0).save(outside := project.folder.parent / "photo.png")
    (project.folder / "link.png").symlink_to(outside)
    for number, image in enumerate(["../photo.png", "res://../photo.png", str(outside), "link.png"]):
        graph = {"atlas": {"image": image, "cell": [16, 20]}, "root": "0"}
        project.write(f"{number}.cels.json", json.dumps(graph))
    project.write("4.cels.json", json.dumps({"atlas": {"image": "in.png", "cell": [16, 20]}, "root": "0"}))
    project.write("5.cels.json", json.dumps({"root": "a\x1b]0;b\x07"}))
    project.copy(outside, "in.png")
    run = project.run(
        """
        for number in 6:
            var sprite := Sprite2D.new()
            var cels := CelGraphNode.new()
            cels.graph = load("res://%d.cels.json" % number)
            sprite.add_child(cels)
            root.add_child(sprite)
            await frames(2)
            var packed := ResourceLoader.get_dependencies(cels.graph.resource_path)
            report(str(number), [sprite.texture != null, packed])
        """,
        errors=["outside its project", r"a\\x1b]0;b\\x07"],
    )
    assert list(run.reports.values()) == [[False, []]] * 4 + [[True, ["res://in.png"]], [False, []]]


def test_a_file_past_its_limit_is_refused_unread(project):
    for name in ("a.mmdb", "a.cels.json"):
        os.truncate(project.write(name, b""), 3 << 30)
    run = project.run(
        """
        report("database", load("res://a.mmdb").get_problem())
        report("graph", load("res://a.cels.json").get_problem())
        report("peak", OS.get_static_memory_peak_usage())
        """,
        errors=["the limit is"],
    )
    assert "limit is 2,147,483,648" in run["database"] and "limit is 33,554,432" in run["graph"]
    assert run["peak"] < 200 << 20
