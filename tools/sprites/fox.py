"""The hero, as a puppet that faces right."""

import math
from dataclasses import dataclass
from typing import Literal

from PIL import Image

from tools.sprites.pen import INK, Pen, oval, polar, smooth

Weapon = Literal["sword", "hammer"]

_FUR, _DARK_FUR, _CREAM, _PAW = "#f5892f", "#c9622a", "#fff1dc", "#6b4048"
_TUNIC, _DARK_TUNIC, _SCARF, _GOLD = "#2f9fb0", "#227488", "#e5405e", "#ffd257"
_STEEL, _DARK_STEEL, _WOOD = "#eef5fb", "#9fb4cc", "#a06a45"


@dataclass(frozen=True)
class Pose:
    hip: complex = 23j
    lean: float = 0
    nod: float = 0
    feet: tuple[complex, complex] = (-7 + 3j, 8 + 3j)
    """The near one first, on the ground's frame."""
    hands: tuple[complex, complex] = (1 - 13j, 14 - 8j)
    """The free one, then the one with the weapon; from the neck."""
    weapon: float = 50
    tail: float = 0
    wind: float = 0
    """How far the scarf and ears stream back, from 0 to 1."""
    wave: float = 0
    squash: float = 1
    gaze: float = 1
    """1 in profile, 0 toward the viewer."""
    eyes: Literal["open", "shut", "fierce", "hurt"] = "open"
    sweep: tuple[float, float] | None = None
    """The angles of the trail that the weapon leaves."""


def draw(pose: Pose, weapon: Weapon) -> Image.Image:
    sheet = Pen.blank()
    pen = sheet.at(0, across=1 / pose.squash, up=pose.squash)
    torso = pen.at(pose.hip, -pose.lean)
    neck = pose.hip + polar(21, 90 - pose.lean)
    if pose.sweep:
        _trail(pen.at(neck - 3j), *pose.sweep)
    _tail(pen.at(pose.hip - 5 * pose.gaze + 2j, pose.tail, across=0.3 + 0.7 * pose.gaze), pose.wave)
    _scarf_end(pen.at(neck - 4 * pose.gaze), pose)
    _leg(pen, pose.hip + 3, pose.feet[1], _DARK_FUR)
    _limb(pen, neck + 3 - 4j, neck + pose.hands[1], 8.5, -1, _DARK_FUR, 3)
    _leg(pen, pose.hip - 3, pose.feet[0], _FUR)
    _body(torso, pose.gaze)
    _head(pen.at(neck, -pose.lean * 0.4 - pose.nod).at(16j), pose)
    torso.line([-8 + 20.5j, 18.5j, 8 + 20j], _SCARF, 3)
    (_sword if weapon == "sword" else _hammer)(pen.at(neck + pose.hands[1], pose.weapon))
    _limb(pen, neck - 4 - 6j, neck + pose.hands[0] - 5, 7, -1, _FUR, 3)
    for hand in (pose.hands[0] - 5, pose.hands[1]):
        pen.shape(oval(neck + hand, 3.6, 3.6), _PAW)
    return sheet.picture()


def _limb(pen: Pen, start: complex, end: complex, bone: float, side: int, colour: str, radius: float) -> None:
    half = (end - start) / 2
    bend = math.sqrt(max(bone**2 - abs(half) ** 2, 0))
    pen.line([start, start + half + side * 1j * half / abs(half) * bend, end], colour, radius)


def _leg(pen: Pen, hip: complex, foot: complex, colour: str) -> None:
    _limb(pen, hip, foot + 2j, 9.6, 1, colour, 3.4)
    # A foot that is off the ground and behind points its toe down.
    pitch = min(foot.imag - 3, 8) * (foot.real - hip.real) * 0.55
    boot = smooth([-5 - 2j, -5 - 2j, -5 + 6j, 3 + 6j, 4 + 3j, 9 + 3j, 9 - 2j, 9 - 2j])
    pen.at(foot, max(-70, min(pitch, 35))).shape(boot, _PAW)


def _body(pen: Pen, gaze: float) -> None:
    pen.shape(
        smooth([-12 - 3j, -12 - 3j, -10 + 12j, -7 + 23j, 7 + 23j, 10 + 12j, 12 - 3j, 12 - 3j, -5j]), _TUNIC
    )
    pen.shape(
        smooth([-11.5 - 2.5j, -11.5 - 2.5j, -9.5 + 12j, -6 + 21j, -4 + 10j, -5 - 4j]), _DARK_TUNIC, False
    )
    pen.line([-9.3 + 5j, 4j, 9.3 + 5j], _PAW, 1.7, False)
    pen.shape(oval(4 * gaze + 4.3j, 2.4, 2.4), _GOLD, False)


def _tail(pen: Pen, wave: float) -> None:
    flick = 3j * math.sin(wave)
    tip = -39 + 22j + flick
    pen.shape(smooth([3j, -10 + 5j, -17 + 19j, -30 + 21j, tip, tip, -37 + 6j, -24 - 6j, -8 - 5j, -3j]), _FUR)
    zigzag = [-25 + 19.6j, -28 + 15j, -26 + 12j, -31 + 11j, -30 + 7j, -34.6 + 5.5j]
    pen.shape([*zigzag, -37 + 11j + flick * 0.3, tip + 0.4 - 0.5j, -31 + 20.6j + flick * 0.4], _CREAM, False)


def _scarf_end(pen: Pen, pose: Pose) -> None:
    points = [0j]
    for joint in range(5):
        ripple = (6 + 22 * pose.wind) * math.sin(pose.wave - joint * 1.2)
        points.append(points[-1] + polar(4.6, 222 - 48 * pose.wind + ripple))
    pen.line(points, _SCARF, 2.7)


def _head(pen: Pen, pose: Pose) -> None:
    gaze = pose.gaze
    for x, colour, tilt in (
        (10 - 2 * gaze, _DARK_FUR if gaze > 0.3 else _FUR, -14),
        (-10 + 2 * gaze, _FUR, 14),
    ):
        ear = pen.at(x + 9j, tilt + 22 * pose.wind)
        ear.shape(smooth([-9, -7 + 11j, 22j, 22j, 7 + 11j, 9]), colour)
        ear.shape(smooth([-5, -3.5 + 9j, 16j, 16j, 3.5 + 9j, 5]), _PAW, False)
    nose = 26 * gaze - 5j
    front = max(nose.real, 22) - 6j
    pen.shape(
        smooth(
            [-22 - 7j, -22 - 7j, -18, -17 + 16j, 14 + 17j, 18 + 1j, front + 2j, front, 14 - 15j, -12 - 16j]
        ),
        _FUR,
    )
    cheeks = [
        -20.5 - 7.3j,
        -20.5 - 7.3j,
        -8 - 2j,
        8 * gaze - 7j,
        15 - 3j,
        front,
        front,
        14 - 14.6j,
        -12 - 15.6j,
    ]
    pen.shape(smooth(cheeks), _CREAM, False)
    pen.shape(oval(nose * 0.97 + 0.6j, 2.8, 2.2), INK, False)
    mouth = 13 * gaze - 10j
    if pose.eyes in ("hurt", "fierce"):
        pen.shape(oval(mouth, 3, 2), _SCARF, False)
    else:
        pen.line([mouth - 3 + 1j, mouth - 0.3j, mouth + 3 + 0.4j], INK, 0.6, False)
    for side in (-1, 1):
        _eye(pen.at(7 * gaze + side * (7.5 - 2 * gaze) + 2.5j, across=side), pose.eyes, side)


def _eye(pen: Pen, look: str, side: int) -> None:
    if look == "shut":
        pen.line([-2.5, -1.2j, 2.5], INK, 0.9, False)
    elif look == "hurt":
        pen.line([2.5 + 3j, -2, 2.5 - 3j], INK, 1, False)
    else:
        pen.shape(oval(0, 2.3, 3.7), INK, False)
        pen.shape(oval(0.6 * side + 1.4j, 0.9, 1.1), "white", False)
        if look == "fierce":
            pen.line([-2.5 + 3.2j, 3.2 + 5.8j], INK, 1, False)


def _sword(pen: Pen) -> None:
    pen.line([-6, 4], _WOOD, 1.6)
    pen.shape([5 + 3j, 36 + 3.4j, 44, 36 - 3.4j, 5 - 3j], _STEEL)
    pen.shape([5, 44, 36 - 3.4j, 5 - 3j], _DARK_STEEL, False)
    pen.line([5.5 + 6j, 5.5 - 6j], _GOLD, 1.7)


def _hammer(pen: Pen) -> None:
    pen.line([-8, 30], _WOOD, 1.9)
    pen.shape([26 + 13j, 42 + 13j, 42 - 13j, 26 - 13j], _DARK_STEEL)
    pen.shape([37 + 13j, 42 + 13j, 42 - 13j, 37 - 13j], _STEEL, False)
    for end in (-8j, 8j):
        pen.line([27 + end, 41 + end], _GOLD, 1.4, False)


def _trail(pen: Pen, start: float, end: float) -> None:
    for colour, thickness in (("#bfeaff", 26), ("white", 12)):
        angles = [(start + (end - start) * step / 24, step / 24) for step in range(25)]
        outer = [polar(63, angle) for angle, _ in angles]
        inner = [polar(63 - thickness * along**1.5, angle) for angle, along in reversed(angles)]
        pen.shape(outer + inner, colour, False)
