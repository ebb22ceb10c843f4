"""The 29 bytes by which a character shows itself to other players."""

import math
import struct
from typing import NamedTuple

from motion_match.runtime.skeleton import Vector

_PACKET = struct.Struct("<3f2eBBbbBBHBHH")
_AIRBORNE, _AIMS, _FACES = 1, 2, 4
_TICK = 1 / 40
"""Seconds."""
SIZE = _PACKET.size


class Report(NamedTuple):
    serial: int
    """Goes up with each report, so that one which was overtaken is known."""
    position: Vector
    yaw: float
    velocity: Vector
    """The one that it wants."""
    faces: bool
    """Whether its yaw is more than its way of travel."""
    aim: Vector
    airborne: bool
    tags: int
    """A bit for each of the first eight contexts that it requires."""
    move: int
    """Of the whole body, or -1; likewise `layer_move`."""
    moves_begun: int
    time: float
    layer_move: int
    layer_moves_begun: int


def _angle(radians: float) -> int:
    return (round(radians / math.tau * 256) + 128) % 256 - 128


def pack(report: Report) -> bytes:
    x, y, z = report.aim
    flags = _AIRBORNE * report.airborne + _AIMS * any(report.aim) + _FACES * report.faces
    return _PACKET.pack(
        *report.position,
        *report.velocity[::2],
        report.serial % 256,
        flags,
        _angle(math.atan2(x, z)),
        _angle(2 * min(max(math.atan2(y, math.hypot(x, z)), -1.55), 1.55)),
        report.tags,
        report.moves_begun % 16 * 16 + report.layer_moves_begun % 16,
        round(report.yaw / math.tau * 65536) % 65536,
        min(round(report.time / _TICK), 255),
        report.move + 1,
        report.layer_move + 1,
    )


def unpack(data: bytes) -> Report | None:
    """None for anything that `pack` would not give."""
    if len(data) != SIZE:
        return None
    x, y, z, to_x, to_z, serial, flags, aim_yaw, aim_pitch, tags, begun, yaw, time, move, layer_move = (
        _PACKET.unpack(data)
    )
    if not abs(x) + abs(y) + abs(z) + abs(to_x) + abs(to_z) < 1e9:
        return None
    aim_yaw, aim_pitch, aims = aim_yaw * math.tau / 256, aim_pitch * math.tau / 512, bool(flags & _AIMS)
    level = math.cos(aim_pitch) * aims
    aim = level * math.sin(aim_yaw), math.sin(aim_pitch) * aims, level * math.cos(aim_yaw)
    intent = (to_x, 0.0, to_z), bool(flags & _FACES), aim, bool(flags & _AIRBORNE), tags
    acting = move - 1, begun // 16, time * _TICK, layer_move - 1, begun % 16
    return Report(serial, (x, y, z), yaw * math.tau / 65536, *intent, *acting)
