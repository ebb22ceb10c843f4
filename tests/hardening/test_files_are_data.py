"""A file that is loaded runs no code and reaches no network."""

import ast
import json

import pytest
from click.testing import CliRunner

import motion_match as mm
from motion_match import assets
from motion_match.cli.main import main
from tests import mannequin, web_server
from tests.hardening.sanitized import ROOT
from tests.pycore.assets.gltf_files import swinging_leg

WAYS_TO_RUN_DATA = {
    *("eval", "exec", "__import__", "pickle", "marshal", "shelve", "runpy", "subprocess", "ctypes"),
    *("str_to_var", "bytes_to_var_with_objects", "Expression", "GDScript", "socket", "urllib", "http"),
}


def test_the_code_that_reads_a_games_files_names_no_way_to_run_them():
    package, addon = ROOT / "pycore/motion_match", ROOT / "addons/motion_match"
    folders = [package / "runtime", package / "cels", package / "_native", addon / "nodes"]
    paths = [*package.glob("base/*files.py"), *(path for folder in folders for path in folder.rglob("*.py"))]
    assert len(paths) > 60
    for path in paths:
        names = {
            str(getattr(node, field, "")).partition(".")[0]
            for node in ast.walk(ast.parse(path.read_bytes()))
            for field in ("id", "attr", "name", "module")
        }
        assert not names & WAYS_TO_RUN_DATA, path


@pytest.mark.parametrize("spelling", ["{}", " {}", "\n{}", "upper", "escaped", "no scheme"])
def test_a_buffer_at_a_url_is_refused_and_never_asked_for(tmp_path, spelling):
    leg = swinging_leg()
    with web_server.serving({"/keys.bin": leg.data}) as (address, asked):
        url = f"{address}/keys.bin"
        special = {
            "upper": url.replace("http", "HTTP"),
            "escaped": url.replace(":", "%3A"),
            "no scheme": url[5:],
        }
        with pytest.raises(mm.MotionMatchError, match=r"a\.gltf"):
            assets.load(leg.save(tmp_path / "a.gltf", special.get(spelling, spelling.format(url))))
    assert not asked


def test_an_image_at_a_url_is_never_asked_for(tmp_path):
    glb = mannequin.glb("Walk").read_bytes()
    end = 20 + int.from_bytes(glb[12:16], "little")
    (tmp_path / "man.bin").write_bytes(glb[end + 8 :])
    with web_server.serving({"/skin.png": b"image"}) as (address, asked):
        document = json.loads(glb[20:end]) | {"images": [{"uri": f"{address}/skin.png"}]}
        document["buffers"][0]["uri"] = "man.bin"
        (tmp_path / "man.gltf").write_text(json.dumps(document))
        assert mm.bake([tmp_path / "man.gltf"]).clips
        done = CliRunner().invoke(
            main, ["prepare", str(tmp_path / "man.gltf"), "-o", str(tmp_path / "out.glb")]
        )
    assert "never opened" in done.output and not asked
