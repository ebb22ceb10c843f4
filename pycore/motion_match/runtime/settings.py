"""Every setting of a character: its default, its range and what it does.

The Godot node's properties and the keywords of `Character` both come from this table, and C has a field for
each in `mm_settings`.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from motion_match.base.errors import MotionMatchError, suggestion
from motion_match.runtime import arguments

Value = bool | int | float | str


@dataclass(frozen=True)
class Setting:
    group: str
    name: str
    default: Value
    help: str
    low: float = 0.0
    high: float = 10.0
    unit: str = ""
    choices: tuple[str, ...] = ()
    """For a default that is a string. C holds the index."""

    def to_c(self, value: object) -> bool | int | float:
        """Checks a value, and gives what C stores."""
        if self.choices:
            if not isinstance(value, str) or value not in self.choices:
                raise MotionMatchError(f"{self.name} is {value!r}. {suggestion(str(value), self.choices)}")
            return self.choices.index(value)
        if isinstance(self.default, bool):
            if arguments.is_several(value) or value not in (True, False):
                raise MotionMatchError(f"{self.name} is {value!r}. Pass True or False.")
            return bool(value)
        if isinstance(self.default, int):
            return arguments.integer(self.name, value, int(self.low), int(self.high))
        return arguments.number(self.name, value, self.low, self.high)


_TABLE = [
    Setting(
        "Movement",
        "movement",
        "controller",
        "What moves the body: your smoothed input, the animation, or the animation held near that input.",
        choices=("controller", "root_motion", "blend"),
    ),
    Setting(
        "Movement",
        "inertia",
        1.0,
        "How slowly it starts, stops and turns. It multiplies the three half-lives. Try 1.7 for a weighty "
        "feel.",
        0.01,
    ),
    Setting(
        "Movement", "acceleration_halflife", 0.155, "Time to gain half of a new velocity.", 0.001, unit="s"
    ),
    Setting("Movement", "braking_halflife", 0.155, "Time to lose half of a velocity.", 0.001, unit="s"),
    Setting("Movement", "turn_halflife", 0.13, "Time to make half of a small turn.", 0.001, unit="s"),
    Setting("Movement", "turn_rate", 6.0, "The fastest that the character turns.", 0.01, 1000, "rad/s"),
    Setting(
        "Movement",
        "max_distance",
        0.15,
        "With the blend movement, how far the animation may take the body from where the input would.",
        unit="m",
    ),
    Setting(
        "Movement",
        "max_angle",
        0.5,
        "With the blend movement, how far it may face from where the input would have it face.",
        0,
        math.pi,
        "rad",
    ),
    Setting(
        "Matching",
        "search_interval",
        0.1,
        "Time between searches for a better pose, while the input is steady.",
        unit="s",
    ),
    Setting("Matching", "min_switch_interval", 0.15, "The least time between two changes of clip.", unit="s"),
    Setting(
        "Matching",
        "improvement_margin",
        1.5,
        "How much better a pose must fit than the playing one, to replace it. More is steadier.",
        0,
        1e6,
    ),
    Setting(
        "Matching", "finished_clip_bar", 0.6, "How long a clip that has ended cannot be chosen.", unit="s"
    ),
    Setting(
        "Matching",
        "favoured_bonus",
        20.0,
        "How strongly poses with one of the favoured tags are preferred.",
        0,
        1e6,
    ),
    Setting(
        "Matching",
        "state_rules",
        True,
        "Play a stop only while braking, and a turn on the spot only when slow and turning.",
    ),
    Setting(
        "Matching",
        "idle_variant_interval",
        8.0,
        "The least time that it stands before it plays another idle clip; 0 for never.",
        0,
        3600,
        "s",
    ),
    Setting(
        "Matching",
        "seed",
        0,
        "Picks among idle clips, and puts characters out of step with each other.",
        0,
        2**31 - 1,
    ),
    Setting(
        "Transitions",
        "transition",
        "inertialization",
        "How a change of clip is smoothed. The default suits most characters.",
        choices=("inertialization", "dead_blending", "crossfade"),
    ),
    Setting(
        "Transitions",
        "blend_halflife",
        0.12,
        "How slowly the old pose fades with the default transition: half of it is gone in this time.",
        unit="s",
    ),
    Setting("Transitions", "blend_time", 0.25, "How long the other two transitions take.", unit="s"),
    Setting("Warping", "rate_warping", True, "Play faster or slower to match the speed."),
    Setting("Warping", "stride_warping", True, "Take longer or shorter steps to match the speed."),
    Setting("Warping", "orientation_warping", True, "Turn the legs toward the way of travel."),
    Setting(
        "Warping",
        "max_rate_change",
        0.6,
        "How much faster or slower a clip may play: 0.6 allows 1.6 times either way.",
        0,
        4,
    ),
    Setting(
        "Warping",
        "max_stride_change",
        0.4,
        "How much longer or shorter a step may be: 0.4 allows 1.4 times either way.",
        0,
        2,
    ),
    Setting(
        "Warping",
        "max_orientation_change",
        1.0,
        "How far the legs may turn toward the way of travel.",
        0,
        math.pi / 2,
        "rad",
    ),
    Setting(
        "Warping", "lean", 1.0, "How far it leans into turns and changes of speed; 0 for not at all.", 0, 3
    ),
    Setting("Feet", "foot_lock", True, "Hold a planted foot where it is."),
    Setting(
        "Feet", "ground_placement", True, "Set the feet on slopes and stairs, and lower the pelvis to reach."
    ),
]
SETTINGS: Mapping[str, Setting] = {setting.name: setting for setting in _TABLE}
_DEFAULTS = {setting.name: setting.to_c(setting.default) for setting in _TABLE}


def find(name: str) -> Setting:
    if name not in SETTINGS:
        raise MotionMatchError(f'there is no setting "{name}". {suggestion(name, SETTINGS)}')
    return SETTINGS[name]


def to_c(values: Mapping[str, object]) -> dict[str, bool | int | float]:
    """Every field of `mm_settings`: the defaults, with these values checked and laid over them."""
    return _DEFAULTS | {name: find(name).to_c(value) for name, value in values.items()}
