"""The mannequin's files, for tests. The truth about what is in them is `tools.mannequin.take(name)`."""

import atexit
import shutil
import tempfile
from functools import cache
from pathlib import Path

from tools import mannequin

BASIC = ("Idle", "Walk", "Run")
STRAFES = tuple(
    f"Walk{bearing}"
    for bearing in ("", "ForwardLeft", "Left", "BackLeft", "Back", "BackRight", "Right", "ForwardRight")
)
"""Eight directions, 45 degrees apart, turning left from forward."""


def _folder():
    folder = Path(tempfile.mkdtemp(prefix="mannequin-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


@cache
def glb(*names, in_place=False, with_mesh=True):
    """A GLB of the named takes, or of all. It is written once a session and shared: copy it to change it."""
    return mannequin.write(_folder() / "mannequin.glb", _takes(names, in_place), with_mesh=with_mesh)


@cache
def mixamo(*names, in_place=False, prefix="mixamorig:"):
    """Character.glb and a file for each named take, in the form of Mixamo's downloads. Shared, like `glb`."""
    return tuple(mannequin.write_mixamo(_folder(), _takes(names, in_place), prefix))


def _takes(names, in_place):
    takes = [mannequin.take(name) for name in names or mannequin.NAMES]
    return [take.in_place() for take in takes] if in_place else takes
