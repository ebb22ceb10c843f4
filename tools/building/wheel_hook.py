"""Has SCons build the C for a wheel or an editable install, and puts the bundled folders in the wheel."""

import fnmatch
import os
import platform
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# The C and its build come along, so that `motion-match package` can compile them for another system.
BUNDLED = ("addons/motion_match", "core_c", "demo_project", "profiles", "tools/building")
SINGLE_FILES = ("LICENSE", "SConstruct", "demo_project/characters/mannequin.glb")
LEFT_OUT = (
    *("*/.godot/*", "*/__pycache__/*", "*.lib", "*.mmdb", "*/wheel_hook.py"),
    *("demo_project/addons/*", "demo_project/characters/*"),  # what `motion-match demo` puts there
)


def bundled_files(root: Path) -> Iterator[str]:
    yield from SINGLE_FILES
    for folder in BUNDLED:
        for path in sorted((root / folder).rglob("*")):
            name = path.relative_to(root).as_posix()
            if path.is_file() and not any(fnmatch.fnmatchcase(name, pattern) for pattern in LEFT_OUT):
                yield name


def platform_tag() -> str:
    if sys.platform == "darwin":  # Python itself may be universal, and the build is not.
        return f"macosx_11_0_{platform.machine()}"
    return sysconfig.get_platform().replace("-", "_").replace(".", "_")


class SConsHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        command = [sys.executable, "-m", "SCons", "-Q", f"-j{os.cpu_count() or 1}"]
        if subprocess.run(command, cwd=root).returncode:
            raise SystemExit("The build failed. `python3 tools/dev.py setup` names what this machine lacks.")
        # cffi's modules keep to the stable ABI, so one wheel serves every later Python.
        build_data |= {"pure_python": False, "tag": f"cp311-abi3-{platform_tag()}"}
        if version != "editable":
            build_data["artifacts"].append("/pycore/motion_match/_native/_core.*")
            for name in bundled_files(root):
                build_data["force_include"][str(root / name)] = f"motion_match/_bundled/{name}"
