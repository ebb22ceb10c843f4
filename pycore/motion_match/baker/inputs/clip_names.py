"""What a clip's name says about it."""

import re
from itertools import pairwise
from pathlib import Path

import numpy as np

from motion_match.assets.model import Asset, Clip
from motion_match.base.names import word_set, words

IDLE = word_set("idle stand breathe sway")
WALK = word_set("walk stroll march sneak")
RUN = word_set("run jog sprint dash gallop canter trot")
GAIT = WALK | RUN | word_set("move strafe")
FLY = word_set("fly swim hover float glide slither")
"""Ways of going for a character that has no gait."""
CROUCH = word_set("crouch duck")
JUMP = word_set("jump leap hop")
FALL = word_set("fall air airborne midair")
LAND = word_set("land")
WIND_UP = word_set("windup")
STUMBLE = word_set("stumble stagger push shove trip skip")
IN_THE_AIR = JUMP | FALL | LAND | WIND_UP
OFF_THE_FEET = CROUCH | IN_THE_AIR
LOCOMOTION = IDLE | GAIT | OFF_THE_FEET | word_set("step turn pivot locomotion")
BACK, LEFT, RIGHT = map(word_set, ("back backward backwards bwd reverse", "left l", "right r"))
LOOP = word_set("loop cycle")
ONE_SHOT = word_set("start stop begin end enter exit land pivot to into")
ACTION = word_set(
    "attack punch kick slash stab chop slice swing strike combo shoot fire reload throw cast spellcast spell "
    "block parry hit hurt flinch react reaction impact death die dying dead dodge roll flip slide "
    "vault mantle climb hang ladder ledge edge wall grab gettingup standingup "
    "swim fly glide sit lie lying lay sleep kneel crawl prone dance cheer wave taunt emote clap interact "
    "pickup "
    "pick lift put use fixing drive push pull carry box getup standup pose tpose apose bind"
)
"""Clips that the locomotion search should never land in."""
VARIANT = word_set(
    "pistol rifle gun bow sword shield torch melee ranged armed unarmed aim combat fight talk formal "
    "injured wounded drunk"
)
"""Locomotion with a prop or in a mood, which would mix badly with the plain kind."""

_PLAIN = (
    LOCOMOTION - word_set("dash sneak sway")
    | LOOP
    | ONE_SHOT
    | BACK
    | LEFT
    | RIGHT
    | word_set(
        "forward forwards fwd front side diagonal circle arc up down mid short long high low full slow "
        "fast quick "
        "normal neutral basic base default main regular in the place inplace root motion rm ip anim "
        "animation "
        "action clip take armature mirrored flipped fixed fix final copy foot leg spot on"
    )
)
"""Words that say how a character gets about, and nothing of a prop, a mood or a deed."""
_PHRASES = (
    (JUMP | FALL, word_set("end finish recover recovery exit toidle land"), "land"),
    (word_set("ground"), word_set("impact"), "land"),
    (word_set("drop"), IDLE | RUN, "land"),
    (JUMP, word_set("anticipation anticipate prep prepare pre windup charge squat"), "windup"),
    (JUMP, word_set("fall down descend"), "fall"),
)
"""A word of the first set and one of the second, with the one word that they come to."""
_GLUED = word_set("idle walk sprint strafe crouch jump loop cycle attack death punch kick dance")
"""Recognised even with no break between them and the next word, as in walkforward."""
_WHOLE = word_set("flipped toes")
"""They are no form of flip or to."""

_GENERIC = re.compile(
    r"(.*mixamo[._]com.*|take|anim(ation)?|(armature)?action|scene|default( take)?|unreal take|motion|clip|"
    r"(base)?layer|animstack)[ ._]*\d*",
    re.IGNORECASE,
)


def clip_words(name: str) -> frozenset[str]:
    """The words, with the stems of those such as Running, Jumps and Dancing, and pairs such as stand-up."""
    found = words(name)
    stems = {*found, *(a + b for a, b in pairwise(found) if b in ("up", "pose") or a == "to")}
    for word in found:
        stems |= {part for part in _GLUED if word.startswith(part) or word.endswith(part)}
        if word not in _WHOLE and (stem := re.fullmatch(r"(.{2,}?)(ing|ed|es|s)", word)):
            root = stem[1]
            stems |= {root, f"{root}e", root[:-1] if root[-1] == root[-2] else root}
    for first, second, meaning in _PHRASES:
        if stems & first and stems & second:
            return frozenset((stems - first - second - JUMP - FALL - IDLE) | {meaning})
    return frozenset(stems | {"jump"} if found in (["up"], ["rise"], ["rising"]) else stems)


def other_words(name: str) -> frozenset[str]:
    """Those that plain locomotion would not have in its name."""
    said = clip_words(name)
    return frozenset(
        word
        for word in words(name)
        if word in said and word.isalpha() and word[1:] and not clip_words(word) & _PLAIN
    )


def is_plain_gait(said: frozenset[str]) -> bool:
    """Whether it is named as going forward on its feet."""
    return bool(
        said & GAIT and not said & (BACK | LEFT | RIGHT | OFF_THE_FEET | ONE_SHOT | ACTION | {"strafe"})
    )


def is_airborne(said: frozenset[str], loop: bool) -> bool:
    """Whether the name is that of a fall, or of the middle of a jump that is cut in three."""
    return loop and bool(said & FALL or (said & JUMP and said & (IDLE | LOOP | {"mid"})))


def take_name(asset: Asset, clip: Clip) -> str:
    """The clip's name without its armature's; the file's, where it says as little as mixamo.com."""
    name = clip.name.removeprefix(f"{clip.library}/") if clip.library else clip.name
    parts = [part for part in name.split("|") if part.strip()] or [name]
    telling = [part for part in parts[len(parts) > 1 :] if not _GENERIC.fullmatch(part.strip())]
    if telling:
        shared = clip.library and sum(other.name.rpartition("/")[2] == name for other in asset.clips) > 1
        return f"{clip.library}_{telling[-1]}" if shared else telling[-1]
    if clip.library:
        return clip.library
    stem = Path(asset.path).stem
    return stem if len(real_clips(asset)) <= 1 else f"{stem}_{parts[-1]}"


def is_pose(clip: Clip) -> bool:
    """A key or two long, or motionless, like the take that Mixamo adds. An idle may be still."""
    if clip.duration * clip.frame_rate <= 2.5:
        return True
    moves = (np.abs(track.values - track.values[0]).max() > 1e-4 for track in clip.tracks)
    return not (any(moves) or clip_words(clip.name) & IDLE)


def real_clips(asset: Asset) -> list[Clip]:
    return [clip for clip in asset.clips if not is_pose(clip)]
