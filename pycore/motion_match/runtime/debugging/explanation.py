"""Why a character plays what it does: the candidates of a search, and what became of each."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any

from motion_match._native.character import CharacterHandle
from motion_match._native.explain import Account
from motion_match.runtime import arguments
from motion_match.runtime.database import Database

# Both are in the order of mm/record/explain.h.
VERDICTS = {
    "chosen": "It plays.",
    "costlier": "Another pose costs less.",
    "margin": "It is cheaper than the playing pose, but by less than improvement_margin.",
    "least_time": "It would win, but the last switch was less than min_switch_interval ago.",
    "interval": "It would win, but the next search is not due yet.",
    "resting": "The character is at rest, where it changes only to vary its idle.",
    "action": "An action has the body, and nothing is searched until it ends.",
    "tag": "The required and excluded tags rule it out, or it is in a context that is not asked for.",
    "state": "The state rules keep it out: a stop needs braking, an idle a standstill, a jump the air.",
    "range": "It lies in a range that cannot be entered: the end of a clip, or a no_entry range.",
    "action_clip": "The clip belongs to an action, and plays only on request.",
    "excluded": "The game has excluded its clip.",
    "barred": "Its clip has just ended, and is barred for finished_clip_bar.",
    "nearby": "It is so near the playing pose that a jump would only stutter.",
}
DECISIONS = {
    "cheaper": "Switched to a cheaper pose.",
    "afresh": "Switched: a fresh search, after an action or a reset.",
    "clip_ended": "Switched: the clip ended.",
    "not_allowed": "Switched: tags or state rules forbid what was playing.",
    "idle_variant": "Switched to another idle, for variety.",
    "kept": "Searched and played on: nothing was cheaper by the margin.",
    "least_time": "No search: the last switch was too recent.",
    "interval": "No search: the next is not due yet.",
    "resting": "No search: it is at rest.",
    "action": "No search: an action has the body.",
}
_VERDICTS, _DECISIONS = tuple(VERDICTS), tuple(DECISIONS)
_FIRST_REJECTION = _VERDICTS.index("tag")


@dataclass(frozen=True)
class Candidate:
    clip: str
    time: float
    cost: float
    """The channels and the bias together."""
    channels: Mapping[str, float]
    bias: float
    """The clip's own, less the bonus of a favoured tag."""
    verdict: str
    """A key of VERDICTS."""
    tags: tuple[str, ...]
    path_source: str
    """Where the clip's trajectory came from: `declared`, or measured from `feet`, `root`, `hips` or a `file`.
    """

    @property
    def reason(self) -> str:
        return VERDICTS[self.verdict]


@dataclass(frozen=True)
class Explanation:
    """Of a frame's search. For a frame with none, it says what one would have found."""

    decision: str
    """A key of DECISIONS."""
    continuing: Candidate
    """What was playing."""
    candidates: tuple[Candidate, ...]
    """The best pose of each of the best clips, cheapest first."""
    rejected: tuple[Candidate, ...]
    """The best poses that the rules kept out of the search, where they beat their clip's candidate."""
    verdicts: Mapping[str, int]
    """How many of the database's poses had each."""
    query: tuple[float, ...]
    margin: float
    filter_unmet: bool

    @property
    def reason(self) -> str:
        return DECISIONS[self.decision]

    @property
    def chosen(self) -> Candidate:
        """What plays after the decision."""
        return next(each for each in (self.continuing, *self.candidates) if each.verdict == "chosen")


def _candidate(account: Account, database: Database, found: Any) -> Candidate:
    clip = database.clips[found.at.clip]
    channels: Counter[str] = Counter()
    for channel, cost in zip(database.schema.channels, account.channel_costs(found), strict=True):
        channels.update({channel.name: cost})
    return Candidate(
        clip=clip.name,
        time=found.at.time,
        cost=found.cost,
        channels=dict(channels),
        bias=found.bias,
        verdict=_VERDICTS[found.verdict],
        tags=clip.tags if found.row < 0 else database.row_tags(found.row),
        path_source=clip.path_source,
    )


def explain(character: CharacterHandle, database: Database, count: int) -> Explanation:
    """`count` is the most candidates, and the most rejected poses, to list."""
    count, account = int(arguments.number("count", count, 1)), Account(character)
    inside = [each for each in account.candidates() if each.verdict < _FIRST_REJECTION]
    outside = (each for each in account.candidates() if each.verdict >= _FIRST_REJECTION)
    # An idle variant is chosen whatever it costs.
    best = inside[:count] + [each for each in inside[count:] if _VERDICTS[each.verdict] == "chosen"]
    c = account.c
    return Explanation(
        decision=_DECISIONS[c.decision],
        continuing=_candidate(account, database, c.continuing),
        candidates=tuple(_candidate(account, database, each) for each in best),
        rejected=tuple(_candidate(account, database, each) for each in islice(outside, count)),
        verdicts={verdict: rows for verdict, rows in zip(VERDICTS, c.rows, strict=True) if rows},
        query=tuple(c.question.query[0 : database.schema.dimensions]),
        margin=c.question.settings.improvement_margin,
        filter_unmet=c.filter_unmet,
    )
