"""The systems that a game can run on, and what the tools call each."""

import platform
import sys
from dataclasses import dataclass

from motion_match.base.errors import MotionMatchError


@dataclass(frozen=True)
class Platform:
    system: str
    processor: str
    """Both as in Godot's feature tags."""
    zig_target: str
    python_build: str
    wheel_tags: tuple[str, ...]

    @property
    def name(self) -> str:
        return f"{self.system}-{self.processor}"

    @property
    def library_suffix(self) -> str:
        return {"linux": ".so", "macos": ".dylib", "windows": ".dll"}[self.system]

    @property
    def module_suffix(self) -> str:
        return ".pyd" if self.system == "windows" else ".abi3.so"

    def library_name(self, stem: str) -> str:
        """With the tags by which Godot picks among libraries."""
        return f"{stem}.{self.system}.{self.processor}{self.library_suffix}"


def _linux(processor: str, cpu: str) -> Platform:
    tags = (*(f"manylinux_2_{glibc}_{cpu}" for glibc in range(28, 16, -1)), f"manylinux2014_{cpu}")
    return Platform("linux", processor, f"{cpu}-linux-gnu.2.28", f"{cpu}-unknown-linux-gnu", tags)


PLATFORMS = {
    each.name: each
    for each in (
        _linux("x86_64", "x86_64"),
        _linux("arm64", "aarch64"),
        Platform("windows", "x86_64", "x86_64-windows-gnu", "x86_64-pc-windows-msvc", ("win_amd64",)),
        # No newer a macOS than any Python for it needs.
        Platform("macos", "arm64", "aarch64-macos.11.0", "aarch64-apple-darwin", ("macosx_11_0_arm64",)),
        Platform("macos", "x86_64", "x86_64-macos.10.13", "x86_64-apple-darwin", ("macosx_10_15_x86_64",)),
    )
}


def this_platform() -> Platform:
    """That of the running Python, which on Windows for Arm may be an emulated one."""
    system = {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)
    machine = "amd64" if "AMD64" in sys.version else platform.machine().lower()
    name = f"{system}-{ {'amd64': 'x86_64', 'aarch64': 'arm64'}.get(machine, machine) }"
    if name not in PLATFORMS:
        raise MotionMatchError(f"The add-on does not run on {name}. Use one of {', '.join(PLATFORMS)}.")
    return PLATFORMS[name]
