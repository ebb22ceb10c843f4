"""Gives a hidden skeleton to a model that has none, whose animations move its nodes."""

from addons.motion_match.bridge import Object
from addons.motion_match.bridge.classes import Node, Skeleton3D
from addons.motion_match.nodes.skeleton.bone_matching import plain_name
from motion_match.runtime.skeleton import Skeleton

_MARK = "MotionMatchPieces"


def hidden_skeleton(under: Object, baked: Skeleton) -> Object | None:
    """For the nodes under `under` that are named as the baked bones are. It stays, and keeps their rest."""
    kept: list[Object] = under.find_children(_MARK, "Skeleton3D", True, False)
    if kept:
        return kept[0]
    wanted = {plain_name(bone.name) for bone in baked.bones if not bone.name.endswith("+")}
    nodes = [
        node
        for node in under.find_children("*", "Node3D", True, False)
        if plain_name(node.get_name()) in wanted
    ]
    if len({plain_name(node.get_name()) for node in nodes}) < len(wanted):
        return None
    skeleton: Object = Skeleton3D()
    bones: dict[int, int] = {}
    skeleton.set_name(_MARK)
    holder = nodes[0].get_parent()
    for node in nodes:
        parent = bones.get(node.get_parent().get_instance_id(), -1)
        if (parent >= 0 or node.get_parent() == holder) and skeleton.find_bone(node.get_name()) < 0:
            bone = bones[node.get_instance_id()] = skeleton.add_bone(node.get_name())
            skeleton.set_bone_parent(bone, parent)
            skeleton.set_bone_rest(bone, node.get_transform())
    skeleton.reset_bone_poses()
    holder.add_child(skeleton, False, Node.INTERNAL_MODE_FRONT)
    return skeleton


def pieces_of(skeleton: Object) -> list[int]:
    """The id of the node that each bone moves, or 0. Empty for a model's own skeleton."""
    pieces: dict[int, Object | None] = {-1: skeleton.get_parent()}
    for bone in range(skeleton.get_bone_count() if skeleton.get_name() == _MARK else 0):
        parent = pieces[skeleton.get_bone_parent(bone)]
        pieces[bone] = parent.get_node_or_null(skeleton.get_bone_name(bone)) if parent else None
    return [piece.get_instance_id() if piece else 0 for bone, piece in pieces.items() if bone >= 0]
