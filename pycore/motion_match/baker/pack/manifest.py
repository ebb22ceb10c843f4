"""A database's manifest. It is stored as JSON, with these fields as its keys; see docs/formats.md."""

from dataclasses import dataclass

from motion_match.baker.takes.actions import Span
from motion_match.runtime.clip import Clip
from motion_match.runtime.doubts import Doubt
from motion_match.runtime.limbs import Limb
from motion_match.runtime.schema import Channel
from motion_match.runtime.skeleton import Bone


@dataclass(frozen=True)
class StoredRig:
    bones: list[Bone]
    roles: dict[str, int]
    pelvis: int
    spine: list[int]
    head: int
    legs: list[Limb]
    arms: list[Limb]
    planted_heights: list[list[float]]
    leg_length: float
    unit_speed: float
    model_yaw: float
    model_scale: float
    bone_unit: float

    @property
    def indices(self) -> dict[str, int]:
        """Of its bones, by name and by role."""
        return {bone.name: index for index, bone in enumerate(self.bones)} | self.roles


@dataclass(frozen=True)
class StoredChannel(Channel):
    bone_index: int = -1
    offset: int = 0
    size: int = 0


@dataclass(frozen=True)
class StoredSchema:
    name: str
    channels: list[StoredChannel]


@dataclass(frozen=True)
class StoredGroup:
    tags: list[str]
    bias: float
    no_entry: bool
    no_rest: bool
    loops: bool


@dataclass(frozen=True)
class StoredPoses:
    rotating: list[int]
    moving: list[tuple[int, list[float], list[float]]]
    """Each bone, with the middle of its range and the size of one step."""
    scaling: list[int]


@dataclass(frozen=True)
class StoredEvents:
    names: list[str]
    first_marks: list[int]


@dataclass(frozen=True)
class StoredLayer:
    name: str
    weights: list[float]
    additive: bool
    blend_time: float


@dataclass(frozen=True)
class StoredWindow:
    name: str
    span: Span
    point: list[float]
    by_hands: bool


@dataclass(frozen=True)
class StoredMove:
    clip: int
    stage: str
    opens: bool
    entry: Span
    protect: Span
    combo: Span
    windows: list[StoredWindow]
    climbs: bool
    start: tuple[float, float, float]
    next: int
    cancels: list[tuple[Span, int]]
    direction_kind: str
    direction: float


@dataclass(frozen=True)
class StoredAction:
    name: str
    priority: int
    layer: int
    buffer: float
    root_motion: bool
    max_warp_distance: float
    max_warp_angle: float
    moves: list[StoredMove]


@dataclass(frozen=True)
class Manifest:
    sample_rate: float
    sources: dict[str, str]
    skeleton: StoredRig
    schema: StoredSchema
    clips: list[Clip]
    tags: list[str]
    contexts: list[str]
    groups: list[StoredGroup]
    slowest_gait: float
    poses: StoredPoses
    events: StoredEvents
    layers: list[StoredLayer]
    actions: list[StoredAction]
    doubts: list[Doubt]
