"""Slow checks that need the package indexes, `micromamba`, `wine` and `qemu-aarch64`.

`python3 tools/dev.py platforms` runs them. Their files are not named test_*, so `pytest` alone does not.
"""

import os
import subprocess

import pytest

from motion_match.base.bundled import cache_folder
from motion_match.godot.interpreter import VERSION
from motion_match.godot.platforms import PLATFORMS
from motion_match.godot.shipping.assembling import assemble
from motion_match.godot.shipping.runtimes import assembled_folder, find_runtime
from tests.godot.conftest import project  # noqa: F401
from tests.godot.export.conftest import template  # noqa: F401

CONDA_NAMES = {"windows-x86_64": "win-64", "linux-arm64": "linux-aarch64", "macos-arm64": "osx-arm64"}


@pytest.fixture(scope="session")
def conda_python(program):
    """Gives the folder of conda-forge's Python of a version, for this platform or one by conda's name."""

    def get(version, platform=None):
        folder = cache_folder() / "checks" / f"python-{version}-{platform or 'native'}"
        if not (folder / "conda-meta").is_dir():
            command = [program("micromamba"), "create", "--quiet", "--yes", "--prefix", folder]
            command += ["--channel", "conda-forge", f"python={version}"]
            command += ["--platform", platform] if platform else ["pip"]
            systems = {"CONDA_OVERRIDE_OSX": "13", "CONDA_OVERRIDE_WIN": "10"}
            subprocess.run(command, env=os.environ | systems, check=True)
        return folder

    return get


@pytest.fixture(scope="session")
def runtime(conda_python):
    """conda-forge's Pythons stand in for the pinned ones."""

    def get(name):
        if not assembled_folder(PLATFORMS[name]).is_dir():
            assemble(PLATFORMS[name], conda_python(VERSION, CONDA_NAMES[name]), print)
        return find_runtime(PLATFORMS[name])

    return get
