"""Writes the mannequin, with all its takes or with those named."""

import argparse
from pathlib import Path

from tools import mannequin

parser = argparse.ArgumentParser(prog="python -m tools.mannequin", description=__doc__)
parser.add_argument("output", type=Path, help="a .glb file; with --mixamo, a folder")
parser.add_argument("takes", nargs="*", metavar="TAKE")
parser.add_argument("--in-place", action="store_true", help="hold the root at the origin")
parser.add_argument("--mixamo", action="store_true", help="in the form of Mixamo's downloads, a file a take")
arguments = parser.parse_args()
if unknown := [name for name in arguments.takes if name not in (mannequin.NAMES + mannequin.EXTRAS)]:
    parser.error(
        f"there is no take {unknown[0]}. Choose from {', '.join(mannequin.NAMES + mannequin.EXTRAS)}."
    )

takes = [mannequin.take(name) for name in arguments.takes or (mannequin.NAMES + mannequin.EXTRAS)]
if arguments.in_place:
    takes = [take.in_place() for take in takes]
(mannequin.write_mixamo if arguments.mixamo else mannequin.write)(arguments.output, takes)
