"""Runs a Python module whose Godot projects get an add-on that was built with AddressSanitizer and UBSan.

python -m tests.hardening.sanitized_godot pytest tests/godot/character tests/godot/cels
python -m tests.hardening.sanitized_godot tests.godot.soak 5
"""

import runpy
import shutil
import subprocess
import sys
from pathlib import Path

from tests.godot import harness
from tests.hardening import sanitized


def main(*arguments):
    library = sanitized.build("address")
    opener = library.with_name("plain_dlopen.so")
    subprocess.run(
        ["gcc", "-shared", "-fPIC", Path(__file__).with_name("plain_dlopen.c"), "-o", opener], check=True
    )
    home = library.with_name("runtime")
    for folder in "native", "extensions":
        (home / folder).mkdir(parents=True, exist_ok=True)
    shutil.copy(library, home / "native")
    install = harness.install

    def install_sanitized(folder):
        addon = install(folder)
        with (addon / "boot.py").open("a") as boot:
            boot.write(f"sys.meta_path.insert(0, _LibraryFinder({str(home)!r}))\n")
        return addon

    harness.install = install_sanitized
    harness.Project.launcher = sanitized.with_fixed_addresses(
        [
            "env",
            f"LD_PRELOAD={opener} {sanitized.library_of('libasan.so')}",
            "ASAN_OPTIONS=detect_leaks=0:verify_asan_link_order=0:alloc_dealloc_mismatch=0",
            "UBSAN_OPTIONS=print_stacktrace=1",
        ]
    )
    sys.argv = list(arguments)
    runpy.run_module(arguments[0], run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(*sys.argv[1:])
