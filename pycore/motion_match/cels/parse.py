"""Turns a document, which holds one graph or several by name, into definitions."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from motion_match.base.json_reading import portable_path
from motion_match.cels.fields import Fields, GiveUp, shown
from motion_match.cels.model import AtlasReference, Definition, Grid, Node, Place, Problem
from motion_match.cels.parse_nodes import NodeParser

GRAPH_FIELDS = (
    "root",
    "drivers",
    "fps",
    "defs",
    "temporary",
    "mirrorDriver",
    "catchUp",
    "responsive",
    "atlas",
)
GRID_FIELDS = ("image", "cell", "margin", "spacing")
DEPTH_LIMIT = 100_000
CATCH_UP_STEPS = 64
MAX_CATCH_UP_STEPS = 4096
MAX_IMAGE_SIDE = 32768

_Layers = list[tuple[Mapping[Any, Any], Place]]


def parse(document: object) -> tuple[list[Definition], list[Problem]]:
    """The document's graphs, and what is wrong with it. After an error they are fit only for more checks."""
    fields = Fields()
    definitions: list[Definition] = []
    with suppress(GiveUp):
        definitions = [_graph(fields, name, layers) for name, layers in _graphs(fields, document)]
    return definitions, list(dict.fromkeys(fields.problems))


def _graphs(fields: Fields, document: object) -> list[tuple[str | None, _Layers]]:
    """Each graph's own fields, laid over those that the file gives to all."""
    top = Place()
    if not isinstance(document, Mapping):
        fields.error(top, f'a graph is an object with a "root" node, not {shown(document)}.')
        return []
    if "type" in document and "root" not in document and "graphs" not in document:
        fields.error(top, 'this is a node, not a graph. Write {"root": ...} around it.')
        return []
    fields.only(document, top, (*GRAPH_FIELDS, "graphs"), wrong=("mirror", "setDrivers"))
    if document.get("graphs") is None:
        return [(None, [(document, top)])]
    graphs: list[tuple[str | None, _Layers]] = []
    for key, graph in fields.mapping(document["graphs"], top / "graphs", "graphs by name").items():
        name = fields.name(key, top / "graphs", "a graph")
        place = top / "graphs" / name
        own = fields.mapping(graph, place, "a graph's fields")
        fields.count(place, 10)
        fields.only(own, place, GRAPH_FIELDS, wrong=("graphs", "mirror", "setDrivers"))
        graphs.append((name, [(document, top), (own, place)]))
    if not graphs:
        fields.error(top / "graphs", "there is no graph here. Add one.")
    return graphs


def _graph(fields: Fields, name: str | None, layers: _Layers) -> Definition:
    def field(key: str) -> tuple[Any, Place]:
        layer, place = next((layer for layer in reversed(layers) if key in layer[0]), layers[-1])
        return layer.get(key), place / key

    drivers: dict[str, float] = {}
    sources: dict[str, tuple[object, Place]] = {}
    temporary: dict[str, Place] = {}
    for layer, place in layers:
        drivers |= fields.values(layer.get("drivers"), place / "drivers")
        for key, value in fields.mapping(layer.get("defs"), place / "defs", "nodes by id").items():
            sources[fields.name(key, place / "defs", "a node")] = value, place / "defs" / str(key)
        temporary |= _temporary(fields, layer.get("temporary"), place / "temporary")

    parser = NodeParser(fields)
    defs: dict[str, Node] = {key: parser.define(key, *sources[key]) for key in sorted(sources)}
    if not any("root" in layer for layer, _ in layers):
        fields.error(layers[-1][1], 'a graph needs "root", the node that it starts from. Add it.')
    root = parser.node(*field("root"))
    parser.finish()

    mirror, mirror_place = field("mirrorDriver")
    return Definition(
        name=name,
        root=root,
        defs=defs,
        drivers=drivers,
        temporary=temporary,
        mirror_driver=None if mirror is None else fields.name(mirror, mirror_place, "a driver"),
        fps=fields.positive(*field("fps"), without="decide on every tick"),
        step_limit=_step_limit(fields, *field("catchUp")),
        responsive=fields.flag(*field("responsive")),
        atlas=_atlas(fields, *field("atlas")),
    )


def _temporary(fields: Fields, value: object, place: Place) -> dict[str, Place]:
    if value is None:
        return {}
    names = fields.sequence([value] if isinstance(value, str) else value, place, "drivers' names")
    return {fields.name(name, place / index, "a driver"): place / index for index, name in enumerate(names)}


def _step_limit(fields: Fields, value: object, place: Place) -> int:
    if isinstance(value, int | float) and value > 1:
        return fields.whole(value, place, 2, MAX_CATCH_UP_STEPS)
    return CATCH_UP_STEPS if fields.flag(value, place) else 1


def _atlas(fields: Fields, value: object, place: Place) -> AtlasReference | None:
    if value is None:
        return None
    if not isinstance(value, Mapping):
        return AtlasReference(
            place, portable_path(fields.name(value, place, "an atlas or a folder of images"))
        )
    fields.only(value, place, GRID_FIELDS)
    cell = value.get("cell")
    if "image" not in value or not isinstance(cell, list | tuple) or len(cell) != 2:
        fields.error(place, 'a grid is written {"image": "sheet.png", "cell": [width, height]}.')
        return None
    width, height = (fields.whole(cell[i], place / "cell" / i, 1, MAX_IMAGE_SIDE) for i in (0, 1))
    margin, spacing = (
        fields.whole(value.get(key) or 0, place / key, 0, MAX_IMAGE_SIDE) for key in ("margin", "spacing")
    )
    path = fields.name(value["image"], place / "image", "an image file")
    return AtlasReference(place, portable_path(path), Grid((width, height), margin, spacing))
