"""The mannequin with its climbs, get-ups, handshake and aim. No profile says how high or far they go."""

import json
from functools import cache

import motion_match as mm
from tests import mannequin
from tools.mannequin import EXTRAS

TAKES = (*mannequin.BASIC, "HitFront", "Wave", *EXTRAS)
ANIMATIONS = {
    "clips": list(mannequin.BASIC),
    "layers": {"upper_body": {"bones": "Spine", "soft_edge": 1}},
    "actions": {
        "climb": ["Mantle", "Vault"],
        "get_up": ["GetUpFront", "GetUpBack"],
        "handshake": "Handshake",
        "hit": {"priority": 5, "clips": "HitFront"},
        "aim": {"layer": "upper_body", "hold": "Aim"},
    },
}


def model():
    return mannequin.glb(*TAKES)


@cache
def database():
    profile = model().with_suffix(".json")
    profile.write_text(json.dumps({"model": model().name, "animations": ANIMATIONS}))
    return mm.bake(profile)
