"""Takes the web runtime's sources from this machine's Debian mirror, for a machine that reaches nothing else.

They have the checksums that the build asks for. What the mirror lacks, the build gets from its makers.
"""

import subprocess

from motion_match.godot.shipping.web.sources import CPYTHON, ZLIB
from tools import debian_godot

_IN_POOL = {
    CPYTHON: "p/python3.13/python3.13_3.13.5.orig.tar.xz",
    ZLIB: "z/zlib/zlib_1.3.dfsg+really1.3.1.orig.tar.gz",
}


def main() -> None:
    for source, path in _IN_POOL.items():
        if not source.is_here() and debian_godot.is_usable():
            source.archive.parent.mkdir(parents=True, exist_ok=True)
            command = ["/usr/lib/apt/apt-helper", "-qq", "-oAPT::Sandbox::User=root", "-oAcquire::Retries=3"]
            command += ["download-file", f"{debian_godot.mirror()}/pool/main/{path}", str(source.archive)]
            subprocess.run([*command, f"SHA256:{source.digests[-1]}"])


if __name__ == "__main__":
    main()
