"""Generates the demo's mannequin and its takes. What it knows of them is ground truth for tests.

walk = take("Walk")
walk.speed, walk.path, walk.yaws, walk.contacts, walk.positions("LeftToes")
write(folder / "walk.glb", [take("Idle"), walk.in_place()])
"""

from functools import cache

from tools.mannequin import combat, idles, jumps, locomotion, stunts
from tools.mannequin.course import CROUCH_SPEED, RUN_SPEED, WALK_SPEED
from tools.mannequin.export import mixamo_name, write, write_mixamo
from tools.mannequin.takes import Take

__all__ = [
    "CROUCH_SPEED",
    "EXTRAS",
    "NAMES",
    "RUN_SPEED",
    "WALK_SPEED",
    "Take",
    "mixamo_name",
    "take",
    "write",
    "write_mixamo",
]

_SCRIPTS = {
    name: script
    for module in (idles, locomotion, jumps, combat)
    for script in module.scripts()
    for name in (script.name, script.twin)
    if name
}
NAMES = tuple(_SCRIPTS)
_SCRIPTS |= {script.name: script for script in combat.extras()}
EXTRAS = ("Aim", "Handshake", *stunts.KEYS)
"""More takes, for the playground."""


@cache
def take(name: str) -> Take:
    """Made on first use and then shared: do not write to its arrays."""
    if name in stunts.KEYS:
        return stunts.act(name, take("Idle"))
    script = _SCRIPTS[name]
    return script.act() if name == script.name else take(script.name).mirrored(name)
