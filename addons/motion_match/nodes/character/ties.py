"""Ties a matcher to other nodes: those that its hands hold, and its partner in a paired move."""

import math

from addons.motion_match.bridge import Object
from addons.motion_match.native._addon import lib
from addons.motion_match.nodes.character.binding import Binding
from addons.motion_match.nodes.character.space import Space
from motion_match.base import geometry as g
from motion_match.runtime.events import DONE, ActionResult, bad_target
from motion_match.runtime.pairs import Place


def hold_hand(node: Object, binding: Binding, hand: str, target: Object | None, turns: bool) -> ActionResult:
    animator, link, c = binding.animator, binding.setup.link, node.native
    index = animator._find_hand(hand)
    if not (target and target.is_inside_tree()):
        return bad_target("the target has been freed, or is not in the tree")
    wrist, grip = animator.database.skeleton.arms[index].bones[2], animator._handle.input.grips[index]
    attachment: Object | None = target
    while attachment and not (
        attachment.is_class("BoneAttachment3D") and attachment.get_skeleton() == binding.setup.skeleton
    ):
        attachment = attachment.get_parent()
    carrier, into, scale = (
        link.space_of(attachment.get_bone_idx()) if attachment else (-1, (g.IDENTITY, g.ZERO), 1.0)
    )
    ids = target.get_instance_id(), attachment.get_instance_id() if attachment and carrier >= 0 else 0
    c.grips[index] = *ids, into, scale, g.inverse(link.space_of(link.bones[wrist])[1][0])
    grip.carrier, grip.turns, grip.holds = carrier + 1, turns, False
    if not lib.matcher_pass_grip(c, index):
        return bad_target("the target is not finite")
    if not animator._handle.grip_is_in_reach(index, grip):
        return bad_target("the target is out of the arm's reach")
    grip.holds = animator._handle.input.uses_arms = c.has_ties = True
    return DONE


def play_pair(
    node: Object, binding: Binding, action: str, other: Object, theirs: Binding, other_action: str
) -> ActionResult:
    spaces = Space(node.native), Space(other.native)

    def carried(place: Place, source: Space, goal: Space) -> Place:
        x, _, z = goal.vector_in(source.vector_out(g.turned((0, 0, 1), place[3])))
        return *goal.point_in(source.point_out(place[:3])), math.atan2(x, z)

    animators = binding.animator, theirs.animator
    there, size = (
        carried(animators[1]._place, spaces[1], spaces[0]),
        other.native.body.scale / node.native.body.scale,
    )
    result = animators[0]._play_pair(
        action, animators[1], other_action, there, size, lambda at: carried(at, *spaces)
    )
    for each, partner, animator in zip((node, other), (other, node), animators, strict=True):
        if result and animator._pair:
            each.native.pair = partner.get_instance_id(), partner.native, *animator._pair[1:], each is node
            each.native.has_ties = True
    return result
