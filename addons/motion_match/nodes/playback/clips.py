"""Gives an AnimationPlayer something to play for each of a database's clips, altering none of the user's."""

import array
from typing import Any

from addons.motion_match.bridge import NodePath, Object, variants
from addons.motion_match.bridge.classes import Animation, AnimationLibrary
from addons.motion_match.native._addon import ffi, lib
from addons.motion_match.nodes.playback import originals
from addons.motion_match.nodes.playback.names import ClipNames
from addons.motion_match.nodes.playback.originals import LIBRARY, POSITION, ROTATION
from addons.motion_match.nodes.skeleton.link import Link
from motion_match.runtime.clip import Clip
from motion_match.runtime.database import Database

_LOOP_NONE, _LOOP_LINEAR = 0, 1
_METHOD, _AUDIO = 5, 7  # Animation.TrackType
_KEY_SIZES = {ROTATION: 6, POSITION: 5}  # A time and a transition, then the value.
_SAME_SECONDS = 2e-3
_NOT_IN_NAMES = str.maketrans("/:,[", "____")


class ClipSet:
    """Shared by the players that hold the same animations for the same model.

    Everything is supplied at once, since adding a clip later makes every such player rebuild its caches.
    A supplied clip has tracks for bones only if the mixer `blends` them. Otherwise C writes those.
    """

    def __init__(
        self, database: Database, link: Link, player: Object, skeleton: Object, crossfades: bool, blends: bool
    ) -> None:
        self._database, self._link, self._crossfades = database, link, crossfades
        self._player, self._skeleton = player, skeleton
        self._skeleton_path = originals.skeleton_path(player, skeleton)
        self._position_unit = skeleton.get_motion_scale()
        self._originals = originals.Originals(database, player)
        self._blends, self._linked = blends, {"", *map(self._name_of, link.bones)}
        self._paths = ffi.new("gd_variant[]", len(database.skeleton.bones))
        for bone in link.bones:
            variants.write(self._paths + bone, NodePath(f"{self._skeleton_path}:{self._name_of(bone)}"))
        self._supplied: set[str] = set()
        self._others: dict[tuple[int, bool], list[int]] = {}
        self.library = AnimationLibrary()
        self.clips = [self._choose(index, clip) for index, clip in enumerate(database.clips)]
        """Those that are in `library` are named as if it were added as LIBRARY."""
        self.layer_library = AnimationLibrary()
        self.layered_tracks: set[int] = set()
        """The core's tracks that play a clip of `layer_library`."""
        self._supply_layers()
        lib.gd_destroy_all(self._paths, len(self._paths))

    def _supply_layers(self) -> None:
        """The core lays a clip's bones over the pose. Its other tracks need a player of their own."""
        repertoire = self._database._view.pointer.repertoire
        for number in range(repertoire.move_count):
            move = repertoire.moves[number]
            track, clip = repertoire.actions[move.action].track, self._database.clips[move.clip]
            if track and (name := self._originals.find(clip)):
                animation = _fitted(Animation(), clip)
                self._copy_other_tracks(self._player.get_animation(name), clip, animation, bones=False)
                if animation.get_track_count():
                    self.layer_library.add_animation(str(move.clip), animation)
                    self.clips[move.clip] = self.clips[move.clip]._replace(layer_animation=str(move.clip))
                    self.layered_tracks.add(track)

    def _choose(self, index: int, clip: Clip) -> ClipNames:
        name = self._originals.find(clip)
        original = self._originals.animation(name) if name else None
        if name and original and clip.origin.as_authored and self._still_matches(original, index):
            mode = original.get_loop_mode()
            # We can wrap a clip that does not loop by hand, but not while it is fading out.
            if mode == (_LOOP_LINEAR if clip.loop else _LOOP_NONE) or (
                mode == _LOOP_NONE and not self._crossfades
            ):
                return ClipNames(clip.name, name, mode == _LOOP_LINEAR, self._fires_keys(original))
            return self._supply(clip, original.duplicate())
        animation = Animation()
        for (kind, bone), values in self._keys(index).items() if self._blends else ():
            track = animation.add_track(kind)
            animation.track_set_path(track, NodePath(f"{self._skeleton_path}:{self._name_of(bone)}"))
            animation.set(f"tracks/{track}/keys", values)
        if original:
            self._copy_other_tracks(original, clip, animation, bones=True)
        return self._supply(clip, animation)._replace(lacks_bones=not self._blends)

    def _fires_keys(self, animation: Object) -> bool:
        """Only a crossfade needs to know."""
        tracks = range(animation.get_track_count() if self._crossfades else 0)
        return any(animation.track_get_type(track) in (_METHOD, _AUDIO) for track in tracks)

    def _name_of(self, bone: int) -> str:
        return self._link.rest.names[self._link.bones[bone]]

    def _supply(self, clip: Clip, animation: Object) -> ClipNames:
        name = clip.name.translate(_NOT_IN_NAMES) or "_"
        while name in self._supplied:
            name += "_"
        self._supplied.add(name)
        self.library.add_animation(name, _fitted(animation, clip))
        return ClipNames(clip.name, f"{LIBRARY}/{name}", clip.loop, self._fires_keys(animation))

    def _keys(self, clip: int) -> dict[tuple[int, int], "array.array[float]"]:
        """By track type and bone. A track that never changes gets one key.

        Every clip has the same tracks, or a bone would keep what the last clip left on it.
        """
        link, database = self._link.c, self._database._view.pointer
        frames, count = self._database.clips[clip].frame_count, len(self._database.skeleton.bones)
        blocks = {kind: array.array("f", [0]) * (size * frames * count) for kind, size in _KEY_SIZES.items()}
        varies = ffi.new("uint8_t[]", count)
        pointers = [ffi.from_buffer("float[]", block) for block in blocks.values()]
        lib.link_clip_keys(link, database, clip, self._position_unit, *pointers, varies)
        keys = {}
        for bone in self._link.bones:
            for bit, (kind, size) in enumerate(_KEY_SIZES.items()):
                if kind == ROTATION or lib.link_bone_moves(link, database, bone):
                    first, length = size * frames * bone, frames if varies[bone] >> bit & 1 else 1
                    keys[kind, bone] = blocks[kind][first : first + size * length]
        return keys

    def _bone_tracks(self, original: Object) -> Any:
        """Three numbers for each of the database's bones."""
        tracks, rig = (
            ffi.new("int32_t[]", 3 * len(self._paths)),
            ffi.addressof(self._database._view.pointer, "rig"),
        )
        lib.link_find_tracks(self._link.c, rig, original._instance_id, self._paths, tracks)
        return tracks

    def _still_matches(self, original: Object, index: int) -> bool:
        if abs(original.get_length() - self._database.clips[index].duration) > _SAME_SECONDS:
            return False
        baked = self._link.c, self._database._view.pointer, index, self._position_unit
        return bool(lib.link_tracks_match(*baked, original._instance_id, self._bone_tracks(original)))

    def _copy_other_tracks(self, original: Object, clip: Clip, animation: Object, *, bones: bool) -> None:
        """Method, audio, blend shape and property tracks; with `bones`, bones that the database lacks."""
        key = original._instance_id, bones
        if key not in self._others:
            self._others[key] = self._other_tracks(original, bones)
        for track in self._others[key]:
            original.copy_track(track, animation)
            _retime(animation, animation.get_track_count() - 1, clip)

    def _other_tracks(self, original: Object, bones: bool) -> list[int]:
        skeleton, linked = self._skeleton, self._linked
        others = sorted(set(range(original.get_track_count())).difference(self._bone_tracks(original)))
        replaced = {
            track.number
            for track in originals.transform_tracks(self._player, original, others)
            if (track.node == skeleton and (track.bone in linked or not bones))
            or track.node.is_ancestor_of(skeleton)
        }
        return [
            track for track in others if track not in replaced and not original.track_is_compressed(track)
        ]


def _fitted(animation: Object, clip: Clip) -> Object:
    animation.set_length(clip.duration)
    animation.set_loop_mode(_LOOP_LINEAR if clip.loop else _LOOP_NONE)
    return animation


def _retime(animation: Object, track: int, clip: Clip) -> None:
    """For a clip that was trimmed, or sped up. Keys that fall outside it are dropped."""
    start, speed = clip.origin.start, clip.origin.speed
    if (start, speed) == (0, 1):
        return
    keys = []
    for key in reversed(range(animation.track_get_key_count(track))):
        keys.append(
            [animation.call(f"track_get_key_{part}", track, key) for part in ("time", "value", "transition")]
        )
        animation.track_remove_key(track, key)
    for time, value, transition in keys:
        if 0 <= (time := (time - start) / speed) <= clip.duration:
            animation.track_insert_key(track, time, value, transition)
