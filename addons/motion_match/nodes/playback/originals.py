"""The user's own animations: which skeleton they move, and which of a database's clips each one is."""

import collections
import functools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from addons.motion_match.bridge import Object
from addons.motion_match.nodes.skeleton.bone_matching import plain_name
from addons.motion_match.nodes.skeleton.pieces import pieces_of
from motion_match.runtime.clip import Clip
from motion_match.runtime.database import Database

LIBRARY = "motion_match"
"""The names of the libraries that we add start with this."""
POSITION, ROTATION, SCALE = 1, 2, 3  # Animation.TrackType
_LOOP_HINT = re.compile(r"(?i)[-_$ ](loop|cycle)$|^(loop|cycle)[-_ ]")
_known_paths: collections.deque[object] = collections.deque(maxlen=64)


class TransformTrack(NamedTuple):
    number: int
    kind: int
    node: Object
    node_path: str
    bone: str


def root_of(mixer: Object) -> Object | None:
    """The node that an AnimationPlayer's or AnimationTree's tracks start from."""
    root: Object | None = mixer.get_node_or_null(mixer.get_root_node())
    return root


def users_animations(mixer: Object) -> list[str]:
    return [name for name in mixer.get_animation_list() if not name.startswith(LIBRARY)]


def transform_tracks(mixer: Object, animation: Object, numbers: Sequence[int]) -> Iterator[TransformTrack]:
    root, nodes = root_of(mixer) if numbers else None, {}
    for number in numbers:
        if root and (kind := animation.track_get_type(number)) in (POSITION, ROTATION, SCALE):
            path, _, bone = animation.track_get_path(number).partition(":")
            if path not in nodes:
                nodes[path] = root.get_node_or_null(path)
            if nodes[path]:
                yield TransformTrack(number, kind, nodes[path], path, bone)


def libraries_of(mixer: Object) -> tuple[tuple[str, int], ...]:
    """The user's, by name and id. They are the same for each copy of a model."""
    names = (name for name in mixer.get_animation_library_list() if not name.startswith(LIBRARY))
    return tuple((name, mixer.get_animation_library(name)._instance_id) for name in names)


def known_path(mixer: Object, skeleton: Object) -> str | None:
    """As `path_in_tracks`. What is found for one copy of a model serves the others."""
    if not (root := root_of(mixer)):
        return None
    key = libraries_of(mixer), root.get_path_to(skeleton)
    if key not in _known_paths and (found := path_in_tracks(mixer, skeleton)) == key[1]:
        _known_paths.append(key)
    return key[1] if key in _known_paths else found


def path_in_tracks(mixer: Object, skeleton: Object, names: list[str] | None = None) -> str | None:
    """How the named animations, or any, spell the skeleton's path; None if they do not move its bones."""
    pieces = pieces_of(skeleton)
    for name in users_animations(mixer) if names is None else names:
        animation = mixer.get_animation(name)
        for track in transform_tracks(mixer, animation, range(animation.get_track_count())):
            if (track.bone and track.node == skeleton) or track.node.get_instance_id() in pieces:
                return track.node_path
    return None


def skeleton_path(player: Object, skeleton: Object) -> str:
    """For tracks of our own. Godot blends two tracks only if their paths are spelt alike."""
    return known_path(player, skeleton) or player.get_node(player.get_root_node()).get_path_to(skeleton)


@functools.lru_cache(1024)
def _imported_name(name: str) -> str:
    """Import takes `loop` or `cycle` off either end of a name."""
    return plain_name(_LOOP_HINT.sub("", name))


class Originals:
    """A player's animations, by what the database's clips were called before import."""

    def __init__(self, database: Database, player: Object) -> None:
        self.animation = functools.cache(player.get_animation)
        self._names: dict[str, list[str]] = collections.defaultdict(list)
        for name in users_animations(player):
            self._names[_imported_name(name.rpartition("/")[2])].append(name)
        origins = {(clip.origin.file, _imported_name(clip.origin.clip)) for clip in database.clips}
        self._files = collections.Counter(name for _, name in origins)

    def find(self, clip: Clip) -> str | None:
        """What the player calls the animation that a clip was made from."""
        origin = clip.origin
        source, file = _imported_name(origin.clip), plain_name(origin.file.rpartition(".")[0])
        namesakes = sorted(self._names[source], key=lambda name: name.rpartition("/")[2] != origin.clip)
        # Where each file calls its clip the same, the library or a new name tells them apart.
        candidates = [name for name in namesakes if plain_name(name.rpartition("/")[0]) == file]
        candidates += namesakes if self._files[source] == 1 else self._names[file]
        for name in [*candidates, *self._names[_imported_name(clip.name)]]:
            if self.animation(name).get_length() > origin.start + clip.duration * origin.speed - 0.1:
                return name
        return None
