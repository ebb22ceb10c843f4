"""`motion-match package --platform`, with this machine's Python and cffi served in place of the real ones."""

import hashlib
import io
import subprocess
import sys
import sysconfig
import tarfile
import zipfile
from importlib.metadata import distribution
from pathlib import Path
from urllib.parse import quote

import pytest
from click.testing import CliRunner

from motion_match.cli.main import main
from motion_match.godot.interpreter import VERSION, shared_library
from motion_match.godot.platforms import PLATFORMS, this_platform
from motion_match.godot.shipping import runtimes, standalone
from motion_match.godot.shipping.trees import part, under, write_folder
from tests.web_server import serving

HERE = this_platform()
ARCHIVE = f"cpython-{VERSION}.0+20200101-{HERE.python_build}-install_only_stripped.tar.gz"
ARCHIVE_PATH = f"/20200101/{quote(ARCHIVE)}"


def python_archive():
    files = runtimes.this_runtime().files
    layout = {
        f"lib/libpython{VERSION}.so.1.0": shared_library(),
        f"include/python{VERSION}": Path(sysconfig.get_path("include")),
        **under(
            f"lib/python{VERSION}", part(files, "stdlib") | under("lib-dynload", part(files, "extensions"))
        ),
    }
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w", dereference=True) as archive:
        for name, path in layout.items():
            if "_cffi_backend" not in name:
                archive.add(path, f"python/{name}")
    return data.getvalue()


def cffi_wheel():
    cffi = distribution("cffi")
    with zipfile.ZipFile(data := io.BytesIO(), "w") as wheel:
        for file in cffi.files:
            if file.suffix != ".pyc" and ".." not in file.parts:
                wheel.write(file.locate(), file.as_posix())
    tag = "cp" + VERSION.replace(".", "")
    return f"/cffi-{cffi.version}-{tag}-{tag}-{HERE.wheel_tags[-1]}.whl", data.getvalue()


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Yields the files that it serves, and the paths asked for."""
    archive, (wheel_path, wheel) = python_archive(), cffi_wheel()
    (tmp_path / "sums.txt").write_text(f"{hashlib.sha256(archive).hexdigest()}  {ARCHIVE}\n")
    monkeypatch.setattr(standalone, "SUMS", tmp_path / "sums.txt")
    with serving(files := {ARCHIVE_PATH: archive, wheel_path: wheel}) as (address, asked):
        monkeypatch.setenv("MOTION_MATCH_CACHE", str(tmp_path / "ma caché"))
        monkeypatch.setenv("MOTION_MATCH_PYTHON_MIRROR", address)
        monkeypatch.setenv("PIP_FIND_LINKS", address + wheel_path)
        monkeypatch.setenv("PIP_NO_INDEX", "1")
        yield files, asked


def package(*arguments):
    return CliRunner().invoke(main, ["package", *map(str, arguments)])


def test_an_assembled_runtime_runs_the_core_and_is_the_one_that_exports_use(server, pytestconfig):
    _, asked = server
    result = package("--platform", HERE.name)
    assert result.exit_code == 0, result.output
    folder = runtimes.assembled_folder(HERE)
    assert runtimes.find_runtime(HERE).origin == str(folder)
    script = "import sys; sys.path.append(sys.argv[1]); import _core; print(_core.lib.MM_MAX_THREADS > 1)"
    done = subprocess.run([folder / "python", "-c", script, folder / "native"], capture_output=True, env={})
    assert done.stdout == b"True\n", done.stderr
    asked.clear()
    assert (package("--platform", HERE.name).exit_code, asked) == (0, [])


def test_a_download_that_was_changed_on_the_way_is_refused_and_not_kept(server, tmp_path):
    files, _ = server
    files[ARCHIVE_PATH] += b"\0"
    result = package("--platform", HERE.name)
    assert (result.exit_code, "expected sha256" in result.output) == (1, True)
    assert not [path for path in (tmp_path / "ma caché").rglob("*") if path.is_file()]


def test_a_python_for_another_processor_is_refused(tmp_path):
    other = next(each for each in PLATFORMS.values() if each.system == "linux" and each != HERE)
    files = {f"libpython{VERSION}.so.1.0": shared_library(), f"python{VERSION}/os.py": b""}
    write_folder(files, tmp_path / "lib")
    result = package("--platform", other.name, "--python", tmp_path)
    assert (result.exit_code, "for another processor" in result.output) == (1, True)


@pytest.mark.parametrize("version", ["3.11", "3.12", "3.13", "3.14"])
def test_every_platform_has_a_pin_of_its_own(version, monkeypatch):
    monkeypatch.setattr(standalone, "VERSION", version)
    digests = {standalone.pinned(platform)[1] for platform in PLATFORMS.values()}
    assert [len(bytes.fromhex(digest)) for digest in digests] == [32] * len(PLATFORMS)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--platform", "android"], "windows-x86_64"),
        (["--python", "."], "Give --platform once"),
        (["--platform", "windows-x86_64", "--python", sys.prefix], f"Name the folder of a Python {VERSION}"),
        (["-o", "hero.json"], "ends in .zip"),
    ],
)
def test_a_wrong_option_is_named(arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = package(*arguments)
    assert (result.exit_code > 0, message in result.output, list(tmp_path.iterdir())) == (True, True, [])
