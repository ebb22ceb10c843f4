"""Graphs that follow their art, in a running game: names, directions, endings, slices and layers."""

import json

import numpy as np
import pytest
from PIL import Image, ImageOps

from motion_match.assets.sprites import draft_graph
from tests import aseprite_files as ase
from tests import sprite_sheets

MEMBERS = """
func make(sprite: Node = Sprite2D.new(), path := "res://hero.cels.json", under: Node = root) -> CelGraphNode:
    var cels := CelGraphNode.new()
    cels.graph = load(path)
    sprite.add_child(cels)
    under.add_child(sprite)
    return cels

func follow(holder: Node, node: Node, follower: Node, fields: Dictionary) -> Node:
    for key in fields:
        follower.set(key, fields[key])
    node.add_child(follower)
    holder.add_child(node)
    return follower

func record(cels: CelGraphNode, count: int) -> Array:
    var seen := []
    for i in count:
        await process_frame
        seen.append(cels.get_cel())
    return seen

func view() -> SubViewport:
    var made := SubViewport.new()
    made.size = Vector2i(32, 32)
    made.transparent_bg = true
    made.render_target_update_mode = SubViewport.UPDATE_ALWAYS
    root.add_child(made)
    made.canvas_transform.origin = Vector2(16, 16)
    return made

func shoot(from: SubViewport, name: String) -> void:
    await frames(2)
    from.get_texture().get_image().save_png("res://%s.png" % name)
"""


@pytest.fixture
def game(project):
    art = project.write("hero.aseprite", ase.hero())
    project.write("hero.cels.json", json.dumps(draft_graph([art], project.folder).document))
    settings = project.folder / "project.godot"  # Or the first frames are shorter than a tenth of a second.
    settings.write_text(settings.read_text() + "\n[physics]\ncommon/physics_jitter_fix=0.0\n")
    return lambda body, **options: project.run(body, members=MEMBERS, **{"fps": 10} | options)


def test_names_and_vectors_pick_an_attack_that_finishes_and_returns(game):
    run = game(
        """
        var cels := make()
        var heard := []
        cels.animation_finished.connect(func(branch): heard.append(branch))
        cels.driver_written.connect(func(driver, _value): heard.append(driver))
        var faced := []
        for way in [Vector2(-3, 1), Vector2.ZERO, Vector2i(0, -1), Vector3(1, -9, 0), &"down", -1, "UP"]:
            cels.set_driver("facing", way)
            faced.append(cels.get_branch("facing"))
        report("faced", faced)
        cels.set_driver("state", "attack")
        cels.set_drivers({"state": &"run", "facing": Vector2.LEFT})
        report("attack", await record(cels, 4) + [cels.get_branch("state"), cels.is_flipped()])
        report("heard", heard.duplicate())

        cels.animation_finished.connect(func(_branch): cels.set_driver("state", "attack"), CONNECT_ONE_SHOT)
        cels.set_driver("state", "attack")
        report("twice", await record(cels, 7))
        cels.set_driver("state", "rnu")
        cels.set_driver("state", Vector2.UP)
        cels.set_driver("state", null)
        report("kept", cels.get_branch("state"))
        """,
        errors=['no branch "rnu". Did you mean "run"', "takes no vector", "or a vector, not null"],
    )
    assert run["faced"] == ["left", "left", "up", "right", "down", "left", "up"]
    attack = [f"attack_right_{n}" for n in range(3)]
    assert (run["attack"], run["heard"]) == ([*attack, "run_right_0", "run", True], ["swoosh", "attack"])
    assert (run["twice"], run["kept"]) == ([*attack, *attack, "run_right_0"], "run")


def test_a_flip_alone_changes_no_cel_and_keeps_the_pace(game):
    run = game(
        """
        var cels := make()
        var changes := []
        cels.set_driver("state", "run")
        cels.cel_changed.connect(func(cel): changes.append(cel))
        for frame in 60:
            cels.set_driver("facing", Vector2(1 - frame % 2 * 2, 0))
            await process_frame
            check(cels.get_parent().flip_h == bool(frame % 2))
        report("changes", changes)
        """,
        fps=60,
    )
    assert run["changes"] == [f"run_right_{n % 3}" for n in range(5)]


def test_a_slice_is_a_hit_box_that_strikes_once_and_a_pivot_holds_a_node(game):
    run = game(
        """
        var body := Node2D.new()
        var sprite := Sprite2D.new()
        sprite.offset.y = -16
        sprite.scale = Vector2(2, 2)
        root.add_child(body)
        var cels := make(sprite, "res://hero.cels.json", body)
        var area := Area2D.new()
        body.add_child(area)
        var box := CollisionShape2D.new()
        follow(area, box, CelSlice.new(), {"slice": "hit"})
        var hand := Marker2D.new()
        follow(sprite, hand, CelSlice.new(), {"slice": "hand"})
        var struck := []
        for x in [-25, 25]:
            var target := Area2D.new()
            target.name = str(x)
            target.position = Vector2(x, -32)
            target.add_child(CollisionShape2D.new())
            target.get_child(0).shape = CircleShape2D.new()
            root.add_child(target)
        area.area_entered.connect(func(other): struck.append([str(other.name), cels.get_cel()]))
        await frames(5)
        report("idle", [box.disabled, cels.get_slice("hit").has_area(), cels.get_slice_names()])
        cels.set_drivers({"state": "attack", "facing": "left"})
        await frames(9)
        var hit := cels.get_slice("hit")
        report("hit", [hit.position, hit.size, box.position, box.shape.size])
        report("hand", [cels.get_pivot("hand"), hand.position, hand.scale])
        await frames(20)
        report("struck", [struck, box.disabled])
        hand.queue_free()
        area.free()
        await frames(20)
        cels.get_slice("hti")
        """,
        fps=60,
        errors=['no slice "hti". Did you mean "hit"'],
    )
    assert run["idle"] == [True, False, ["hit", "hand"]]
    assert run["hit"] == [[-16, -22], [11, 12], [-21, -32], [22, 24]]
    assert run["hand"] == [[-5, -15], [-5, -15], [-1, 1]]
    assert run["struck"] == [[["-25", "attack_right_1"]], True]


def test_a_graph_with_no_atlas_follows_each_sprites_own_frames(game, project):
    sprite_sheets.sprite_frames(project.folder)
    project.write(
        "own.cels.json", '{"root": {"driver": "state", "nodes": [{"tag": "jump"}, {"tag": "idle"}]}}'
    )
    run = game("""
        var nodes := []
        for length in [1.0, 3.0]:
            var sprite := AnimatedSprite2D.new()
            var library := SpriteFrames.new()
            for name in ["idle", "idle_1", "jump"]:
                library.add_animation(name)
                library.set_animation_speed(name, 10)
                library.add_frame(name, PlaceholderTexture2D.new())
                library.add_frame(name, PlaceholderTexture2D.new(), length)
            sprite.sprite_frames = library
            var cels := CelGraphNode.new()
            cels.set_driver("state", "idle")
            cels.graph = load("res://own.cels.json")
            sprite.add_child(cels)
            root.add_child(sprite)
            nodes.append(sprite)
        var shown := []
        for step in 5:
            await process_frame
            shown.append(nodes.map(func(sprite): return "%s %d" % [sprite.animation, sprite.frame]))
        report("shown", shown)
    """)
    assert [[pair[at] for pair in run["shown"]] for at in (0, 1)] == [
        [f"idle {n}" for n in steps] for steps in ("01010", "01110")
    ]


def test_other_art_and_a_reload_take_up_new_timing_and_faults_harm_nothing(game, project):
    project.write("slow.ase", ase.hero(200))
    project.write("broken.ase", ase.hero()[:900])
    run = game(
        """
        var cels := make()
        cels.set_driver("state", "attack")
        var seen := await record(cels, 1)
        cels.art = load("res://slow.ase")
        report("swapped", seen + await record(cels, 5))
        cels.art = load("res://broken.ase")
        await frames(2)
        cels.art = null
        cels.layers = "axe"
        await frames(2)
        cels.layers = ""
        DirAccess.copy_absolute("res://slow.ase", "res://hero.aseprite")
        cels.graph.reload_art()
        cels.set_driver("state", "attack")
        report("reloaded", await record(cels, 3))
        """,
        errors=[r"broken\.ase: frame 1 is cut short", '"axe" is hidden'],
    )
    assert run["swapped"] == [f"attack_down_{n}" for n in "01122"] + ["idle_down_0"]
    assert run["reloaded"] == [f"attack_down_{n}" for n in "001"]


def assert_shows(project, name, wanted):
    shot, wanted = (np.asarray(each, int) for each in (Image.open(project.folder / f"{name}.png"), wanted))
    assert (shot[..., 3] == wanted[..., 3]).all(), name
    assert np.abs(shot - wanted)[wanted[..., 3] > 0].max() <= 3, name


def test_layers_play_in_step_and_can_be_swapped_and_a_normal_map_stays(game, project, program):
    program("xvfb-run")
    cape = Image.new("RGBA", ase.SIZE)
    cape.paste("purple", (8, 12, 11, 24))
    frames = [
        [1, ase.layer("a"), ase.cel(0, cape), ase.tags(("attack_right", 0, 2))],
        [1, ase.cel(0, 0)],
        [1],
    ]
    project.write("cape.ase", ase.file(ase.SIZE, frames))
    # As Aseprite exports it in rows. Only the second frame of attack_right, number 19, faces the light.
    normals = Image.new("RGB", (32 * 8, 32 * 3), (0, 128, 128))
    normals.paste((255, 128, 128), (32 * 3, 32 * 2, 32 * 4, 32 * 3))
    normals.save(project.folder / "normals.png")
    game(
        """
        ProjectSettings.set_setting("motion_match/cels/export_hidden_layers", true)
        var stage := view()
        var cels := make(Sprite2D.new(), "res://hero.cels.json", stage)
        cels.active = false
        cels.layers = "body"
        var body := cels.get_parent()
        var weapon := follow(body, AnimatedSprite2D.new(), CelLayer.new(), {"layers": "sword"})
        follow(body, Sprite2D.new(), CelLayer.new(), {"art": load("res://cape.ase")})
        cels.resolve()
        await shoot(stage, "idle")
        cels.set_drivers({"state": "attack", "facing": "left"})
        cels.resolve()
        cels.resolve()
        weapon.layers = "axe"
        await shoot(stage, "axe")
        weapon.layers = ""
        await shoot(stage, "bare")

        stage = view()
        var lit := Sprite2D.new()
        lit.texture = CanvasTexture.new()
        lit.texture.normal_texture = ImageTexture.create_from_image(Image.load_from_file("res://normals.png"))
        cels = make(lit, "res://hero.cels.json", stage)
        cels.active = false
        var sun := DirectionalLight2D.new()
        sun.rotation = PI / 2
        stage.add_child(sun)
        cels.set_drivers({"state": "attack", "facing": "right"})
        for step in 2:
            cels.resolve()
            cels.refresh()
            await shoot(stage, "lit_%d" % step)
        """,
        display=True,
    )

    def axe(*moment):
        return ase.weapon(*moment, "#ef7d57")

    assert_shows(project, "idle", ase.drawing("idle", "down", 0))
    for name, layers in (("axe", [axe]), ("bare", [])):
        drawn = ase.drawing("attack", "right", 1, [ase.body, *layers, lambda *_: cape])
        assert_shows(project, name, ImageOps.mirror(drawn))
    assert_shows(project, "lit_0", ase.drawing("attack", "right", 0))
    tunic = Image.open(project.folder / "lit_1.png").getpixel((14, 19))
    assert tunic[1] > 1.8 * ase.drawing("attack", "right", 1).getpixel((14, 19))[1]


def test_a_canvas_texture_keeps_its_maps_on_a_sheet_and_on_loose_textures(game, project):
    sprite_sheets.grid(project.folder)
    project.write("grid.cels.json", '{"atlas": {"image": "sheet.png", "cell": [16, 20]}, "root": "4"}')
    run = game("""
        var sprite := Sprite2D.new()
        var normals := PlaceholderTexture2D.new()
        sprite.texture = CanvasTexture.new()
        sprite.texture.normal_texture = normals
        sprite.texture.specular_shininess = 0.5
        var cels := make(sprite, "res://grid.cels.json")
        await frames(1)
        var kept := [sprite.texture.normal_texture == normals, sprite.texture.diffuse_texture.get_width()]
        cels.textures = {"4": normals}
        report("kept", kept + [sprite.texture.diffuse_texture == normals, sprite.texture.specular_shininess])
    """)
    assert run["kept"] == [True, 48, True, 0.5]
