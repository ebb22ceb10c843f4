"""Finds the nodes of a character. They are looked for under the parent of the node that asks."""

from addons.motion_match.bridge import Object
from addons.motion_match.bridge.objects import is_of
from addons.motion_match.nodes.playback.originals import known_path, root_of, users_animations
from addons.motion_match.nodes.playback.tree import holder_of, plays_us


def _nearby(node: Object, kind: str) -> list[Object]:
    parent = node.get_parent()
    return list(parent.find_children("*", kind, True, False)) if parent else []


def skeletons(node: Object) -> list[Object]:
    """Shallowest first, so that a character's own comes before that of something that it holds."""
    if (parent := node.get_parent()) and is_of(parent, "Skeleton3D"):
        return [parent]
    found = _nearby(node, "Skeleton3D")
    return sorted(found, key=lambda each: node.get_path_to(each).count("/")) if found[1:] else found


def mixers(node: Object) -> list[Object]:
    """The AnimationPlayers and AnimationTrees, less our hidden ones."""
    return [each for each in _nearby(node, "AnimationMixer") if type(each.get_parent()) is not type(node)]


def player_of(mixers: list[Object], skeleton: Object) -> Object | None:
    """The AnimationPlayer that animates the skeleton, or else an empty one. Any other is not ours to take."""
    players = [each for each in mixers if is_of(each, "AnimationPlayer")]
    animating = (player for player in players if known_path(player, skeleton))
    return next(animating, None) or next(
        (player for player in players if root_of(player) and not users_animations(player)), None
    )


def _trees(mixers: list[Object]) -> list[Object]:
    return [each for each in mixers if is_of(each, "AnimationTree")]


def rival_trees(mixers: list[Object], skeleton: Object) -> list[Object]:
    """The AnimationTrees that are switched on over the skeleton."""
    return [tree for tree in _trees(mixers) if tree.is_active() and known_path(tree, skeleton)]


def own_tree(mixers: list[Object], skeleton: Object) -> Object | None:
    ours = (tree for tree in _trees(mixers) if plays_us(tree.get_tree_root()))
    return next(
        (tree for tree in ours if (root := root_of(holder_of(tree))) and root.is_ancestor_of(skeleton)), None
    )


def body_of(skeleton: Object) -> Object | None:
    """The nearest physics body above the skeleton."""
    node = skeleton.get_parent()
    while node and not is_of(node, "CharacterBody3D", "RigidBody3D"):
        node = node.get_parent()
    return node or None
