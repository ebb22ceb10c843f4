"""Has SCons build the C for a wheel or an editable install, and puts the bundled folders in the wheel."""

import fnmatch
import os
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

BUNDLED = ("addons/motion_match", "demo_project", "profiles")
GENERATED = ("demo_project/characters/mannequin.glb",)
LEFT_OUT = (
    *("*/.godot/*", "*/__pycache__/*", "*.c", "*.h", "*/SConscript", "*.mmdb"),
    *("demo_project/addons/*", "demo_project/characters/*"),  # what `motion-match demo` puts there
)


def bundled_files(root: Path) -> Iterator[str]:
    yield from GENERATED
    for folder in BUNDLED:
        for path in sorted((root / folder).rglob("*")):
            name = path.relative_to(root).as_posix()
            if path.is_file() and not any(fnmatch.fnmatchcase(name, pattern) for pattern in LEFT_OUT):
                yield name


class SConsHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        command = [sys.executable, "-m", "SCons", "-Q", f"-j{os.cpu_count() or 1}"]
        if subprocess.run(command, cwd=root).returncode:
            raise SystemExit("The build failed. `python3 tools/dev.py setup` names what this machine lacks.")
        # cffi's modules keep to the stable ABI, so one wheel serves every later Python.
        platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        build_data |= {"pure_python": False, "tag": f"cp311-abi3-{platform}"}
        if version != "editable":
            build_data["artifacts"].append("/pycore/motion_match/_native/_core.*")
            for name in bundled_files(root):
                build_data["force_include"][str(root / name)] = f"motion_match/_bundled/{name}"
