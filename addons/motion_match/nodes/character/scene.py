"""Finds the nodes of a character. They are looked for under the parent of the node that asks."""

from addons.motion_match.bridge import Object
from addons.motion_match.bridge.classes import CharacterBody3D, Skeleton3D
from addons.motion_match.nodes.playback.originals import path_in_tracks, root_of, users_animations
from addons.motion_match.nodes.playback.tree import holder_of, plays_us


def _nearby(node: Object, kind: str) -> list[Object]:
    parent = node.get_parent()
    return list(parent.find_children("*", kind, True, False)) if parent else []


def skeletons(node: Object) -> list[Object]:
    """Shallowest first, so that a character's own comes before that of something that it holds."""
    if isinstance(parent := node.get_parent(), Skeleton3D):
        return [parent]
    return sorted(_nearby(node, "Skeleton3D"), key=lambda found: node.get_path_to(found).count("/"))


def player_of(node: Object, skeleton: Object) -> Object | None:
    """The AnimationPlayer that animates the skeleton, or else an empty one. Any other is not ours to take."""
    players = [
        player
        for player in _nearby(node, "AnimationPlayer")
        if root_of(player) and not player.get_parent().is_class("MotionMatcherNode")
    ]
    animating = (player for player in players if path_in_tracks(player, skeleton))
    return next(animating, None) or next((player for player in players if not users_animations(player)), None)


def rival_trees(node: Object, skeleton: Object) -> list[Object]:
    """The AnimationTrees that are switched on over the skeleton."""
    return [
        tree for tree in _nearby(node, "AnimationTree") if tree.is_active() and path_in_tracks(tree, skeleton)
    ]


def own_tree(node: Object, skeleton: Object) -> Object | None:
    trees = (tree for tree in _nearby(node, "AnimationTree") if plays_us(tree.get_tree_root()))
    return next(
        (tree for tree in trees if (root := root_of(holder_of(tree))) and root.is_ancestor_of(skeleton)), None
    )


def body_of(skeleton: Object) -> Object | None:
    """The nearest physics body above the skeleton."""
    node = skeleton.get_parent()
    while node and not (isinstance(node, CharacterBody3D) or node.is_class("RigidBody3D")):
        node = node.get_parent()
    return node or None
