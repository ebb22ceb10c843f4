"""The Python libraries that we depend on: this machine's copies, or another platform's wheels."""

import subprocess
import sys
import tomllib
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from motion_match.base.bundled import bundled, is_checkout
from motion_match.base.errors import MotionMatchError
from motion_match.godot.interpreter import VERSION
from motion_match.godot.platforms import Platform
from motion_match.godot.shipping.trees import Tree

WITHOUT_WHEELS = ("meshoptimizer",)


def our_version() -> str:
    return str(_project()["version"]) if is_checkout() else metadata.version("motion-match")


def our_requirements() -> list[Requirement]:
    """Those of a self-contained add-on, whose Python is patched already."""
    named = _project()["dependencies"] if is_checkout() else metadata.requires("motion-match") or ()
    return [each for each in _applying(named) if each.name != "patchelf"]


def installed_files() -> Tree:
    """Those of every library that we need, directly or not."""
    files: Tree = {}
    pending, seen = our_requirements(), set()
    while pending:
        name = canonicalize_name(pending.pop().name)
        if name in seen:
            continue
        seen.add(name)
        try:
            library = metadata.distribution(name)
        except metadata.PackageNotFoundError:
            raise MotionMatchError(f"{name} is not installed. Run `pip install {name}`.") from None
        if not library.files:
            raise MotionMatchError(
                f"{name} was not installed by pip, so its files are not known. Give --platform."
            )
        pending += _applying(library.requires or ())
        files |= {
            file.as_posix(): Path(str(file.locate())) for file in library.files if ".." not in file.parts
        }
    return {name: file for name, file in files.items() if isinstance(file, Path) and file.is_file()}


def fetch(platform: Platform, requirements: Iterable[str], folder: Path) -> None:
    """Has pip unpack wheels for the platform, and those that they need, from its usual index."""
    command = [sys.executable, "-m", "pip", "install", "--quiet", "--no-input", "--disable-pip-version-check"]
    command += ["--no-compile", "--only-binary=:all:", f"--python-version={VERSION}", f"--target={folder}"]
    command += [f"--platform={tag}" for tag in platform.wheel_tags]
    done = subprocess.run([*command, *requirements], capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise MotionMatchError(
            f"pip could not get the wheels for {platform.name}. Check the connection. "
            f"It said:\n{done.stderr.strip()[-1500:]}"
        )


def _project() -> dict[str, list[str]]:
    return dict(tomllib.loads(bundled("pyproject.toml").read_text(encoding="utf-8"))["project"])


def _applying(requirements: Iterable[str]) -> list[Requirement]:
    parsed = map(Requirement, requirements)
    return [each for each in parsed if not each.marker or each.marker.evaluate({"extra": ""})]
