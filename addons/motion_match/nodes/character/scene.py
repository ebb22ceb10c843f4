"""Finds the nodes of a character. They are looked for under the parent of the node that asks."""

from addons.motion_match.bridge import Object
from addons.motion_match.bridge.classes import CharacterBody3D, CollisionObject3D, Skeleton3D
from addons.motion_match.nodes.character.clips import skeleton_path, users_animations


def _nearby(node: Object, kind: str) -> list[Object]:
    parent = node.get_parent()
    return list(parent.find_children("*", kind, True, False)) if parent else []


def skeletons(node: Object) -> list[Object]:
    """Shallowest first, so that a character's own comes before that of something that it holds."""
    if isinstance(parent := node.get_parent(), Skeleton3D):
        return [parent]
    return sorted(_nearby(node, "Skeleton3D"), key=lambda found: node.get_path_to(found).count("/"))


def has_root(player: Object) -> bool:
    return bool(player.get_node_or_null(player.get_root_node()))


def animates(player: Object, name: str, skeleton: Object) -> bool:
    """Whether one of a player's animations has a track for a bone of the skeleton."""
    animation, prefix = player.get_animation(name), f"{skeleton_path(player, skeleton)}:"
    paths = (animation.track_get_path(track) for track in range(animation.get_track_count()))
    # A BoneMap makes the skeleton's name unique, and tracks then go by that.
    return any(path.startswith((prefix, f"%{skeleton.get_name()}:")) for path in paths)


def player_of(node: Object, skeleton: Object) -> Object | None:
    """The AnimationPlayer that animates the skeleton, or else an empty one. Any other is not ours to take."""
    players = [
        player for player in _nearby(node, "AnimationPlayer") if has_root(player) and not is_ours(player)
    ]
    for player in players:
        if any(animates(player, name, skeleton) for name in users_animations(player)):
            return player
    return next((player for player in players if not any(users_animations(player))), None)


def is_ours(player: Object) -> bool:
    return bool(player.get_parent().is_class("MotionMatcherNode"))


def rival_trees(node: Object, skeleton: Object) -> list[Object]:
    """The AnimationTrees that are switched on over the skeleton."""
    trees = [tree for tree in _nearby(node, "AnimationTree") if tree.is_active() and has_root(tree)]
    return [tree for tree in trees if any(animates(tree, name, skeleton) for name in users_animations(tree))]


def body_of(skeleton: Object) -> Object | None:
    """The nearest physics body above the skeleton."""
    node = skeleton.get_parent()
    while node and not (isinstance(node, CharacterBody3D) or node.is_class("RigidBody3D")):
        node = node.get_parent()
    return node or None


def own_colliders(skeleton: Object, body: Object | None) -> list[Object]:
    """What a ground ray must pass through: the body, its ragdoll and whatever it carries."""
    top = body or skeleton
    found = top.find_children("*", "PhysicsBody3D", True, False)
    return [top, *found] if isinstance(top, CollisionObject3D) else list(found)
