"""Carries one character's state from a crowd to a MotionMatcherNode and back."""

import math
from typing import Any

from addons.motion_match.bridge import Object, Vector3
from addons.motion_match.native._addon import lib
from addons.motion_match.nodes.motion_matcher import MotionMatcherNode
from motion_match.base import geometry as g
from motion_match.base.errors import MotionMatchError
from motion_match.runtime.animator import Animator
from motion_match.runtime.crowd import Member


def _animator_of(matcher: Any, member: Member) -> Animator:
    if not (matcher and isinstance(matcher, MotionMatcherNode) and (animator := matcher._animator())):
        raise MotionMatchError("the matcher is not playing. Add its character to the tree first.")
    if animator.database._motion_checksum != member.database._motion_checksum:
        raise MotionMatchError("the matcher has another database than the crowd. Give both the same.")
    return animator


def lend(member: Member, matcher: Any) -> None:
    animator = _animator_of(matcher, member)
    place = animator._place
    wanted = g.turned(member._handle.wanted_velocity(), place[3] - member.yaw)
    matcher.restore_state(member.save())
    lib.mm_character_transplant(animator._handle.pointer, place)
    matcher.native.yaw = place[3]
    matcher.desired_velocity = Vector3(*matcher._space.vector_out(wanted))


def take_back(crowd: Object, member: Member, matcher: Any) -> None:
    place = _animator_of(matcher, member)._place
    position, yaw = place[:3], place[3]
    here, ahead = (
        crowd.to_local(Vector3(*matcher._space.point_out(g.add(position, g.turned((0, 0, far), yaw)))))
        for far in (0, 1)
    )
    x, _, z = g.between(here, ahead)
    lib.crowd_prepare_place(crowd.native, member._index, here)
    member.restore(matcher.save_state())
    lib.mm_character_transplant(member._handle.pointer, (*here, math.atan2(x, z)))
    member._crowd_handle.sync(member._index)
