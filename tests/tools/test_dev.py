"""What tools/dev.py says on a machine that lacks something. CI runs the rest of it for real."""

import ctypes.util
import importlib.util
import subprocess
import sys
import sysconfig

import pytest

from tools import dev


def run(*arguments, **environment):
    command = [sys.executable, "-S", dev.__file__, *arguments]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def with_only(folder, *programs):
    for name in programs:
        (folder / name).touch(0o755)
    return str(folder)


def test_help_needs_only_the_standard_library():
    assert (run("--help").returncode, run("dmeo").returncode) == (0, 2)
    assert "demo [--editor]" in run().stdout


@pytest.mark.parametrize(
    ("installer", "command"), [("apt-get", "install build-essential"), ("dnf", "install gcc")]
)
def test_a_missing_compiler_is_named_with_its_package(tmp_path, installer, command):
    result = run("demo", PATH=with_only(tmp_path, installer))
    assert result.returncode == 1
    assert result.stderr == f"This machine lacks a C compiler.\nRun: sudo {installer} {command}\n"


def test_every_missing_part_of_python_is_named_at_once(tmp_path, monkeypatch):
    assert dev.missing_parts() == []
    monkeypatch.delenv("CC", raising=False)
    monkeypatch.setenv("PATH", with_only(tmp_path, "gcc", "apt-get"))
    monkeypatch.setattr(sys, "base_prefix", str(tmp_path))
    monkeypatch.setattr(sysconfig, "get_path", lambda _: str(tmp_path))
    monkeypatch.setattr(sysconfig, "get_config_var", {"LIBDIR": str(tmp_path)}.get)
    monkeypatch.setattr(ctypes.util, "find_library", lambda _: None)
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: name != "ensurepip")
    python = f"python{sys.version_info.major}.{sys.version_info.minor}"
    with pytest.raises(SystemExit, match=f"apt-get install {python}-dev {python}-venv lib{python}\n"):
        dev.check_machine()
