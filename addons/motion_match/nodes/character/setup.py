"""Checks a matcher's set-up, and finds what it needs to play."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from addons.motion_match.bridge import Object
from addons.motion_match.nodes.character import scene
from addons.motion_match.nodes.motion_database import MotionDatabase
from addons.motion_match.nodes.playback.originals import root_of
from addons.motion_match.nodes.skeleton.link import Link
from addons.motion_match.nodes.skeleton.pieces import hidden_skeleton
from motion_match.base.errors import MotionMatchError


@dataclass(frozen=True)
class Setup:
    """What a matcher found in its scene."""

    databases: Mapping[str, MotionDatabase]
    """By context; the main one is under ""."""
    skeleton: Object
    link: Link
    player: Object | None
    tree: Object | None
    """One that has a MotionMatchAnimationNode."""
    parent: Object | None
    mixers: list[Object]

    def still_holds(self, node: Object) -> bool:
        """After the character has been out of the tree, as a pooled one is."""
        return bool(
            self.skeleton
            and self.skeleton.is_inside_tree()
            and node.get_parent() == self.parent
            and scene.mixers(node) == self.mixers
            and (not self.player or self.player.is_inside_tree())
        )

    def has_another_tree(self, node: Object) -> bool:
        return bool(self.skeleton) and scene.own_tree(scene.mixers(node), self.skeleton) != self.tree

    def rivalries(self, node: Object) -> list[str]:
        trees = (
            scene.rival_trees(self.mixers, self.skeleton)
            if node.native.active and node.native.influence >= 1
            else []
        )
        return [
            f"{tree.get_name()} also animates the skeleton. Turn `active` off on it or here, or put a "
            "MotionMatchAnimationNode in it."
            for tree in trees
            if tree != self.tree
        ]


def find_setup(
    node: Object, databases: Mapping[str, Any], skeleton: Object | None, player: Object | None
) -> Setup:
    """Raises the first thing that is wrong. A skeleton or player that is not given is looked for."""
    _check_databases(databases)
    candidates = [skeleton] if skeleton else scene.skeletons(node)
    candidates = [each for each in candidates if each.is_inside_tree() == node.is_inside_tree()]
    if not candidates and node.get_parent():
        candidates = list(filter(None, [hidden_skeleton(node.get_parent(), databases[""].data.skeleton)]))
    if not candidates:
        raise MotionMatchError(
            "There is no Skeleton3D under this node's parent. Add the model there, or set `skeleton`. For "
            "bare motion capture, `database.create_skeleton()` makes one."
        )
    if player and not root_of(player):
        raise MotionMatchError(f"The root node of {player.get_name()} does not exist. Set its `root_node`.")
    found, link = first_that_fits(databases[""], candidates)
    mixers = scene.mixers(node)
    player = player or scene.player_of(mixers, found)
    return Setup(databases, found, link, player, scene.own_tree(mixers, found), node.get_parent(), mixers)


def _check_databases(databases: Mapping[str, Any]) -> None:
    if not databases[""]:
        raise MotionMatchError(
            "There is no database. Select the character and press Set Up Motion Matching, or bake one with "
            "`motion-match bake`, and set `database`."
        )
    for context, database in databases.items():
        if not isinstance(database, MotionDatabase):
            raise MotionMatchError(f'`context_databases` needs a MotionDatabase for "{context}". Set one.')
        ours, first = database.data.skeleton, databases[""].data.skeleton
        if ours is not first and not ours._matches(first):
            raise MotionMatchError(
                f"{database.file}: its skeleton is not that of {databases[''].file}. Use one model for both."
            )


def first_that_fits(database: MotionDatabase, skeletons: list[Object]) -> tuple[Object, Link]:
    faults = []
    for skeleton in skeletons:
        try:
            return skeleton, database._link_to(skeleton)
        except MotionMatchError as fault:
            faults.append(fault)
    raise MotionMatchError(
        f"{database.file} was baked for another skeleton than {skeletons[0].get_name()}: {faults[0]}. "
        'Bake it again with this model as the profile\'s "model".'
    )
