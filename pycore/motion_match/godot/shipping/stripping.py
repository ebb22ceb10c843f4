"""Makes Linux libraries smaller."""

import shutil
import subprocess
import tempfile
from pathlib import Path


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
