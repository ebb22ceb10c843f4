"""A baked database: clips, poses, features and their search index."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from types import MappingProxyType

from motion_match._native.database import DatabaseView
from motion_match.base import files, outputs
from motion_match.base.errors import MotionMatchError, suggestion
from motion_match.runtime import arguments, container
from motion_match.runtime.clip import Clip, Origin
from motion_match.runtime.doubts import read_doubt
from motion_match.runtime.limbs import Limb
from motion_match.runtime.moves import read_moves
from motion_match.runtime.pose import Pose, pack_transforms, pose_bytes
from motion_match.runtime.schema import Channel, Schema
from motion_match.runtime.skeleton import Bone, Skeleton, Vector


def _skeleton(entry: container.Manifest) -> Skeleton:
    bones = tuple(
        Bone(str(b["name"]), b["parent"], tuple(b["rotation"]), tuple(b["translation"]))
        for b in entry["bones"]
    )
    if not all(type(index) is int and 0 <= index < len(bones) for index in entry["roles"].values()):
        raise ValueError("a role names no bone")
    legs, arms = (
        tuple(Limb(str(limb["name"]), tuple(limb["bones"])) for limb in entry[key])
        for key in ("legs", "arms")
    )
    model = float(entry["model_yaw"]), float(entry["model_scale"])
    return Skeleton(
        bones,
        MappingProxyType(entry["roles"]),
        *model,
        legs,
        arms,
        float(entry["leg_length"]),
        float(entry["unit_speed"]),
        float(entry["bone_unit"]),
    )


def _schema(entry: container.Manifest) -> Schema:
    channels = tuple(Channel(**{f.name: c[f.name] for f in fields(Channel)}) for c in entry["channels"])
    if [channel.size for channel in channels] != [c["size"] for c in entry["channels"]]:
        raise ValueError("a channel has the wrong size")
    return Schema(entry["name"], channels)


def _clip(entry: container.Manifest) -> Clip:
    entry = {**entry, "tags": tuple(entry["tags"]), "origin": Origin(**entry["origin"])}
    return Clip(**entry)


class Database:
    """Read-only, so any number of characters share one. Its length is the number of poses."""

    def __init__(self, data: bytes | memoryview, name: str = "database", schema: str | None = None) -> None:
        """Opens the bytes of a `.mmdb` file. Errors call it `name`. With `schema`, any other is refused."""
        if not isinstance(data, bytes | bytearray | memoryview):
            raise MotionMatchError(f"{data!r} is not the bytes of a database. To open a file, use `load`.")
        self.name = name
        self._data = container.aligned_copy(data)
        manifest, self._sections = container.unpack(self._data, name)
        try:
            self._read(manifest)
        except (ValueError, MotionMatchError) as error:
            raise container.damaged(name, str(error)) from None
        except (LookupError, TypeError, AttributeError, OverflowError):
            raise container.damaged(name, "its manifest has a missing or wrong field") from None
        if schema is not None and schema != self.schema.name:
            raise MotionMatchError(
                f'{name}: it was baked for the schema "{self.schema.name}", not "{schema}". '
                'Set "schema" in its profile and bake it again.'
            )

    def _read(self, manifest: container.Manifest) -> None:
        self._view = DatabaseView(manifest, self._sections)
        self._view.open_index()
        self.skeleton = _skeleton(manifest["skeleton"])
        self.schema = _schema(manifest["schema"])
        self.clips = tuple(map(_clip, manifest["clips"]))
        self.sample_rate = float(manifest["sample_rate"])
        self.tags: tuple[str, ...] = tuple(manifest["tags"])
        self.contexts: tuple[str, ...] = tuple(manifest["contexts"])
        """Tags that are out of play unless the game asks for them."""
        self.sources: Mapping[str, str] = MappingProxyType(manifest["sources"])
        """The SHA-256 of each file that it was baked from."""
        self.actions: tuple[str, ...] = tuple(action["name"] for action in manifest["actions"])
        self._moves = read_moves(manifest["actions"])
        self.layers: tuple[str, ...] = tuple(layer["name"] for layer in manifest["layers"])
        self.events: tuple[str, ...] = tuple(manifest["events"]["names"])
        self.doubts = tuple(map(read_doubt, manifest.get("doubts", ())))
        """What its bake was not sure of."""
        self._motion_checksum = int(manifest["motion"])
        self._groups = [tuple(group["tags"]) for group in manifest["groups"]]
        self._clip_indices = {clip.name: index for index, clip in enumerate(self.clips)}
        names = [*self._clip_indices, *self.tags, *self.contexts, *self.actions, *self.layers, *self.events]
        names += [text for c in self.schema.channels for text in (c.name, c.bone)]
        names += [text for clip in self.clips for text in (*clip.tags, clip.origin.file, clip.origin.clip)]
        if not all(isinstance(name, str) for name in names):
            raise ValueError("a name is not text")
        if len(self.scales) != self.schema.dimensions or not all(1e-6 < s < math.inf for s in self.scales):
            raise ValueError("bad values in its scales")

    def __len__(self) -> int:
        return self.clips[-1].rows.stop

    def __repr__(self) -> str:
        return f"<Database {self.name!r}: {len(self)} poses in {len(self.clips)} clips>"

    def __reduce__(self) -> tuple[type["Database"], tuple[bytes, str]]:
        """So that it can be sent to another process."""
        return Database, (bytes(self._data), self.name)

    @property
    def checksum(self) -> int:
        """Tells one bake from another."""
        return container.checksum(self._data)

    def save(self, path: files.StrPath) -> None:
        """Writes the file whole, or leaves the old one. It replaces only a database."""
        outputs.DATABASE.write(path, self._data)

    @property
    def features(self) -> "memoryview[float]":
        """Poses x dimensions, float32, not normalised."""
        return self._sections["features"].cast("f", (len(self), self.schema.dimensions))

    @property
    def scales(self) -> "memoryview[float]":
        """What each dimension is divided by before it is weighted."""
        return self._sections["scales"].cast("f")

    @property
    def weights(self) -> "memoryview[float]":
        """Each dimension's weight over its squared scale: with `features`, what a SearchIndex takes."""
        return self._sections["weights"].cast("f")

    def find_clip(self, name: str) -> int:
        """Its index in `clips`."""
        if not isinstance(name, str) or name not in self._clip_indices:
            hint = suggestion(str(name), self._clip_indices)
            raise MotionMatchError(f'{self.name}: there is no clip "{name}". {hint}')
        return self._clip_indices[name]

    def contacts(self, row: int) -> tuple[bool, ...]:
        """Whether each foot is planted: the left, the right, then those of any other legs."""
        bits = self._sections["contacts"][self._row(row)]
        return tuple(bool(bits >> leg & 1) for leg in range(len(self.skeleton.legs)))

    def row_tags(self, row: int) -> tuple[str, ...]:
        return self._groups[self._sections["groups"].cast("H")[self._row(row)]]

    def _row(self, row: int) -> int:
        return arguments.integer("row", row, 0, len(self) - 1)

    def sample(self, clip: str, time: float) -> Pose:
        """The pose at a time, in place. A loop wraps; any other clip holds its ends."""
        data = self._view.sample(self.find_clip(clip), arguments.number("time", time))
        return Pose(self.skeleton, self._view, data)

    def travel(self, clip: str, start: float, seconds: float) -> tuple[Vector, float]:
        """Where a clip's path leads in `seconds` from `start`, and how far it turns, as seen from there."""
        return self._view.travel(
            self.find_clip(clip), arguments.number("start", start), arguments.number("seconds", seconds)
        )

    def pose(self, transforms: Iterable[tuple[Sequence[float], Sequence[float]]]) -> Pose:
        """A pose of your own, from each bone's rotation (XYZW) and translation in parent space."""
        pose = Pose(self.skeleton, self._view, pack_transforms(transforms))
        pose_bytes(pose, self.skeleton)
        return pose


def require_database(database: Database) -> Database:
    if not isinstance(database, Database):
        raise MotionMatchError(f"{database!r} is not a database. Get one from `load` or `bake`.")
    return database


def load(path: files.StrPath, schema: str | None = None) -> Database:
    """Opens a `.mmdb` file. With `schema`, a database that was baked for another is refused."""
    return Database(files.read_bytes(path, container.MAX_BYTES), str(path), schema)
