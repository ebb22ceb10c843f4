"""What Godot really draws from drafted graphs, against the same drawings cut out by Pillow."""

import json
import shutil

import numpy as np
from PIL import Image, ImageOps

from motion_match.assets.sprites import draft_graph
from tests import sprite_sheets

# One viewport for each graph and kind of sprite; then a picture of each every `gap` frames.
FILM = """
func film(shots: Array, size: Vector2i, count: int, gap: int, title := "shot") -> void:
    var views := []
    for shot in shots:
        var view := SubViewport.new()
        view.size = size
        view.transparent_bg = true
        view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
        var sprite: Node = ClassDB.instantiate(shot.sprite)
        if sprite is SpriteBase3D:
            view.own_world_3d = true
            var camera := Camera3D.new()
            camera.set_orthogonal(size.y, 0.1, 10)
            camera.position.z = 1
            view.add_child(camera)
            sprite.pixel_size = 1
            sprite.texture_filter = BaseMaterial3D.TEXTURE_FILTER_NEAREST
        else:
            sprite.position = size / 2.0
        var cels := CelGraphNode.new()
        cels.graph = load(shot.graph)
        cels.set_drivers(shot.drivers)
        sprite.add_child(cels)
        view.add_child(sprite)
        root.add_child(view)
        views.append(view)
    for step in count:
        await frames(gap if step else 1)
        for index in views.size():
            views[index].get_texture().get_image().save_png("res://%s_%d_%d.png" % [title, index, step])
"""


def drafted(project, art):
    draft = draft_graph([art], art.parent)
    (art.parent / "hero.cels.json").write_text(json.dumps(draft.document))
    return f"res://{art.parent.relative_to(project.folder).as_posix()}/hero.cels.json", list(draft.states)


def assert_shows(path, expected, tolerance):
    shot, wanted = (np.asarray(image.convert("RGBA"), int) for image in (Image.open(path), expected))
    solid = wanted[..., 3] == 255
    assert np.abs(shot[..., 3] - wanted[..., 3]).max() <= 2, path
    assert np.abs(shot - wanted)[solid].max() <= tolerance, path


def test_every_kind_of_atlas_is_drawn_whole_on_every_kind_of_sprite(project, program):
    program("xvfb-run")
    shots = []
    for name, export in sprite_sheets.EXPORTERS.items():
        (project.folder / name).mkdir()
        graph, states = drafted(project, export(project.folder / name))
        run = next(index for index, state in enumerate(states) if state in ("run", "Run", "row1"))
        kinds = ["Sprite2D"] + ["AnimatedSprite2D", "Sprite3D", "AnimatedSprite3D"] * (name == "starling")
        shots += [
            {"graph": graph, "sprite": kind, "drivers": {"state": run, "flip": flip}}
            for kind in kinds
            for flip in (0, 1)
        ]
    project.run(
        f"await film({json.dumps(shots)}, Vector2i(16, 20), 3, 1)", members=FILM, fps=10, display=True
    )
    for index, shot in enumerate(shots):
        for step in range(3):
            drawing = sprite_sheets.drawing(2 + step)
            expected = ImageOps.mirror(drawing) if shot["drivers"]["flip"] else drawing
            assert_shows(project.folder / f"shot_{index}_{step}.png", expected, 4)


def test_real_art_animates_from_drafted_graphs(project, data, program):
    program("xvfb-run")
    shots = []
    for name, pattern in (("kenney_toon_sprites", "*.xml"), ("aseprite_deliveryman", "*.json")):
        folder = shutil.copytree(data / name, project.folder / name, copy_function=shutil.copyfile)
        folder.chmod(0o755)
        graph, states = drafted(project, next(folder.glob(pattern)))
        shots.append([{"graph": graph, "sprite": "Sprite2D", "drivers": {"state": states.index("walk")}}])
    project.import_assets()
    body = f"""
        await film({json.dumps(shots[0])}, Vector2i(96, 128), 9, 5, "kenney")
        await film({json.dumps(shots[1])}, Vector2i(16, 16), 5, 6, "postman")
    """
    project.run(body, members=FILM, display=True)
    kenney, postman = (
        Image.open(next((data / n).glob("*.png"))) for n in ("kenney_toon_sprites", "aseprite_deliveryman")
    )
    for step in range(9):
        x = 96 * (step % 8)
        assert_shows(project.folder / f"kenney_0_{step}.png", kenney.crop((x, 512, x + 96, 640)), 2)
    for step in range(5):
        x = 32 + 16 * (step % 4)
        assert_shows(project.folder / f"postman_0_{step}.png", postman.crop((x, 0, x + 16, 16)), 2)
