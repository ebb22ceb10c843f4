"""Turns the nodes of one graph into the model. It keeps a queue and never recurses, so depth is no limit."""

from collections import deque
from collections.abc import Mapping
from typing import Any

from motion_match.base.errors import suggestion
from motion_match.cels.fields import Fields, shown
from motion_match.cels.model import Cel, Kind, Node, Place, Transition

COMMON_FIELDS = ("type", "id", "mirror", "setDrivers")
DRIVER_FIELDS = ("name", "percentage", "auto")
CEL_FIELDS = ("cel", "left", "duration", "drivers")
TRANSITION_FIELDS = ("from", "to", "anim", "cels", "interruptible")
# The first field of each kind is the one that it needs, and that tells the kind when "type" is left out.
KIND_FIELDS: dict[Kind, tuple[str, ...]] = {
    "switch": ("nodes", "driver", "percentage", "auto", "transitions"),
    "anim": ("cels", "driver", "percentage", "auto", "duration"),
    "cel": CEL_FIELDS,
    "ref": ("ref",),
    "swap": ("node", "with"),
    "termination": (),
}
TYPES: dict[str, Kind] = {**{kind: kind for kind in KIND_FIELDS}, "override": "cel"}


class NodeParser:
    def __init__(self, fields: Fields) -> None:
        self._fields = fields
        self._queue: deque[Node] = deque()
        self._by_identity: dict[int, Node] = {}
        self._by_id: dict[str, Node] = {}
        self._refs: list[tuple[Node, str]] = []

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
            self._fill(self._queue.popleft())
        for node, name in self._refs:
            if name in self._by_id:
                node.children = [self._by_id[name]]
            else:
                node.kind = "termination"
                hint = suggestion(name, list(self._by_id)[:1000]) if self._by_id else 'Add it to "defs".'
                self._fields.error(node.place / "ref", f'nothing has the id "{name}". {hint}')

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
            node.children = self._nodes(value, node.place)
        elif value is not None:
            node.kind = "cel"
            node.cels = [self._cel(value, node.place)]

    def _fill_from_fields(self, node: Node, value: Mapping[Any, Any]) -> None:
        fields, place = self._fields, node.place
        kind = self._kind(value, place)
        if kind is None:
            return
        own = KIND_FIELDS[kind]
        fields.only(value, place, (*own, *COMMON_FIELDS))
        node.mirror = fields.flag(value.get("mirror"), place / "mirror")
        node.writes = fields.values(value.get("setDrivers"), place / "setDrivers")
        if value.get("id") is not None:
            self._register(node, fields.name(value["id"], place / "id", "this node"), place / "id")
        if own and own[0] not in value:
            fields.error(place, f'a node of type "{kind}" needs "{own[0]}". Add it.')
            return
        node.kind = kind
        if kind == "switch":
            self._read_driver(node, value)
            node.children = self._nodes(value["nodes"], place / "nodes")
            if value.get("transitions") is not None:
                listed = fields.sequence(value["transitions"], place / "transitions", "transitions")
                for index, item in enumerate(listed):
                    self._add_transition(node, item, place / "transitions" / index)
        elif kind == "anim":
            self._read_driver(node, value)
            node.cels = self._cels(value["cels"], place / "cels", self._duration(value, place))
        elif kind == "cel":
            node.cels = [self._cel_from_fields(value, place)]
        elif kind == "ref":
            self._refs.append((node, fields.name(value["ref"], place / "ref", "a node")))
        elif kind == "swap":
            node.children = [self.node(value["node"], place / "node")]
            for key, item in fields.mapping(value.get("with"), place / "with", "replacements").items():
                name = fields.name(key, place / "with", "a node or a cel")
                node.swaps[name] = self.node(item, place / "with" / name)

    def _kind(self, value: Mapping[Any, Any], place: Place) -> Kind | None:
        if (name := value.get("type")) is not None:
            name = name if isinstance(name, str) else shown(name)
            if kind := TYPES.get(name.strip().casefold()):
                return kind
            self._fields.error(place / "type", f"unknown type {shown(name)}. {suggestion(name, TYPES)}")
            return None
        for kind, own in KIND_FIELDS.items():
            if own and own[0] in value:
                return kind
        self._fields.error(place, f'this node has no "type". {suggestion("", TYPES)}')
        return None

    def _nodes(self, value: object, place: Place) -> list[Node]:
        listed = self._fields.sequence(value, place, "nodes")
        return [self.node(item, place / index) for index, item in enumerate(listed)]

    def _read_driver(self, node: Node, value: Mapping[Any, Any]) -> None:
        fields, place = self._fields, node.place / "driver"
        name = driver = value.get("driver")
        flags = {key: fields.flag(value.get(key), node.place / key) for key in ("percentage", "auto")}
        if isinstance(driver, Mapping):
            fields.only(driver, place, DRIVER_FIELDS)
            flags = {key: fields.flag(driver.get(key), place / key, beside) for key, beside in flags.items()}
            name, place = driver.get("name"), place / "name"
        node.driver = None if name is None else fields.name(name, place, "a driver")
        node.mode = "percentage" if flags["percentage"] else "auto" if flags["auto"] else "plain"

    def _cels(self, value: object, place: Place, duration: float = 0.0) -> list[Cel]:
        listed = self._fields.sequence(value, place, "cels")
        cels = [self._cel(item, place / index) for index, item in enumerate(listed)]
        for cel in cels:
            cel.duration = cel.duration or duration
        return cels

    def _cel(self, value: object, place: Place) -> Cel:
        if not isinstance(value, Mapping):
            return Cel(place, self._cel_name(value, place))
        if "cel" not in value and value.get("type") != "termination":
            self._fields.error(place, 'an entry of "cels" needs "cel". To choose among nodes, use a switch.')
        self._fields.only(value, place, (*CEL_FIELDS, "type"), wrong=COMMON_FIELDS)
        return self._cel_from_fields(value, place)

    def _cel_from_fields(self, value: Mapping[Any, Any], place: Place) -> Cel:
        return Cel(
            place,
            self._cel_name(value.get("cel"), place / "cel"),
            self._cel_name(value.get("left"), place / "left"),
            self._duration(value, place),
            self._fields.values(value.get("drivers"), place / "drivers"),
        )

    def _cel_name(self, value: object, place: Place) -> str | None:
        return None if value is None else self._fields.name(value, place, "a cel")

    def _duration(self, value: Mapping[Any, Any], place: Place) -> float:
        return self._fields.positive(value.get("duration"), place / "duration", 'follow "fps"') or 0.0

    def _add_transition(self, switch: Node, value: object, place: Place) -> None:
        fields = self._fields
        if not isinstance(value, Mapping) or ("anim" in value) == ("cels" in value):
            fields.error(place, 'a transition is an object with "from", "to", and either "anim" or "cels".')
            return
        fields.only(value, place, TRANSITION_FIELDS, wrong=(*COMMON_FIELDS, "duration"))
        last = max(len(switch.children) - 1, 0)
        source, target = (
            None if value.get(key) in (None, "*") else fields.whole(value[key], place / key, 0, last)
            for key in ("from", "to")
        )
        key = "anim" if "anim" in value else "cels"
        if key == "cels" or isinstance(value[key], list | tuple):
            node = Node(place / key, value[key], "anim", cels=self._cels(value[key], place / key))
        else:
            node = self.node(value[key], place / key)
        interruptible = fields.flag(value.get("interruptible"), place / "interruptible", default=True)
        switch.transitions.append(Transition(place, source, target, node, interruptible))
