"""Makes actions of the short clips that were found in a file and are no locomotion."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from motion_match.baker.inputs import clip_names
from motion_match.baker.inputs.selection import LONG_TAKE
from motion_match.baker.inputs.source_clips import SourceClip
from motion_match.baker.takes.actions import Action, Move
from motion_match.baker.takes.take_making import TakeRecord
from motion_match.base.names import word_set
from motion_match.runtime.moves import plain_action_name

FOUND = "found"
"""Stands for the place of the entry that plays such a clip."""
_KINDS = {
    "death": (3, word_set("death die dying dead")),
    "hit": (2, word_set("hit hurt flinch damage react")),
    "dodge": (1, word_set("dodge")),
    "roll": (1, word_set("roll")),
    "attack": (0, word_set("attack punch kick slash stab chop slice strike bite headbutt")),
    "climb": (0, word_set("mantle vault")),
    "get_up": (0, word_set("getup gettingup standup standingup")),
    "wave": (0, word_set("wave hello")),
}
"""Names that any clip of the kind answers to, each with its priority."""
_GOES = word_set("roll dodge dash slide flip dive")
_SIDES = {
    "forward": 0.0,
    "front": 0.0,
    "left": np.pi / 2,
    "right": -np.pi / 2,
    "back": np.pi,
    "backward": np.pi,
}


def _parts(name: str) -> list[str]:
    return plain_action_name(name).split("_")


def is_a_deed(source: SourceClip) -> bool:
    """No pose, no long take, and no other way of standing or going."""
    said = source.words
    goes = said & clip_names.LOCOMOTION and not said & clip_names.ACTION
    return not (
        goes or "pose" in said or clip_names.is_pose(source.clip) or source.clip.duration >= LONG_TAKE
    )


def found_actions(records: Sequence[TakeRecord], taken: Collection[str]) -> list[Action]:
    """Each is called as its clip is, in lower case, and without a first word that every clip has."""
    firsts = Counter(word for record in records for word in _parts(record.source.name)[:1])
    actions: dict[str, Action] = {}
    kinds: dict[str, list[Action]] = {}
    for record in (record for record in records if record.source.moves == (FOUND,)):
        parts, said, take = _parts(record.source.name), record.source.words, record.take
        name = "_".join(parts[len(parts) > 1 and firsts[parts[0]] == len(records) > 1 :]) or take.name
        kind = next((kind for kind, (_, names) in _KINDS.items() if said & names), "")
        side = (
            next((_SIDES[word] for word in parts if word in _SIDES), None)
            if kind in ("dodge", "roll")
            else None
        )
        # A roll that was keyed in place leaves the going to the game.
        moves_body = not said & _GOES or bool(np.abs(take.path[-1]).max() > 0.05)
        action = Action(
            name, (Move(take.name, direction=side),), _KINDS[kind][0] if kind else 0, root_motion=moves_body
        )
        actions.setdefault(name, action)
        if not said & (clip_names.LOCOMOTION | {"block"}):
            kinds.setdefault(kind, []).append(action)
    for kind, (first, *others) in ((kind, each) for kind, each in kinds.items() if kind):
        moves = tuple(move for action in (first, *others) for move in action.moves)
        actions.setdefault(kind, Action(kind, moves, first.priority, root_motion=first.root_motion))
    return [action for name, action in actions.items() if name not in taken]
