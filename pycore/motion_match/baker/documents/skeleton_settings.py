"""How to read a skeleton: its units, axes, floor and the bones that fill each role."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Discriminator, Field, Tag, model_validator

from motion_match.baker.documents.base import Name, Part, folded, word_or_number

METRES_PER_UNIT = {
    "m": 1.0,
    "dm": 0.1,
    "cm": 0.01,
    "mm": 0.001,
    "in": 0.0254,
    "ft": 0.3048,
    "cmu": 0.0254 / 0.45,
}
_UNIT_WORDS = {
    prefix + word: symbol
    for prefix, symbol in (("", "m"), ("deci", "dm"), ("centi", "cm"), ("milli", "mm"))
    for word in ("metre", "metres", "meter", "meters")
} | {"inch": "in", "inches": "in", "foot": "ft", "feet": "ft"}


def _signed(given: Any) -> Any:
    axis = folded(given)
    return f"+{axis}" if axis in ("x", "y", "z") else axis


def _unit_symbol(given: Any) -> Any:
    return _UNIT_WORDS.get(folded(given), folded(given))


AxisName = Literal["+x", "-x", "+y", "-y", "+z", "-z"]
Axis = Annotated[AxisName, BeforeValidator(_signed)]
Units = Annotated[
    Annotated[Literal["m", "dm", "cm", "mm", "in", "ft", "cmu"], BeforeValidator(_unit_symbol), Tag("<word>")]
    | Annotated[float, Field(ge=1e-6, le=1e6), Tag("<number>")],
    Discriminator(word_or_number),
]


class SkeletonSettings(Part):
    """Whatever is left out is guessed."""

    units: Units | None = None
    """The file's unit of length: a name, or metres per unit."""
    up: Axis | None = None
    """The file's axis that points up."""
    forward: Axis | None = None
    """The file's axis that the character faces at rest."""
    floor: float | None = Field(default=None, ge=-1e6, le=1e6)
    """The height of the ground, in metres."""
    bones: dict[Name, Name] = Field(default={})
    """Bone names by role: root, hips, spine, chest, head; left_ and right_ thigh, knee, foot, toe, arm,
    elbow and hand; and any other that the schema asks for."""

    @model_validator(mode="after")
    def _check_axes(self) -> Self:
        if self.up and self.forward and self.up[1] == self.forward[1]:
            raise ValueError(f'"up" and "forward" both lie along {self.up[1]}. Change one.')
        return self
