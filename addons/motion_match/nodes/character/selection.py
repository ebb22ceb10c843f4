"""Keeps an Animator to what its node's properties let it choose. The node owns them."""

from typing import Any

from addons.motion_match.bridge import Object, variants
from addons.motion_match.bridge.engine import name_table
from addons.motion_match.nodes.character.problems import Problems
from motion_match.runtime.animator import Animator
from motion_match.runtime.selection import tag_mask

_TAGS = "required_tags", "excluded_tags", "favoured_tags"


class Selection:
    def __init__(self, node: Object, problems: Problems) -> None:
        self._node, self._problems = node, problems
        self._spellings: set[str] = set()
        self._lists = [getattr(type(node), name).variant(node) for name in _TAGS]
        self.user_channels: dict[str, Any] = {}

    def apply(self, animator: Animator) -> None:
        """Games set these every frame, so only a change is passed on. A refused one spoils no other."""
        node, present = self._node, animator._selection
        if tuple(node.excluded_clips) != present.excluded_clips:
            with self._problems.logging():
                animator.exclude_clips(node.excluded_clips)
        if node.weights != present.weights:
            with self._problems.logging():
                animator.set_weights(node.weights)
        for name in self.user_channels.keys() - present.user_channels.keys():
            with self._problems.logging():
                animator.set_user_channel(name, self.user_channels[name])

    def pass_tags(self, animator: Animator) -> None:
        """C turns the tags into bits. The Animator needs their names only to save them or to warn."""
        tags = [tuple(variants.read(each)) for each in self._lists]
        self._spellings.update(*tags)
        if tags != [getattr(animator._selection, name) for name in _TAGS]:
            animator.set_tags(*tags)

    def tag_table(self, animator: Animator) -> Any:
        """For C: the bit of each tag of the playing database, and of each that has been passed."""
        database = animator.database
        own = {tag: 1 << bit for bit, tag in enumerate(database.tags)}
        return name_table(own | {tag: tag_mask(database, [tag]) for tag in self._spellings})

    def adopt(self, animator: Animator) -> None:
        """Makes the properties say what a restored Animator has. A list that a script holds goes back too."""
        node, restored = self._node, animator._selection
        for name, held in zip(_TAGS, self._lists, strict=True):
            if tuple(variants.read(held)) != (tags := getattr(restored, name)):
                variants.refill(held, tags)
        node.__dict__.update(
            excluded_clips=list(restored.excluded_clips),
            weights=dict(restored.weights),
            context=animator.context,
        )
        self.user_channels = dict(restored.user_channels)
