"""Completes a set of takes: hands, flights, and made loops for plain locomotion and for each context."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import numpy as np

from motion_match.baker.made.cycles import Stride, find_strides, tagged
from motion_match.baker.made.flight import make_fall, without_rise
from motion_match.baker.made.hands import with_natural_hands
from motion_match.baker.made.holes import fill_holes, unit_speed
from motion_match.baker.made.standing import make_idle, posture_of
from motion_match.baker.motion import Flags
from motion_match.baker.takes.chains import Chains
from motion_match.baker.takes.take import Rig, Take

_PASSING = ("jump", "fall", "land", "wind_up", "stumble")
"""Contexts that are no way of going."""


def _in_context(takes: Sequence[Take], context: str, contexts: Sequence[str]) -> list[tuple[Take, Flags]]:
    """The takes that have frames which a search could land on there, with those frames."""
    found = []
    for take in takes:
        times = np.linspace(0, take.duration, len(take.yaws))
        usable = ~tagged(take, *(other for other in contexts if other != context))
        usable &= tagged(take, context) | (not context)
        for start, end in take.no_entry:
            usable &= (times < start) | (times > end)
        found += [(take, usable)] * bool(usable.any())
    return found


def _strides(chains: Chains, own: Sequence[tuple[Take, Flags]]) -> list[Stride]:
    return [stride for take, usable in own for stride in find_strides(chains, take, usable)]


def _made_for(
    chains: Chains, own: list[tuple[Take, Flags]], strides: list[Stride], rate: float, is_plain: bool
) -> Iterator[Take]:
    idle = next((take for take, usable in own if take.loop and (usable & tagged(take, "idle")).all()), None)
    if idle is None and (idle := make_idle(chains, own, strides, rate)):
        yield idle
    if idle and strides:
        turns = not any((usable & tagged(take, "turn_in_place")).any() for take, usable in own)
        may_run = is_plain or any(stride.runs for stride in strides)
        yield from fill_holes(chains, strides, posture_of(chains, idle), rate, may_run=may_run, turns=turns)


def complete(
    rig: Rig,
    takes: Sequence[Take],
    contexts: Sequence[str],
    acted: Collection[str],
    rate: float,
    *,
    makes_loops: bool = True,
) -> tuple[Rig, list[Take]]:
    """`acted` names the takes that belong to actions. Made loops come last."""
    chains = Chains(rig)
    standing = chains.rest.positions[chains.pelvis, 1]
    takes = [
        take if take.name in acted else without_rise(chains, take, standing)
        for take in with_natural_hands(chains, takes)
    ]
    locomotion = [take for take in takes if take.name not in acted]
    plain = _in_context(locomotion, "", contexts)
    strides = _strides(chains, plain)
    chains.rig = replace(rig, unit_speed=unit_speed(chains.leg, strides))
    if not makes_loops:
        return chains.rig, takes
    made = list(_made_for(chains, plain, strides, rate, is_plain=True))
    for context in (tag for tag in contexts if tag not in _PASSING):
        own = _in_context(locomotion, context, contexts)
        made += _made_for(chains, own, _strides(chains, own), rate, is_plain=False)
    if "fall" in contexts and not any(take.loop and tagged(take, "fall").all() for take in locomotion):
        made += filter(None, [make_fall(chains, locomotion, strides, rate)])
    made.sort(key=lambda take: take.origin.made_from)
    return chains.rig, [*takes, *_named_apart(made, {take.name for take in takes})]


def _named_apart(made: list[Take], used: set[str]) -> Iterator[Take]:
    for take in made:
        name, number = take.name, 1
        while name in used:
            number += 1
            name = f"{take.name}_{number}"
        used.add(name)
        yield replace(take, name=name)
