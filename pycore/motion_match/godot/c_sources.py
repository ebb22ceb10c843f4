"""The C that ships with the package, and a name for what it builds."""

import hashlib
from pathlib import Path

from motion_match.base.bundled import bundled

_PATTERNS = (
    "SConstruct",
    *(
        f"{folder}/**/{name}"
        for folder in ("core_c", "addons/motion_match/native")
        for name in ("*.[ch]", "SCons*")
    ),
    *(f"tools/building/{name}.py" for name in ("__init__", "cffi_modules", "toolchain", "web")),
)


def c_sources() -> dict[str, Path]:
    """All that building our libraries takes, by its name in the repository."""
    root = bundled("")
    return {path.relative_to(root).as_posix(): path for pattern in _PATTERNS for path in root.glob(pattern)}


def build_id() -> str:
    """The same on every platform.

    Libraries fit this version's Python code only if they were built under it.
    """
    digest = hashlib.sha256()
    for _, path in sorted(c_sources().items()):
        digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:16]
