"""The names of branches, and the values of drivers that they stand for."""

from collections.abc import Iterable

from motion_match.base.errors import MotionMatchError, suggestion
from motion_match.base.names import as_typed
from motion_match.cels.fields import shown
from motion_match.cels.model import DIRECTIONS, Node

_HEADINGS = {name: eighth / 2 - 4 * (eighth > 4) for eighth, name in enumerate(DIRECTIONS)}
"""In quarter turns, as mm/cels/cels.h has them."""


class Branches:
    def __init__(self, nodes: Iterable[Node]) -> None:
        self.readers: dict[str, Node] = {}
        """For each driver that picks a branch, the switch that has most to pick from."""
        self.values: dict[str, dict[str, float | None]] = {}
        """By driver and name. None where two switches have the name in different places."""
        for node in nodes:
            if not node.children or node.driver is None or node.mode not in ("plain", "direction"):
                continue
            if _rank(node) > _rank(self.readers.setdefault(node.driver, node)):
                self.readers[node.driver] = node
            numbered = reversed(list(enumerate(node.labels())))
            own = _HEADINGS if node.directions else {name: float(at) for at, name in numbered if name}
            values = self.values.setdefault(node.driver, {})
            for name in sorted(own, key=own.__getitem__):
                values[name] = own[name] if values.get(name, own[name]) == own[name] else None

    def is_direction(self, driver: str) -> bool:
        return driver in self.readers and self.readers[driver].mode == "direction"

    def value_of(self, driver: str, name: str) -> float:
        """Case does not matter, unless it tells two names apart."""
        values = self.values.get(driver)
        if not values:
            raise MotionMatchError(
                f'driver "{driver}": expected a finite number, not {shown(name)}. '
                "It picks no branch that has a name."
            )
        alike = [name] if name in values else [each for each in values if as_typed(each) == as_typed(name)]
        if len(alike) != 1:
            hint = suggestion(name, list(values)[:1000])
            raise MotionMatchError(f'driver "{driver}": there is no branch {shown(name)}. {hint}')
        if (value := values[alike[0]]) is None:
            raise MotionMatchError(
                f'driver "{driver}": two switches have "{name}" in different places. Order them alike.'
            )
        return value


def _rank(node: Node) -> tuple[bool, int]:
    return node.mode == "direction", len(node.children)
