"""Edits Linux libraries, with `strip` and `patchelf`."""

import shutil
import subprocess
import sysconfig
import tempfile
from pathlib import Path

from motion_match.base.errors import MotionMatchError


def stripped(data: bytes) -> bytes:
    """Without debugging data, if this machine has a `strip` that understands it. Else unchanged."""
    program = shutil.which("llvm-strip") or shutil.which("strip")
    if not (program and data.startswith(b"\x7fELF") and b".debug_info" in data):
        return data
    with tempfile.TemporaryDirectory(prefix="motion-match-") as folder:
        (path := Path(folder, "library")).write_bytes(data)
        done = subprocess.run([program, "--strip-unneeded", path], capture_output=True)
        # A warning means a layout that it does not know, and may have spoilt.
        return data if done.returncode or done.stderr else path.read_bytes()


def patched(library: Path, *options: str) -> bytes:
    """Stripped first, which is not safe afterwards."""
    program = shutil.which("patchelf", path=sysconfig.get_path("scripts")) or shutil.which("patchelf")
    if not program:
        raise MotionMatchError(
            f"{library}: shipping it takes patchelf. Install that, or run `motion-match package --platform` "
            "with no --python."
        )
    with tempfile.TemporaryDirectory(prefix="motion-match-") as folder:
        (path := Path(folder, "library")).write_bytes(stripped(library.read_bytes()))
        done = subprocess.run([program, *options, path], capture_output=True, text=True, errors="replace")
        if done.returncode:
            raise MotionMatchError(f"{library}: {done.stderr.strip()}. Install that Python again.")
        return path.read_bytes()
