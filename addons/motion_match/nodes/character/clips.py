"""Gives an AnimationPlayer something to play for each of a database's clips, altering none of the user's."""

import array
import collections
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from addons.motion_match.bridge import NodePath, Object
from addons.motion_match.bridge.classes import Animation, AnimationLibrary
from addons.motion_match.native._addon import ffi, lib
from addons.motion_match.nodes.character.bone_matching import plain_name
from addons.motion_match.nodes.character.link import Link, c_database
from motion_match.runtime.clip import Clip
from motion_match.runtime.database import Database

_POSITION, _ROTATION, _SCALE = 1, 2, 3  # Animation.TrackType
_LOOP_NONE, _LOOP_LINEAR = 0, 1
_SAME_SECONDS = 2e-3


@dataclass(frozen=True)
class Choice:
    """What the player plays for one clip."""

    name: str
    supplied: bool
    loops: bool


class ClipSet:
    """Shared by the players that hold the same animations for the same model.

    Everything is supplied at once, since adding a clip later makes every such player rebuild its caches.
    """

    def __init__(
        self, database: Database, link: Link, player: Object, skeleton: Object, crossfades: bool
    ) -> None:
        self._database, self._link, self._crossfades = database, link, crossfades
        self._skeleton_path, self._position_unit = (
            skeleton_path(player, skeleton),
            skeleton.get_motion_scale(),
        )
        self.library = AnimationLibrary()
        originals = _Originals(database, player)
        self.choices: list[Choice] = []
        keyed = {}
        for index, clip in enumerate(database.clips):
            name, original = originals.find(clip)
            if (
                original
                and clip.origin.as_authored
                and abs(original.get_length() - clip.duration) < _SAME_SECONDS
            ):
                self.choices.append(self._own(clip, name, original))
            else:
                keyed[index] = self._supply(clip, Animation()), original
        self._add_bone_tracks({index: animation for index, (animation, _) in keyed.items()})
        for index, (animation, original) in keyed.items():
            if original:
                self._copy_other_tracks(original, database.clips[index], animation)

    def _own(self, clip: Clip, name: str, original: Object) -> Choice:
        mode = original.get_loop_mode()
        # We can wrap a clip that does not loop by hand, but not while it is fading out.
        if mode == (_LOOP_LINEAR if clip.loop else _LOOP_NONE) or (
            mode == _LOOP_NONE and not self._crossfades
        ):
            return Choice(name, False, mode == _LOOP_LINEAR)
        self._supply(clip, original.duplicate())
        return self.choices.pop()

    def _supply(self, clip: Clip, animation: Object) -> Object:
        animation.set_length(clip.duration)
        animation.set_loop_mode(_LOOP_LINEAR if clip.loop else _LOOP_NONE)
        name = re.sub(r"[/:,\[]", "_", clip.name) or "_"
        while self.library.has_animation(name):
            name += "_"
        self.library.add_animation(name, animation)
        self.choices.append(Choice(name, True, clip.loop))
        return animation

    def _add_bone_tracks(self, animations: dict[int, Object]) -> None:
        """Every clip gets the same tracks, or a bone would keep what the last clip left on it."""
        keys = {clip: self._keys(clip) for clip in animations}
        for bone, other in self._link.bones.items():
            path = NodePath(f"{self._skeleton_path}:{self._link.rest.names[other]}")
            for kind, column in (_ROTATION, 0), (_POSITION, 1):
                tracks = {clip: columns[column][bone] for clip, columns in keys.items()}
                if kind == _POSITION and not self._moves(bone):
                    continue
                for clip, values in tracks.items():
                    track = animations[clip].add_track(kind)
                    animations[clip].track_set_path(track, path)
                    animations[clip].set(f"tracks/{track}/keys", values)

    def _moves(self, bone: int) -> bool:
        return bool(lib.link_bone_moves(self._link.c, c_database(self._database), bone))

    def _keys(self, clip: int) -> list[list["array.array[float]"]]:
        """Each bone's rotation keys, and its position keys. A track that never changes gets one key."""
        frames, count = self._database.clips[clip].frame_count, len(self._database.skeleton.bones)
        widths = 6, 5
        blocks = [array.array("f", bytes(4 * width * frames * count)) for width in widths]
        varies = ffi.new("uint8_t[]", count)
        pointers = [ffi.from_buffer("float[]", block) for block in blocks]
        lib.link_clip_keys(
            self._link.c, c_database(self._database), clip, self._position_unit, *pointers, varies
        )
        return [
            [
                block[width * frames * bone : width * (frames * bone + (frames if varies[bone] & bit else 1))]
                for bone in range(count)
            ]
            for block, width, bit in zip(blocks, widths, (1, 2), strict=True)
        ]

    def _copy_other_tracks(self, original: Object, clip: Clip, animation: Object) -> None:
        """Method, audio, blend shape and property tracks, and those of bones that the database lacks."""
        linked = {self._link.rest.names[other] for other in self._link.bones.values()}
        for track in range(original.get_track_count()):
            node, _, bone = original.track_get_path(track).partition(":")
            above = f"{self._skeleton_path}/".startswith(f"{node}/") or node == "."
            kind = original.track_get_type(track)
            if kind in (_POSITION, _ROTATION, _SCALE) and above and (not bone or bone in linked):
                continue
            if not original.track_is_compressed(track):
                original.copy_track(track, animation)
                _retime(animation, animation.get_track_count() - 1, clip)


def _retime(animation: Object, track: int, clip: Clip) -> None:
    start, speed = clip.origin.start, clip.origin.speed
    if (start, speed) == (0, 1):
        return
    keys = [
        (
            animation.track_get_key_time(track, k),
            animation.track_get_key_value(track, k),
            animation.track_get_key_transition(track, k),
        )
        for k in range(animation.track_get_key_count(track))
    ]
    for key in reversed(range(len(keys))):
        animation.track_remove_key(track, key)
    for time, value, transition in keys:
        if 0 <= (time := (time - start) / speed) <= clip.duration:
            animation.track_insert_key(track, time, value, transition)


def skeleton_path(player: Object, skeleton: Object) -> str:
    """As the player's tracks name it."""
    return str(player.get_node(player.get_root_node()).get_path_to(skeleton))


def users_animations(player: Object) -> Iterator[str]:
    return (name for name in player.get_animation_list() if not name.startswith(LIBRARY))


LIBRARY = "motion_match"


def _imported_name(name: str) -> str:
    """Import takes `loop` or `cycle` off either end of a name."""
    return plain_name(re.sub(r"(?i)[-_$ ](loop|cycle)$|^(loop|cycle)[-_ ]", "", name))


class _Originals:
    """The player's own animations, by what the database's clips were called before import."""

    def __init__(self, database: Database, player: Object) -> None:
        self._player = player
        self._names: dict[str, list[str]] = collections.defaultdict(list)
        for name in users_animations(player):
            self._names[_imported_name(name.rpartition("/")[2])].append(name)
        origins = {(clip.origin.file, _imported_name(clip.origin.clip)) for clip in database.clips}
        self._files = collections.Counter(name for _, name in origins)

    def find(self, clip: Clip) -> tuple[str, Any]:
        origin = clip.origin
        source, file = _imported_name(origin.clip), plain_name(origin.file.rpartition(".")[0])
        namesakes = sorted(self._names[source], key=lambda name: name.rpartition("/")[2] != origin.clip)
        # Where each file calls its clip the same, the library or a new name tells them apart.
        candidates = [name for name in namesakes if plain_name(name.rpartition("/")[0]) == file]
        candidates += namesakes if self._files[source] == 1 else self._names[file]
        for name in [*candidates, *self._names[_imported_name(clip.name)]]:
            animation = self._player.get_animation(name)
            if animation.get_length() > origin.start + clip.duration * origin.speed - 0.1:
                return name, animation
        return "", None
