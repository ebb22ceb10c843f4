"""The format of a graph's file. The parser reads by these tables, and they make the JSON Schema."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from motion_match.base.errors import suggestion
from motion_match.cels.fields import Fields, shown
from motion_match.cels.model import DIRECTIONS, Place

CATCH_UP_STEPS = 64
MAX_CATCH_UP_STEPS = 4096
MAX_IMAGE_SIDE = 32768


class Value(NamedTuple):
    """A kind of value. By default the parser takes it as it is, and looks inside it later."""

    schema: dict[str, Any]
    read: Callable[[Fields, Any, Place], Any] = lambda _fields, value, _place: value


class Shape(NamedTuple):
    """A kind of object: each field's value and meaning."""

    fields: dict[str, tuple[Value, str]]
    needs: tuple[str, ...] = ()
    wrong: tuple[str, ...] = ()
    """Fields that mean something elsewhere, and would silently do nothing here."""

    def read(self, fields: Fields, value: Mapping[Any, Any], place: Place) -> dict[str, Any]:
        """The fields that are given, checked. One that is null stays so, unless it is needed."""
        fields.only(value, place, self.fields, self.wrong)
        return {
            key: self.fields[key][0].read(fields, item, place / key)
            if item is not None or key in self.needs
            else None
            for key, item in value.items()
            if key in self.fields
        }


def _either(*choices: str | dict[str, Any]) -> dict[str, Any]:
    """A string is the name of a shape, or "node"."""
    schemas = [{"$ref": f"#/$defs/{each}"} if isinstance(each, str) else each for each in choices]
    return {"anyOf": schemas} if schemas[1:] else schemas[0]


def _list(what: str, items: dict[str, Any]) -> Value:
    return Value({"type": "array", "items": items}, lambda f, value, place: f.sequence(value, place, what))


def _object(what: str, items: dict[str, Any]) -> Value:
    schema = {"type": "object", "additionalProperties": items}
    return Value(schema, lambda f, value, place: f.mapping(value, place, what))


def _name(what: str) -> Value:
    return Value({"type": ["string", "integer"]}, lambda f, value, place: f.name(value, place, what))


def _positive(without: str) -> Value:
    schema = {"type": "number", "exclusiveMinimum": 0}
    return Value(schema, lambda f, value, place: f.positive(value, place, without))


def _whole(low: int, high: int) -> Value:
    schema = {"type": "integer", "minimum": low, "maximum": high}
    return Value(schema, lambda f, value, place: f.whole(value, place, low, high))


def _word(*choices: str) -> Value:
    def read(fields: Fields, value: object, place: Place) -> str | None:
        word = str(value).strip().casefold()
        if word not in choices:
            fields.error(place, f"{shown(value)} means nothing here. {suggestion(word, choices)}")
        return word if word in choices else None

    return Value({"enum": list(choices)}, read)


def _steps(fields: Fields, value: object, place: Place) -> int:
    if isinstance(value, int | float) and value > 1:
        return fields.whole(value, place, 2, MAX_CATCH_UP_STEPS)
    return CATCH_UP_STEPS if fields.flag(value, place) else 1


def _drivers(fields: Fields, value: object, place: Place) -> dict[str, Place]:
    names = fields.sequence([value] if isinstance(value, str) else value, place, "drivers' names")
    return {fields.name(name, place / index, "a driver"): place / index for index, name in enumerate(names)}


def _size(fields: Fields, value: object, place: Place) -> tuple[int, ...]:
    if not isinstance(value, list | tuple) or len(value) != 2:
        fields.error(place, "a size is written [width, height].")
        return 1, 1
    return tuple(fields.whole(side, place / index, 1, MAX_IMAGE_SIDE) for index, side in enumerate(value))


FLAG = Value({"type": "boolean"}, Fields.flag)
DRIVER = _name("a driver")
VALUES = Value(
    {"type": "object", "additionalProperties": {"type": ["number", "boolean", "string"]}}, Fields.values
)
SECONDS = _positive('follow "fps"')
CEL_NAME = Value(
    {"type": ["string", "integer", "null"]},
    lambda f, value, place: None if value is None else f.name(value, place, "a cel"),
)
NODE = Value(_either("node"))
NODES = _list("nodes", NODE.schema)
CELS = _list("cels", _either(CEL_NAME.schema, "entry"))
BRANCH = Value(_either({"type": "integer", "minimum": 0}, {"type": "string"}))

_MODES = {
    "percentage": (FLAG, "Picks floor(value x choices), held in range."),
    "auto": (FLAG, "Adds 1 to the value after each choice. With no name, the node has its own counter."),
}
_CHOOSING = {
    "driver": (
        Value(_either(CEL_NAME.schema, "driver")),
        "The number that picks. Plain, it is truncated and wrapped.",
    ),
    **_MODES,
}
_DURATION = {"duration": (SECONDS, "Seconds to hold a cel, in place of 1/fps.")}
_CEL = {
    "cel": (CEL_NAME, "The cel to show. null shows nothing."),
    "left": (CEL_NAME, "Shown unflipped in place of the flipped cel."),
    **_DURATION,
    "drivers": (VALUES, "Written after this cel is chosen."),
}
_ANY_NODE = {
    "name": (
        Value({}, lambda _fields, value, _place: value.strip() if isinstance(value, str) else None),
        "What the game calls this branch. By default its id, its tag or its one cel.",
    ),
    "id": (_name("this node"), "Lets a ref or a swap name this node."),
    "mirror": (FLAG, "Flips everything under this node."),
    "setDrivers": (VALUES, "Written before this node chooses."),
}
_GRAPH = {
    "root": (NODE, "Where each decision starts."),
    "drivers": (VALUES, "Starting values. A driver that is not here starts at 0."),
    "fps": (_positive("decide on every tick"), "Decisions a second. Left out: one on every tick."),
    "defs": (_object("nodes by id", NODE.schema), "Nodes by id, for refs."),
    "temporary": (
        Value({"type": "array", "items": DRIVER.schema}, _drivers),
        "Drivers that return to 0 after a decision that did not write them.",
    ),
    "mirrorDriver": (DRIVER, "While this driver is not 0, the whole graph is flipped."),
    "catchUp": (
        Value({"type": ["boolean", "integer"], "minimum": 0, "maximum": MAX_CATCH_UP_STEPS}, _steps),
        f"After a stall, runs the missed decisions: up to {CATCH_UP_STEPS}, or up to this number.",
    ),
    "responsive": (FLAG, "Decides at the next tick when the game makes another branch due."),
    "atlas": (Value(_either({"type": "string"}, "grid", "sheet")), "The art, relative to this file."),
}


def _node(types: list[str], fields: dict[str, tuple[Value, str]]) -> Shape:
    """It needs its first field, which also tells its kind when "type" is left out."""
    kind = {"type": (Value({"enum": types}), "May be left out where the other fields tell it.")}
    return Shape(fields | kind | _ANY_NODE, needs=tuple(fields)[:1] or ("type",))


_TRANSITIONS = {
    "transitions": (
        _list("transitions", _either("transition")),
        "The first that matches plays once between two branches.",
    ),
}
_PLAYING = {
    "play": (
        _word("loop", "once", "hold"),
        "Starts when it is entered. Then it loops, plays once and returns, or holds its last cel.",
    ),
    "interruptible": (FLAG, "Lets a branch that loops cut short an anim that plays once."),
    **_DURATION,
    **_CHOOSING,
}
KINDS: dict[str, Shape] = {
    "switch": _node(
        ["switch"], {"nodes": (NODES, "The branches. The driver picks one."), **_CHOOSING, **_TRANSITIONS}
    ),
    "direction": _node(
        ["direction"],
        {
            "directions": (Value(_either("directions")), "The sides that are drawn. The others mirror them."),
            "driver": (DRIVER, 'The vector that picks the nearest. By default "facing".'),
            **_TRANSITIONS,
        },
    ),
    "anim": _node(["anim"], {"cels": (CELS, "Shown in turn, or picked by the driver."), **_PLAYING}),
    "tag": _node(
        ["anim"],
        {
            "tag": (
                _name("a tag"),
                "The tag of the art that gives it its cels, their order and their timing.",
            ),
            "events": (_list("events", _either("event")), "Drivers that the tag's frames write."),
            **_PLAYING,
        },
    ),
    "cel": _node(["cel", "override"], _CEL),
    "ref": _node(["ref"], {"ref": (_name("a node"), "The id of the node to go on to.")}),
    "swap": _node(
        ["swap"],
        {
            "node": (NODE, "Resolved with some of its nodes or cels replaced."),
            "with": (_object("replacements", NODE.schema), "Replacements, by a node's id or a cel's name."),
        },
    ),
    "termination": _node(["termination"], {}),
}
TYPES = {
    name: kind for kind, shape in reversed(KINDS.items()) for name in shape.fields["type"][0].schema["enum"]
}

_GRAPHS = _object("graphs by name", _either("graph"))
SHAPES: dict[str, Shape] = {
    "file": Shape(
        _GRAPH | {"graphs": (_GRAPHS, "Several graphs by name. They share this file's other fields.")},
        wrong=("mirror", "setDrivers"),
    ),
    "graph": Shape(_GRAPH, wrong=("graphs", "mirror", "setDrivers")),
    "driver": Shape({"name": (DRIVER, "The driver's name."), **_MODES}),
    "entry": Shape(_CEL | {"type": KINDS["cel"].fields["type"]}, ("cel",), tuple(_ANY_NODE)),
    "transition": Shape(
        {
            "from": (BRANCH, "The name or number of the branch that it leaves. By default any."),
            "to": (BRANCH, "The name or number of the branch that it enters. By default any."),
            "anim": (NODE, "What to play."),
            "cels": (CELS, "The cels to play, in place of an anim."),
            "interruptible": (FLAG, "Whether another change of branch cuts it short. By default it does."),
        },
        wrong=("type", *_ANY_NODE, "duration"),
    ),
    "directions": Shape({name: (NODE, f"Facing {name.replace('_', ' and ')}.") for name in DIRECTIONS}),
    "event": Shape(
        {
            "frame": (_whole(-65535, 65535), "Of the tag, from 0. -1 is its last."),
            "drivers": _CEL["drivers"],
            "drawing": (_name("a drawing"), "The dock's mark of the frame, by which the event follows it."),
        },
        ("frame", "drivers"),
    ),
    "sheet": Shape(
        {
            "file": (_name("an atlas"), "The sheet's JSON or XML."),
            "images": (_list("images", {"type": "string"}), "Where its images are, if not where it says."),
        },
        ("file",),
    ),
    "grid": Shape(
        {
            "image": (_name("an image file"), "The sheet."),
            "cell": (Value({"type": "array", "minItems": 2, "maxItems": 2}, _size), "Width and height."),
            "margin": (_whole(0, MAX_IMAGE_SIDE), "Pixels before the first cell."),
            "spacing": (_whole(0, MAX_IMAGE_SIDE), "Pixels between cells."),
        },
        ("image", "cell"),
    ),
}
