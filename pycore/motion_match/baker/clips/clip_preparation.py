"""Prepares one clip on its own skeleton: sampled, in place, with its path, contacts and tags."""

from dataclasses import dataclass

import numpy as np

from motion_match.assets.quaternions import Floats
from motion_match.baker import spans
from motion_match.baker.bodies.body import Body
from motion_match.baker.clips.contacts import find_contacts
from motion_match.baker.clips.gait import observe
from motion_match.baker.clips.gait_tags import GAITS, guess_tags
from motion_match.baker.clips.in_place import Pace
from motion_match.baker.clips.locomotion import reason_by_motion
from motion_match.baker.clips.loops import LOOPS_OR_NOT, close_loop
from motion_match.baker.clips.sampling import sample_clip
from motion_match.baker.clips.travel import PathSource, separate_travel
from motion_match.baker.guesses import Notes
from motion_match.baker.inputs.source_clips import SourceClip
from motion_match.baker.motion import Flags, GroundPath, Motion, length

_UNSEEN_GAP = 0.002
"""Metres, for a person: a loop that closes this well can be played as it was authored."""


@dataclass(frozen=True)
class PreparedClip:
    motion: Motion
    """In the character's frame."""
    path: GroundPath
    path_source: PathSource
    pace: Pace | None
    times: Floats
    """Of each frame, in the source clip."""
    loop: bool
    loop_gap: float
    contacts: Flags
    guessed_tags: dict[str, Flags]
    as_authored: bool
    not_locomotion: str | None
    """Why a clip that was only found in a file should be left out."""
    unrest: float
    """How far the joint that moves most goes, in a person's metres."""

    @property
    def turns(self) -> bool:
        return bool(np.ptp(self.path.yaws) > np.radians(20))


def prepare_clip(body: Body, source: SourceClip, rate: float, notes: Notes) -> PreparedClip:
    entry = source.entry
    sampled = sample_clip(body, source, rate, notes)
    travel = separate_travel(body, source, sampled, notes)
    motion, times = travel.motion, sampled.times
    whole = times[0] == 0 and abs(times[-1] - source.clip.duration) < 1e-4
    as_authored = bool(travel.untouched and whole and entry.speed == 1)
    gap = 0.0
    if sampled.loop:
        motion, gap = close_loop(body, motion)
        as_authored &= gap < _UNSEEN_GAP * body.size
        if gap > 0.15 * body.size and entry.loop is None:
            notes.doubt("loop", f"closing its loop moves a joint by {100 * gap:.0f} cm", LOOPS_OR_NOT)

    gait = observe(body, motion, travel.path, sampled.step, sampled.loop, source.words)
    contacts = _with_declared_contacts(find_contacts(gait)[gait.own], source, times)
    if sampled.loop:
        contacts[-1] = contacts[0]
    repeated = spans.repeat_loop(contacts, gait.own.start // (len(times) - 1))
    tags = guess_tags(gait, repeated) if entry.guess_tags and not source.moves else {}
    declared = {tag.tag for tag in entry.tags}
    if any(tag.tag in GAITS and tag.start == 0 and tag.end is None for tag in entry.tags):
        declared |= set(GAITS)
    tags = {tag: on[gait.own] for tag, on in tags.items() if tag not in declared and on[gait.own].any()}
    reason = reason_by_motion(source, gait, repeated)
    clip = PreparedClip(
        motion,
        travel.path,
        travel.source,
        travel.pace,
        times,
        sampled.loop,
        gap,
        contacts,
        tags,
        as_authored,
        reason,
        float(length(np.ptp(motion.positions[:, body.landmarks], axis=0)).max()) / body.size,
    )
    _note_summary(source, clip, notes)
    return clip


def _with_declared_contacts(contacts: Flags, source: SourceClip, times: Floats) -> Flags:
    declared = source.entry.contacts
    for foot, (side, planted) in enumerate((("left", declared.left), ("right", declared.right))):
        if planted is not None:
            contacts[:, foot] = False
            for start, end in planted:
                if start > max(source.clip.duration, times[-1]):
                    raise source.past_the_end(f"contacts.{side}", start)
                contacts[:, foot] |= np.abs(times - (start + end) / 2) <= (end - start) / 2 + 1e-6
    return contacts


def _note_summary(source: SourceClip, clip: PreparedClip, notes: Notes) -> None:
    entry = source.entry
    if entry.loop is None and clip.loop and not any(guess.field == "loop" for guess in notes.guesses):
        notes.guess("loop", "it loops")
    if entry.path is None and clip.path_source in ("root", "hips", "file"):
        origin = source.motion_path.name if source.motion_path else f"its {clip.path_source}"
        notes.guess("path", f"its path is taken from {origin}")
    if clip.guessed_tags:
        shares = [
            tag if on.all() else f"{tag} {min(max(on.mean(), 0.01), 0.99):.0%}"
            for tag, on in clip.guessed_tags.items()
        ]
        notes.guess("tags", f"tagged {', '.join(shares)}")
