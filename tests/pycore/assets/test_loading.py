import sys

import pytest

from motion_match import assets
from motion_match.base.errors import MotionMatchError
from tests.pycore.assets.gltf_files import swinging_leg


def test_a_folder_gives_its_animation_files_sorted_and_each_once(tmp_path):
    for name in ["b.BVH", "é à/c.glb", "a.fbx", "notes.txt", "._a.fbx", ".godot/d.glb", "__MACOSX/e.glb"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    found = assets.find_files([tmp_path / "b.BVH", tmp_path])
    assert [path.relative_to(tmp_path).as_posix() for path in found] == ["b.BVH", "a.fbx", "é à/c.glb"]


def test_a_folder_with_no_animation_is_an_error(tmp_path):
    with pytest.raises(MotionMatchError, match="holds no animation file"):
        assets.find_files([tmp_path])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.glb", b"", "the file is empty"),
        ("a.fbx", b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        ("a.png", b"\x89PNG", "not an animation file"),
        ("a.glb", b"<html>", "not a glTF file"),
        ("a.fbx", b"Kaydara", "read through Godot. GODOT: absent"),
        ("a.blend", b"BLENDER", "needs Blender"),
    ],
)
def test_what_cannot_be_read_says_why(tmp_path, monkeypatch, name, content, message):
    monkeypatch.setenv("GODOT", "absent")
    monkeypatch.setenv("BLENDER", "absent")
    (tmp_path / name).write_bytes(content)
    with pytest.raises(MotionMatchError, match=f"{name}: .*{message}"):
        assets.load(tmp_path / name)


def test_a_misspelt_file_gets_a_suggestion(tmp_path):
    (tmp_path / "Walk.bvh").touch()
    with pytest.raises(MotionMatchError, match=r'no such file. Did you mean "Walk\.bvh"'):
        assets.load(tmp_path / "wlak.bvh")


@pytest.mark.parametrize(("libraries", "runs"), [([], 1), (["rig.blend"], 2)])
def test_a_blend_that_links_to_others_is_converted_each_time(tmp_path, monkeypatch, libraries, runs):
    """Our script runs against a stand-in for the little of Blender that it uses."""
    glb, log, blender = swinging_leg().save(tmp_path / "a.glb"), tmp_path / "log", tmp_path / "blender"
    blender.write_text(f"""#!{sys.executable}
import shutil, sys
from types import SimpleNamespace as Of
export = Of(gltf=lambda filepath, **options: shutil.copy({str(glb)!r}, filepath))
sys.modules["bpy"] = Of(
    context=Of(object=None), app=Of(version=(4, 0)), data=Of(libraries={libraries}),
    ops=Of(export_scene=export))
exec(sys.argv[sys.argv.index("--python-expr") + 1])
print("ran", file=open({str(log)!r}, "a"))
""")
    blender.chmod(0o755)
    monkeypatch.setenv("BLENDER", str(blender))
    monkeypatch.setenv("MOTION_MATCH_CACHE", str(tmp_path / "cache"))
    (tmp_path / "a.blend").write_bytes(b"BLENDER")
    assert [assets.load(tmp_path / "a.blend").clips[0].name for _ in range(2)] == ["Swing", "Swing"]
    assert log.read_text().count("ran") == runs
