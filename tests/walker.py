"""A stick figure whose every position has a closed form, and databases made from it with no file."""

import numpy as np

from motion_match.assets import quaternions
from motion_match.baker.pack.assemble import assemble
from motion_match.baker.takes.take import Origin, Rig, TagRange, Take
from motion_match.runtime.schema import Channel, Schema

THIGH, SHIN, HIP_WIDTH, ANKLE, TOE, HIPS = 0.45, 0.45, 0.1, 0.08, 0.15, 0.88
CYCLE, STANCE = 1.0, 0.6
SIDES = {"left": 1, "right": -1}
BONES = [("hips", -1, (0, 0.98, 0)), ("spine", 0, (0, 0.2, 0)), ("head", 1, (0, 0.4, 0))]
for side, sign in SIDES.items():
    top = len(BONES)
    BONES += [
        (f"{side}_thigh", 0, (sign * HIP_WIDTH, 0, 0)),
        (f"{side}_knee", top, (0, -THIGH, 0)),
        (f"{side}_foot", top + 1, (0, -SHIN, 0)),
        (f"{side}_toe", top + 2, (0, -ANKLE, TOE)),
    ]
RIG = Rig(
    names=tuple(name.title() for name, _, _ in BONES),
    parents=np.array([parent for _, parent, _ in BONES], np.int32),
    translations=np.array([offset for _, _, offset in BONES], float),
    rotations=np.tile(quaternions.IDENTITY, (len(BONES), 1)),
    roles={name: index for index, (name, _, _) in enumerate(BONES)},
)
HORIZONS = (0.2, 0.4, 0.6)
LOCOMOTION = Schema(
    "locomotion",
    (
        *(Channel(f"{side}_foot_position", "position", bone=f"{side}_foot") for side in SIDES),
        *(Channel(f"{side}_foot_velocity", "velocity", bone=f"{side}_foot") for side in SIDES),
        Channel("velocity", "character_velocity"),
        *(Channel("path", "trajectory_position", 3, time=time, axes="xz") for time in HORIZONS),
        *(Channel("facing", "trajectory_facing", 3, time=time, axes="xz") for time in HORIZONS),
    ),
)


def cycle_time(velocity):
    """Faster gaits take quicker steps, so that the legs always reach."""
    return min(CYCLE, 1.1 / max(np.linalg.norm(velocity), 1e-9))


def ankle(side, velocity, times):
    """Where an ankle is in the character's frame, and whether it is planted."""
    cycle = cycle_time(velocity)
    phase = (np.asarray(times) / cycle + (side == "right") / 2 + 1e-9) % 1
    swing = np.clip((phase - STANCE) / (1 - STANCE), 0, 1)
    along = (swing**2 * (3 - 2 * swing) - phase + STANCE / 2) * cycle
    moving = bool(np.any(velocity))
    position = along[..., None] * np.asarray(velocity, float) + (SIDES[side] * HIP_WIDTH, ANKLE, 0)
    position[..., 1] += 0.08 * moving * np.sin(np.pi * swing) ** 2
    return position, (phase <= STANCE) | (not moving)


def _leg_rotations(side, ankles):
    reach = ankles - (SIDES[side] * HIP_WIDTH, HIPS, 0)
    length = np.linalg.norm(reach, axis=-1)
    bend = np.arccos(length / (THIGH + SHIN))
    down = np.array([0, -1.0, 0])
    aim = quaternions.normalize(np.column_stack([np.cross(down, reach), length + reach @ down]))
    thigh = quaternions.multiply(aim, quaternions.from_axis_angle([1, 0, 0], -bend))
    knee = quaternions.from_axis_angle([1, 0, 0], 2 * bend)
    return thigh, knee, quaternions.inverse(quaternions.multiply(thigh, knee))


def take(name, velocity=(0, 0, 0), *, turn=0.0, cycles=1, loop=True, tags=(), lean=0.0, rate=30, **fields):
    """Steps at a constant velocity along its own axes, while turning at `turn` radians a second."""
    duration = cycles * cycle_time(velocity)
    times = np.linspace(0, duration, round(duration * rate) + 1)
    rotations = np.tile(RIG.rotations, (len(times), 1, 1))
    translations = np.tile(RIG.translations, (len(times), 1, 1))
    translations[:, 0, 1] = HIPS
    rotations[:, 1] = quaternions.from_axis_angle([1, 0, 0], lean)
    contacts = []
    for side in SIDES:
        ankles, planted = ankle(side, velocity, times)
        thigh = RIG.roles[f"{side}_thigh"]
        rotations[:, thigh : thigh + 3] = np.stack(_leg_rotations(side, ankles), axis=1)
        contacts.append(planted)
    # The chord of an arc points along the mean heading.
    chords = (times * np.sinc(turn * times / 2 / np.pi))[:, None] * velocity
    path = quaternions.rotate(quaternions.from_yaw(turn * times / 2), chords)
    spans = tuple(tag if isinstance(tag, TagRange) else TagRange(tag) for tag in tags)
    origin = Origin("walker", name)
    contacts = np.column_stack(contacts)
    poses = translations, rotations
    return Take(
        name, duration, loop, *poses, path, turn * times, "declared", contacts, origin, spans, **fields
    )


def database(*takes, schema=LOCOMOTION, rig=RIG, **more):
    return assemble(rig, schema, takes, name="walker", sample_rate=30, **more)


def gaits():
    return [
        take("idle", tags=["idle"]),
        take("walk", (0, 0, 1.2), tags=["walk"]),
        take("run", (0, 0, 3.0), tags=["run"], lean=0.3),
    ]
