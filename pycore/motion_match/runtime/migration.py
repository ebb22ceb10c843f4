"""Brings the manifest of an earlier version of the database up to date, as the file is opened."""

import math
from dataclasses import asdict
from typing import Any

from motion_match.runtime.limbs import arms_of, legs_of


def from_version_1(manifest: dict[str, Any]) -> None:
    """It has two legs, listed only if IK bends both, and no arms. Nothing is packed, and it has an index
    in place of an order.
    """
    sections = manifest["sections"]
    manifest["sections"] = {key: [*place, place[1]] for key, place in sections.items() if key != "index"}
    manifest["packed"] = {}
    skeleton = manifest["skeleton"]
    roles, parents = skeleton["roles"], [bone["parent"] for bone in skeleton["bones"]]
    sides = {role: bone for role, bone in roles.items() if role.rpartition("_")[0] in ("", "left", "right")}
    skeleton["legs"] = list(map(asdict, legs_of(sides, parents)))
    skeleton["arms"] = list(map(asdict, arms_of(sides, parents)))
    skeleton["bone_unit"], manifest["poses"]["scaling"] = 1, []
    skeleton["planted_heights"] = [[0, 0]] * len(skeleton["legs"])
    skeleton["unit_speed"], manifest["slowest_gait"] = math.sqrt(9.81 * skeleton["leg_length"]), 0
    for group in manifest["groups"]:
        group["loops"] = False
    for channel in manifest["schema"]["channels"]:
        channel["leg_count"] = 2
    for move in (move for action in manifest["actions"] for move in action["moves"]):
        span = move.pop("warp")
        window = {"name": "", "span": span, "point": [0, 0, 0], "by_hands": False}
        move |= {"windows": [window] * (span[1] > span[0]), "climbs": False, "start": [0, 0, 0]}
