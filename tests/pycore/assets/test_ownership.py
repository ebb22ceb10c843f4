"""A model, an atlas or a graph brings in only what it plausibly owns."""

import io
import json
import struct

import pytest
from click.testing import CliRunner
from PIL import Image

from motion_match import MotionMatchError, assets
from motion_match.assets.converting.textures import check_fbx
from motion_match.assets.gltf.document import Document
from motion_match.assets.gltf.model_copy import ModelCopy
from motion_match.assets.sprites import read_atlas
from motion_match.cli.main import main
from tests import sprite_sheets
from tests.pycore.assets.gltf_files import swinging_leg

OWN = ["a.png", "maps/a.png", "../textures/a.png", "../a.png", "../../Textures/hero/a.png"]
FOREIGN = ["../private/a.png", "../../a.png", ".secret/a.png", "../../private/textures/a.png"]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "kit/hero/gltf").mkdir(parents=True)
    return tmp_path / "kit/hero/gltf"


def put_image(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    sprite_sheets.drawing(0).save(path)
    return path


def copied_image(folder, uri):
    gltf = swinging_leg()
    gltf.add("images", {"uri": uri})
    ModelCopy(Document(gltf.save(folder / "a.gltf"))).builder.save(folder / "copy.glb")
    copy = Document(folder / "copy.glb")
    view = copy.item("bufferViews", copy.item("images", 0)["bufferView"])
    data = copy.buffer(0)[view["byteOffset"] :][: view["byteLength"]]
    with Image.open(io.BytesIO(data), formats=["PNG"]) as image:
        return image.tobytes()


def sheet(folder, image):
    frames = [{"filename": "0", "frame": {"x": 0, "y": 0, "w": 1, "h": 1}}]
    return sprite_sheets.write_json(folder, {"frames": frames, "meta": {"image": image}})


def fbx(folder, image):
    named = image.replace("/", "\\").encode()
    (folder / "a.fbx").write_bytes(b"\x10RelativeFilenameS" + struct.pack("<I", len(named)) + named + b"\0")
    return folder / "a.fbx"


@pytest.mark.parametrize("name", OWN)
def test_art_in_the_usual_places_is_brought_in(folder, name):
    image = put_image(folder / name)
    assert copied_image(folder, name) == sprite_sheets.drawing(0).tobytes()
    assert image.samefile(read_atlas(sheet(folder, name)).frames[0].image)
    check_fbx(fbx(folder, name))


@pytest.mark.parametrize("name", [*FOREIGN, "link.png"])
def test_an_image_elsewhere_is_refused(folder, name):
    (folder / "link.png").symlink_to(put_image(folder / FOREIGN[0]))
    put_image(folder / name)
    for read in (copied_image, lambda *at: read_atlas(sheet(*at)), lambda *at: check_fbx(fbx(*at))):
        with pytest.raises(MotionMatchError, match="hidden or lies outside"):
            read(folder, name)


def test_an_image_must_be_an_image(folder):
    (folder / "notes.png").write_text("my notes")
    with pytest.raises(MotionMatchError, match=r"'notes\.png' is not an image"):
        copied_image(folder, "notes.png")
    put_image(folder / "a.tga")
    assert copied_image(folder, "a.tga") == sprite_sheets.drawing(0).tobytes()


def test_a_buffer_cannot_be_a_neighbours_notes(folder):
    gltf = swinging_leg()
    (folder / "notes.txt").write_bytes(gltf.data)
    with pytest.raises(MotionMatchError, match="not named as a buffer"):
        assets.load(gltf.save(folder / "a.gltf", "notes.txt"))


@pytest.mark.parametrize(("name", "status"), [("../any/a.png", 0), ("../../textures/a.png", 1)])
def test_in_a_project_a_graph_may_name_all_of_it_and_no_more(folder, name, status):
    (folder.parent / "project.godot").touch()
    put_image(folder / name)
    graph = folder / "a.cels.json"
    graph.write_text(json.dumps({"atlas": {"image": name, "cell": [16, 20]}, "root": "0"}))
    result = CliRunner().invoke(main, ["validate", str(graph)], catch_exceptions=False)
    assert (result.exit_code, "outside its project" in result.output) == (status, bool(status))
