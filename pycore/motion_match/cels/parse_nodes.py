"""Turns the nodes of one graph into the model. It keeps a queue and never recurses, so depth is no limit."""

from collections import deque
from collections.abc import Mapping, Sequence
from typing import Any, cast

from motion_match.base.errors import suggestion
from motion_match.base.names import find_name
from motion_match.cels.fields import BranchName, Fields, shown
from motion_match.cels.format import CEL_NAME, KINDS, SHAPES, TYPES
from motion_match.cels.model import DIRECTIONS, Cel, Event, Kind, Node, Place, Transition

_MODEL_KINDS: dict[str, Kind] = {"direction": "switch", "tag": "anim"}


class NodeParser:
    def __init__(self, fields: Fields) -> None:
        self._fields = fields
        self._queue: deque[Node] = deque()
        self._by_identity: dict[int, Node] = {}
        self._by_id: dict[str, Node] = {}
        self._refs: list[tuple[Node, str]] = []
        self._ends: list[tuple[Node, Transition, dict[str, Any]]] = []
        self.nodes: list[Node] = []
        self.named_ends: list[tuple[Place, Node]] = []

    def node(self, value: object, place: Place) -> Node:
        """The node for a value, empty until `finish`. One dict or list used in two places is one node."""
        if node := self._by_identity.get(id(value)):
            return node
        node = Node(place, value)
        if isinstance(value, Mapping | list):
            self._by_identity[id(value)] = node
        self._queue.append(node)
        return node

    def define(self, name: str, value: object, place: Place) -> Node:
        node = self.node(value, place)
        if node.id is not None or (isinstance(value, Mapping) and value.get("id") not in (None, name)):
            node = Node(place, value, "ref", children=[node])
        self._register(node, name, place)
        return node

    def finish(self) -> None:
        while self._queue:
            self.nodes.append(self._queue.popleft())
            self._fill(self.nodes[-1])
        for node, name in self._refs:
            if name in self._by_id:
                node.children = [self._by_id[name]]
            else:
                node.kind = "termination"
                hint = suggestion(name, list(self._by_id)[:1000]) if self._by_id else 'Add it to "defs".'
                self._fields.error(node.place / "ref", f'nothing has the id "{name}". {hint}')
        for switch, transition, given in self._ends:
            transition.source, transition.target = (
                self._branch(switch, given.get(key), transition.place / key) for key in ("from", "to")
            )

    def _branch(self, switch: Node, value: object, place: Place) -> int | None:
        if value in (None, "*"):
            return None
        if not isinstance(value, str) or not isinstance(self._fields.value(value, place), BranchName):
            return self._fields.whole(value, place, 0, max(len(switch.children) - 1, 0))
        self._fields.count(place, len(switch.children) // 10)
        self.named_ends.append((place, switch))
        if (index := find_name(value, labels := switch.labels())) is None:
            hint = suggestion(value, filter(None, labels[:1000]))
            self._fields.error(place, f"no one branch is called {shown(value)}. {hint}")
        return index

    def _register(self, node: Node, name: str, place: Place) -> None:
        if (first := self._by_id.setdefault(name, node)) is not node:
            self._fields.error(place, f'the id "{name}" is already that of {first.place}. Rename one.')
        node.id = name

    def _fill(self, node: Node) -> None:
        value = node.source
        if isinstance(value, Mapping):
            self._fill_from_fields(node, value)
        elif isinstance(value, list | tuple):
            node.kind = "switch"
            node.children = self._nodes(self._fields.sequence(value, node.place, "nodes"), node.place)
        elif value is not None:
            node.kind = "cel"
            node.cels = [self._cel(value, node.place)]

    def _fill_from_fields(self, node: Node, value: Mapping[Any, Any]) -> None:
        fields, place = self._fields, node.place
        kind = self._kind(value, place)
        if kind is None:
            return
        given = KINDS[kind].read(fields, value, place)
        node.mirror, node.writes = bool(given.get("mirror")), given.get("setDrivers") or {}
        if given.get("id"):
            self._register(node, given["id"], place / "id")
        if (needed := KINDS[kind].needs[0]) not in given:
            fields.error(place, f'a node of type "{kind}" needs "{needed}". Add it.')
            return
        node.kind, node.name = _MODEL_KINDS.get(kind) or cast(Kind, kind), given.get("name")
        self._read_driver(node, given)
        if kind == "switch":
            node.children = self._nodes(given["nodes"], place / "nodes")
        elif kind == "direction":
            self._read_directions(node, given)
        elif node.kind == "anim":
            self._read_anim(node, given)
        elif kind == "cel":
            node.cels = [_cel(given, place)]
        elif kind == "ref":
            self._refs.append((node, given["ref"]))
        elif kind == "swap":
            node.children = [self.node(given["node"], place / "node")]
            for key, item in (given.get("with") or {}).items():
                name = fields.name(key, place / "with", "a node or a cel")
                node.swaps[name] = self.node(item, place / "with" / name)
        for index, item in enumerate(given.get("transitions") or ()):
            self._add_transition(node, item, place / "transitions" / index)

    def _read_directions(self, node: Node, given: dict[str, Any]) -> None:
        place = node.place / "directions"
        listed = self._fields.mapping(given["directions"], place, "directions")
        drawn = {
            name: self.node(value, place / name)
            for name, value in SHAPES["directions"].read(self._fields, listed, place).items()
        }
        sides = dict(drawn)
        for name, side in drawn.items():
            other = DIRECTIONS[-DIRECTIONS.index(name)]
            image = Node(place / other, None, "ref", mirror=True, children=[side], is_mirror_image=True)
            sides.setdefault(other, image)
        node.mode, node.driver = "direction", node.driver or "facing"
        node.directions = tuple(name for name in DIRECTIONS if name in sides)
        node.children = [sides[name] for name in node.directions]

    def _read_anim(self, node: Node, given: dict[str, Any]) -> None:
        fields, place = self._fields, node.place
        node.tag, node.play, node.duration = given.get("tag"), given.get("play"), given.get("duration") or 0.0
        node.interruptible = bool(given.get("interruptible"))
        node.cels = self._cels(given.get("cels") or (), place / "cels", node.duration)
        if node.play and node.mode == "percentage":
            fields.error(place / "play", 'a percentage picks the cel here, so it cannot "play". Remove one.')
        elif node.play or (node.tag and node.driver is None and node.mode == "plain"):
            node.mode = "auto"
        for index, item in enumerate(given.get("events") or ()):
            at = place / "events" / index
            event = SHAPES["event"].read(fields, fields.mapping(item, at, "an event's fields"), at)
            if "frame" in event and "drivers" in event:
                node.events.append(Event(at, event["frame"], event["drivers"], event.get("drawing")))
            else:
                fields.error(at, 'an event is written {"frame": 2, "drivers": {"hit": 1}}.')

    def _kind(self, value: Mapping[Any, Any], place: Place) -> str | None:
        if (name := value.get("type")) is not None:
            name = name if isinstance(name, str) else shown(name)
            if kind := TYPES.get(name.strip().casefold()):
                return "tag" if kind == "anim" and "tag" in value and "cels" not in value else kind
            self._fields.error(place / "type", f"unknown type {shown(name)}. {suggestion(name, TYPES)}")
            return None
        for kind, shape in sorted(KINDS.items(), key=lambda item: item[0] in _MODEL_KINDS):
            if shape.needs[0] in value and kind != "termination":
                return kind
        self._fields.error(place, f'this node has no "type". {suggestion("", TYPES)}')
        return None

    def _nodes(self, listed: Sequence[Any], place: Place) -> list[Node]:
        return [self.node(item, place / index) for index, item in enumerate(listed)]

    def _read_driver(self, node: Node, given: dict[str, Any]) -> None:
        """The flags stand in the driver's own object, or beside it."""
        driver = given.get("driver")
        driver = driver if isinstance(driver, Mapping) else {"name": driver}
        inner = SHAPES["driver"].read(self._fields, driver, node.place / "driver")
        flags = given | {key: value for key, value in inner.items() if value is not None}
        node.driver = inner.get("name")
        node.mode = "percentage" if flags.get("percentage") else "auto" if flags.get("auto") else "plain"

    def _cels(self, listed: Sequence[Any], place: Place, duration: float = 0.0) -> list[Cel]:
        cels = [self._cel(item, place / index) for index, item in enumerate(listed)]
        for cel in cels:
            cel.duration = cel.duration or duration
        return cels

    def _cel(self, value: object, place: Place) -> Cel:
        if not isinstance(value, Mapping):
            return Cel(place, CEL_NAME.read(self._fields, value, place))
        if "cel" not in value and value.get("type") != "termination":
            self._fields.error(place, 'an entry of "cels" needs "cel". To choose among nodes, use a switch.')
        return _cel(SHAPES["entry"].read(self._fields, value, place), place)

    def _add_transition(self, switch: Node, value: object, place: Place) -> None:
        fields = self._fields
        if not isinstance(value, Mapping) or ("anim" in value) == ("cels" in value):
            fields.error(place, 'a transition is an object with "from", "to", and either "anim" or "cels".')
            return
        given = SHAPES["transition"].read(fields, value, place)
        key = "anim" if "anim" in value else "cels"
        if key == "cels" or isinstance(value[key], list | tuple):
            listed = fields.sequence(given[key], place / key, "cels")
            node = Node(place / key, value[key], "anim", cels=self._cels(listed, place / key))
            self.nodes.append(node)
        else:
            node = self.node(value[key], place / key)
        interruptible = given.get("interruptible") is not False
        switch.transitions.append(Transition(place, None, None, node, interruptible))
        self._ends.append((switch, switch.transitions[-1], given))


def _cel(given: dict[str, Any], place: Place) -> Cel:
    duration, writes = given.get("duration") or 0.0, given.get("drivers") or {}
    return Cel(place, given.get("cel"), given.get("left"), duration, writes)
