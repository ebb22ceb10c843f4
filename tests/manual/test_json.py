"""Each JSON block of the manual is taken by the reader of its kind."""

import re

import pytest
from PIL import Image

import motion_match as mm
from motion_match.baker.documents.base import validate
from motion_match.baker.documents.loading import read_recipe
from motion_match.baker.documents.motion_file import MotionFile
from motion_match.base.json_reading import read_json
from motion_match.base.json_writing import write_json
from tests.manual.pages import blocks


@pytest.mark.parametrize("block", blocks("json", "jsonc"), ids=str)
def test_a_json_block_is_read(block, tmp_path):
    path = tmp_path / "example.json"
    path.write_text(block.text, encoding="utf-8")
    content = read_json(path)
    if content.keys() & {"root", "graphs"}:
        if '"tag"' in block.text:
            tags = sorted(set(re.findall(r'"tag": "(\w+)"', block.text)))
            frames = [{"filename": f"{tag}1", "frame": {"x": 0, "y": 0, "w": 1, "h": 1}} for tag in tags]
            Image.new("RGBA", (1, 1)).save(tmp_path / "art.png")
            write_json(tmp_path / "art.json", {"frames": frames, "meta": {"image": "art.png"}})
            content["atlas"] = str(tmp_path / "art.json")
        assert mm.CelGraph(content).create().resolve()
    elif "times" in content:
        assert validate(MotionFile, content, path).times
    else:
        if "model" not in content:  # A schema or an animation set is read through a profile.
            field = "schema" if content.keys() & {"extends", "channels"} else "animations"
            path = tmp_path / "profile.json"
            write_json(path, {"model": "hero.glb", field: "example.json"})
        assert read_recipe(path).schema.channels
