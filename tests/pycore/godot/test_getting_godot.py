"""Which executable is chosen, and how one is fetched. Each is a script that only prints a version."""

import hashlib
import io
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner

from motion_match import MotionMatchError
from motion_match.cli.main import main
from motion_match.godot import find_godot, official
from motion_match.godot.fetching import get_godot
from tests.web_server import serving
from tools import debian_godot

NAME = official.build_name()
ARCHIVE, SUMS = f"/{official.RELEASE}/{NAME}.zip", f"/{official.RELEASE}/SHA512-SUMS.txt"


def script(version):
    return f"#!/bin/sh\necho {version}.stable.official.abcdef\n"


def executable(path, version):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(script(version))
    path.chmod(0o755)
    return path


def release(version="4.6.3"):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("Godot.app/Contents/MacOS/Godot" if "macos" in NAME else NAME, script(version))
    digest = hashlib.sha512(data.getvalue()).hexdigest()
    return {ARCHIVE: data.getvalue(), SUMS: f"{'0' * 128}  other.zip\n{digest}  {NAME}.zip\n".encode()}


@pytest.fixture(autouse=True)
def bare_machine(tmp_path, monkeypatch):
    """No Godot, and no apt."""
    monkeypatch.delenv("GODOT", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("MOTION_MATCH_CACHE", str(tmp_path / "caché folder"))
    monkeypatch.setenv("no_proxy", "*")


@pytest.fixture
def mirror(monkeypatch):
    files = release()
    with serving(files) as (address, asked):
        monkeypatch.setenv("MOTION_MATCH_GODOT_MIRROR", address)
        yield files, asked


def test_the_variable_comes_before_the_path_and_the_path_before_the_cache(tmp_path, monkeypatch, mirror):
    fetched = get_godot(print)
    assert find_godot() == fetched
    on_path = executable(tmp_path / "bin/godot4", "4.10")
    assert find_godot() == on_path
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GODOT", f"./{executable(tmp_path / 'my godot', '5.0').name}")
    assert find_godot() == tmp_path / "my godot"


def test_an_old_godot_on_the_path_is_named_and_passed_over(tmp_path, mirror):
    executable(tmp_path / "bin/godot", "3.5.2")
    with pytest.raises(MotionMatchError, match=r"bin/godot is Godot 3\.5\. .*godot --fetch"):
        find_godot()
    assert mirror[1] == []
    assert get_godot(print).is_relative_to(tmp_path / "caché folder")


@pytest.mark.parametrize(("name", "fault"), [("old", "is Godot 4.5"), ("absent", "is not an executable")])
def test_a_wrong_variable_is_an_error_and_nothing_is_fetched(tmp_path, monkeypatch, mirror, name, fault):
    executable(tmp_path / "old", "4.5.1")
    monkeypatch.setenv("GODOT", str(tmp_path / name))
    with pytest.raises(MotionMatchError, match=f"GODOT: .*{name} {fault}"):
        get_godot(print)
    assert mirror[1] == []


def test_the_command_fetches_once_and_prints_only_the_path(mirror):
    assert CliRunner().invoke(main, ["godot"]).exit_code == 1
    outputs = [CliRunner().invoke(main, ["godot", "--fetch"]).stdout for _ in range(2)]
    assert outputs == [f"{find_godot()}\n"] * 2
    assert mirror[1] == [SUMS, ARCHIVE]


def test_two_fetches_at_once_download_once(mirror):
    with ThreadPoolExecutor(2) as pool:
        assert len(set(pool.map(get_godot, [print] * 2))) == 1
    assert mirror[1] == [SUMS, ARCHIVE]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda files: files.update({ARCHIVE: release("4.7")[ARCHIVE]}), "expected sha512 checksum"),
        (lambda files: files.update({SUMS: b"<html>Sign in</html>"}), "has no checksum"),
        (lambda files: files.pop(ARCHIVE), "cannot download it: Not Found"),
        (lambda files: files.update(release("4.1")), "is Godot 4.1"),
    ],
)
def test_a_bad_download_leaves_nothing_and_can_be_tried_again(tmp_path, mirror, change, message):
    change(mirror[0])
    with pytest.raises(MotionMatchError, match=f"(?s){message}.*set GODOT"):
        get_godot(print)
    assert [path.name for path in tmp_path.rglob("*") if path.is_file()] == ["lock"]
    mirror[0].update(release())
    assert get_godot(print) == find_godot()


def test_the_official_release_stands_in_when_debians_package_fails(mirror):
    told = []
    assert get_godot(told.append, {"Debian": debian_godot.unpack}).name in (NAME, "Godot")
    assert "Debian" in told[0] and "official" in told[1]
