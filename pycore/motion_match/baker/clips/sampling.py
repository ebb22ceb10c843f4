"""Turns the chosen span of a clip into evenly spaced poses."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from motion_match.assets import quaternions
from motion_match.assets.quaternions import Floats
from motion_match.baker.bodies.body import Body
from motion_match.baker.clips import loops
from motion_match.baker.guesses import Notes
from motion_match.baker.inputs import clip_names
from motion_match.baker.inputs.clip_names import is_pose
from motion_match.baker.inputs.source_clips import SourceClip
from motion_match.baker.motion import Motion, length
from motion_match.base.errors import MotionMatchError

_USUAL_RATE = 60.0
_SHORTEST = 0.002
"""Seconds."""
_NO_CYCLE = clip_names.ONE_SHOT | clip_names.IN_THE_AIR | {"turn"}
_POSE_SECONDS = 0.5
"""How long a clip that is a single pose is held."""


@dataclass(frozen=True)
class Sampled:
    motion: Motion
    times: Floats
    """In the source clip."""
    loop: bool

    @property
    def step(self) -> float:
        return float(self.times[1] - self.times[0])


def shared_rate(source_clips: Sequence[SourceClip]) -> float:
    """A rate that lands on every key, where the clips share one."""
    rates = {round(source.clip.frame_rate) for source in source_clips if not is_pose(source.clip)}
    rate = rates.pop() if len(rates) == 1 else 0
    return rate * (_USUAL_RATE // rate) if 1 <= rate <= _USUAL_RATE else _USUAL_RATE


def sample_clip(body: Body, source: SourceClip, rate: float, notes: Notes) -> Sampled:
    entry, clip = source.entry, source.clip
    key = 1 / clip.frame_rate

    def at(times: Floats) -> Motion:
        return body.sample(source.asset, clip, times)

    def spaced(start: float, end: float) -> Floats:
        frames = max(round((end - start) / entry.speed * rate), 1) + 1
        return np.linspace(start, end, frames)

    if clip.duration < _SHORTEST or (
        clip.duration <= 2.5 * key and entry.start is entry.end is None and not source.moves
    ):
        times = spaced(0, _POSE_SECONDS)
        return Sampled(at(np.full_like(times, clip.duration)), times, entry.loop is not False)
    start, end = _span(body, source, notes)
    cycles = source.words & (clip_names.GAIT | clip_names.IDLE) and not source.words & _NO_CYCLE
    cycles = cycles and body.authored and entry.loop is not False and not source.moves
    if cycles and entry.end is None and 3 * key < end - start < 6:
        keys = np.linspace(start, end, round((end - start) / min(key, 1 / 24)) + 1)
        last = float(keys[loops.end_of_cycle(body, at(keys), bool(source.words & clip_names.GAIT))])
        if last < end:
            notes.guess("end", f"its cycle ends at {last:.3f} s, and what follows is dropped")
        end = last
    times = spaced(start, end)
    motion = at(times)
    ends = at(np.clip([start, start + key, end - key, end], start, end))
    seam, loop = loops.measure_seam(body, ends), entry.loop
    if loop is None and cycles and source.insists:
        loop = True
    elif loop is None:
        loop = not source.moves and loops.guess_loop(
            body, motion, times[1] - times[0], seam, source.words, notes
        )
    if loop and seam.lacks_last_key and entry.end is None:
        notes.guess("end", "it stops one key short of its first pose, which is added to close the loop")
        times = spaced(start, end + key)
        motion = _blended(at(np.minimum(times, end)), loops.first_pose_again(body, ends), (times - end) / key)
    return Sampled(motion, times, loop)


def _span(body: Body, source: SourceClip, notes: Notes) -> tuple[float, float]:
    entry, clip = source.entry, source.clip
    # A duration that was copied from a report may have been rounded up.
    if entry.end is not None and entry.end > clip.duration + max(1 / clip.frame_rate, 0.01):
        raise source.past_the_end("end", entry.end)
    end = min(entry.end or clip.duration, clip.duration)
    if entry.start is not None and entry.start >= end:
        raise source.past_the_end("start", entry.start)
    start = _first_moment(body, source, notes) if entry.start is None else entry.start
    if entry.start is None and end - start < _SHORTEST:
        start = 0.0
    if end - start < _SHORTEST:
        raise MotionMatchError(f'{source.place}: nothing is left between "start" and "end". Move them apart.')
    return start, end


def _first_moment(body: Body, source: SourceClip, notes: Notes) -> float:
    """Past the wait before the first key, and past a calibration pose that the motion jumps out of."""
    clip = source.clip
    start = max(min((float(track.times[0]) for track in clip.tracks if len(track.times) > 1), default=0.0), 0)
    times = start + np.arange(24) / clip.frame_rate
    times = times[times <= clip.duration + 1e-6]
    if len(times) < 4:
        return start
    joints = body.sample(source.asset, clip, times).positions[:, body.landmarks] / body.size
    if dropped := _calibration_frames(length(np.diff(joints, axis=0)).max(axis=1), clip.frame_rate):
        frames = "frame is" if dropped == 1 else f"{dropped} frames are"
        notes.guess("start", f"its first {frames} a T-pose or other calibration pose, and dropped")
    return float(times[dropped])


def _calibration_frames(moves: Floats, rate: float) -> int:
    """`moves` is how far the fastest joint goes from each key to the next, in a person's metres."""
    jump = int(np.argmax(moves > 0.01))
    after = moves[jump + 1 :]
    if len(after) < 2 or moves[jump] < 0.2:
        return 0
    if moves[jump] > 4 * after[:4].max():
        return jump + 1
    # A filter or a change of rate smears the jump over a few frames, still faster than any limb moves.
    smeared = after > max(3 * float(np.median(after)), 2 / rate)
    if moves[jump] * rate > 20 and moves[jump] > 4 * np.median(after) and not smeared[:8].all():
        return jump + 1 + int(np.argmin(smeared))
    return 0


def _blended(motion: Motion, pose: Motion, shares: Floats) -> Motion:
    share = np.clip(shares, 0, 1)[:, None]
    positions = motion.positions + share[..., None] * (pose.positions - motion.positions)
    return Motion(positions, quaternions.slerp(motion.rotations, pose.rotations, share))
