"""What a bake guessed and what it left out."""

import textwrap
from collections import Counter
from dataclasses import asdict
from typing import Any

from motion_match.baker.guesses import doubts_among
from motion_match.baker.preparation import Prepared
from motion_match.cli.terminal import counted, say

_WRAPPER = textwrap.TextWrapper(110, " " * 2, " " * 6, break_long_words=False, break_on_hyphens=False)


def guesses_report(prepared: Prepared) -> dict[str, Any]:
    return {
        "model": str(prepared.model.path),
        "bones": {role: prepared.rig.names[bone] for role, bone in prepared.rig.roles.items()},
        "clips": [take.name for take in prepared.takes],
        "guesses": [asdict(guess) for guess in prepared.guesses],
        "left_out": [asdict(clip) for clip in prepared.left_out],
    }


def say_guesses(prepared: Prepared) -> None:
    """The doubts come last, where they are seen."""
    sure: dict[str, list[str]] = {}
    for guess in prepared.guesses:
        if not guess.doubtful:
            sure.setdefault(guess.subject, []).append(guess.text)
    _say_groups("Guessed:", _shared_once(sure, [settled.take.name for settled in prepared.records]), "; ")
    left_out: dict[str, list[str]] = {}
    names = Counter(clip.clip for clip in prepared.left_out)
    for clip in prepared.left_out:
        name = f"{clip.clip} ({clip.file})" if names[clip.clip] > 1 else clip.clip
        left_out.setdefault(clip.reason, []).append(name)
    title = f"Left out {counted(len(prepared.left_out), 'clip')} (list one in a profile to keep it):"
    _say_groups(title, left_out, ", ")
    if doubts := doubts_among(prepared.guesses):
        say("Check these:", "yellow")
        for doubt in doubts:
            _say_wrapped(str(doubt))


def _shared_once(guesses: dict[str, list[str]], clips: list[str]) -> dict[str, list[str]]:
    """What holds for every one of many clips is said once, ahead of them."""
    shared = [text for text in guesses.get(clips[0], []) if all(text in guesses.get(c, []) for c in clips)]
    if len(clips) < 3 or not shared:
        return guesses
    files = {subject: texts for subject, texts in guesses.items() if subject not in clips}
    own = {clip: rest for clip in clips if (rest := [text for text in guesses[clip] if text not in shared])}
    return files | {"every clip": shared} | own


def _say_groups(title: str, groups: dict[str, list[str]], separator: str) -> None:
    if groups:
        say(title)
    for subject, texts in groups.items():
        _say_wrapped(f"{subject}: {separator.join(texts)}")


def _say_wrapped(text: str) -> None:
    for line in _WRAPPER.wrap(text):
        say(line)
