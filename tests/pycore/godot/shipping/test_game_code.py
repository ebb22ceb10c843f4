import subprocess
import sys

import pytest

from motion_match.godot.install import install
from motion_match.godot.shipping import game
from motion_match.godot.shipping.game_code import absent_imports
from motion_match.godot.shipping.mach_o import foreign_libraries
from motion_match.godot.shipping.stripping import stripped


def with_node(folder, source):
    (folder / "python").mkdir()
    (folder / "python/bell.py").write_text(source)
    return folder


@pytest.mark.parametrize(
    ("source", "fatal"),
    [
        ("import json, os.path, motion_match\nfrom . import other\nfrom python.other import x", []),
        ("from addons.motion_match.bridge import Node", []),
        ("import numpy", [True]),
        ("from motion_match.baker import pipeline\nimport sqlite3", [True, True]),
        ("def plot():\n    import matplotlib", [False]),
    ],
)
def test_an_import_that_a_game_lacks_is_fatal_only_if_it_runs_at_start(tmp_path, source, fatal):
    assert [is_fatal for _, is_fatal in absent_imports(with_node(tmp_path, source))] == fatal


def test_a_syntax_error_stops_the_export_and_is_placed(tmp_path):
    (tmp_path / "project.godot").touch()
    install(with_node(tmp_path, "x = 1\nreturn x\n"))
    assert game.stage(tmp_path, {"linux", "x86_64"}).errors[0].startswith("res://python/bell.py:2: 'return'")


@pytest.mark.parametrize("features", [{"android", "arm64"}, {"windows", "x86_32"}])
def test_other_platforms_are_refused(tmp_path, features):
    assert "For phones, export for the web" in game.stage(tmp_path, features).errors[0]


def test_a_macos_library_names_what_it_needs_that_macos_lacks(tmp_path):
    def build(name, source, *others):
        (tmp_path / f"{name}.c").write_text(source)
        command = [sys.executable, "-m", "ziglang", "cc", "-target", "aarch64-macos", "-O2", "-shared"]
        subprocess.run([*command, f"{name}.c", *others, "-o", f"{name}.dylib"], cwd=tmp_path, check=True)
        return (tmp_path / f"{name}.dylib").read_bytes()

    assert foreign_libraries(build("libz", "int z(void) { return 1; }")) == []
    user = build("user", "int z(void); int use(void) { return z(); }", "libz.dylib")
    assert foreign_libraries(user) == ["libz.dylib"]


def test_a_stripped_program_is_smaller_and_still_runs(program, tmp_path):
    source = b'#include <stdio.h>\nint n = 41; int main(void) { return printf("%d", n + 1) < 0; }'
    path = tmp_path / "answer"
    subprocess.run([program("gcc"), "-g3", "-xc", "-", "-o", path], input=source, check=True)
    before = path.read_bytes()
    path.write_bytes(stripped(before))
    assert path.stat().st_size < len(before) / 2
    assert subprocess.run([path], capture_output=True).stdout == b"42"


def test_a_library_that_cannot_be_stripped_is_kept_whole(monkeypatch):
    unknown = b"\x7fELF for a processor that is yet to be made .debug_info"
    assert stripped(unknown) == unknown
    monkeypatch.setenv("PATH", "")
    assert stripped(unknown) == unknown
