"""Turns a document, which holds one graph or several by name, into definitions."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from motion_match.base.errors import MotionMatchError
from motion_match.base.json_reading import portable_path
from motion_match.cels.branches import Branches
from motion_match.cels.fields import BranchName, Fields, GiveUp, shown
from motion_match.cels.format import SHAPES
from motion_match.cels.model import AtlasReference, Definition, Grid, Place, Problem
from motion_match.cels.parse_nodes import NodeParser

DEPTH_LIMIT = 100_000

_Layers = list[tuple[dict[str, Any], Place]]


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
    shared = SHAPES["file"].read(fields, document, top)
    if shared.get("graphs") is None:
        return [(None, [(shared, top)])]
    graphs: list[tuple[str | None, _Layers]] = []
    inherited = sum(len(shared.get(key) or ()) for key in ("defs", "drivers", "temporary"))
    for key, graph in shared["graphs"].items():
        name = fields.name(key, top / "graphs", "a graph")
        place = top / "graphs" / name
        own = SHAPES["graph"].read(fields, fields.mapping(graph, place, "a graph's fields"), place)
        fields.count(place, 10 + inherited)
        graphs.append((name, [(shared, top), (own, place)]))
    if not graphs:
        fields.error(top / "graphs", "there is no graph here. Add one.")
    return graphs


def _graph(fields: Fields, name: str | None, layers: _Layers) -> Definition:
    def field(key: str) -> tuple[Any, Place]:
        layer, place = next((layer for layer in reversed(layers) if key in layer[0]), layers[-1])
        return layer.get(key), place / key

    def merged(key: str) -> dict[str, Any]:
        return {name: value for layer, _ in layers for name, value in (layer.get(key) or {}).items()}

    sources = {
        fields.name(key, place / "defs", "a node"): (value, place / "defs" / str(key))
        for layer, place in layers
        for key, value in (layer.get("defs") or {}).items()
    }
    parser = NodeParser(fields)
    defs = {key: parser.define(key, *sources[key]) for key in sorted(sources)}
    if not any("root" in layer for layer, _ in layers):
        fields.error(layers[-1][1], 'a graph needs "root", the node that it starts from. Add it.')
    root = parser.node(*field("root"))
    parser.finish()
    definition = Definition(
        name=name,
        root=root,
        defs=defs,
        drivers=merged("drivers"),
        temporary=merged("temporary"),
        mirror_driver=field("mirrorDriver")[0],
        fps=field("fps")[0],
        step_limit=field("catchUp")[0] or 1,
        responsive=bool(field("responsive")[0]),
        atlas=_atlas(fields, *field("atlas")),
        names_used=[(place, switch.driver or "") for place, switch in parser.named_ends],
    )
    holders: list[dict[str, Any]] = [definition.drivers]
    for node in parser.nodes:
        holders += [node.writes, *(cel.writes for cel in node.cels), *(event.writes for event in node.events)]
    named = [
        (values, driver, value)
        for values in holders
        for driver, value in values.items()
        if isinstance(value, BranchName)
    ]
    branches = Branches(parser.nodes if named else ())
    for values, driver, (branch, place) in named:
        definition.names_used.append((place, driver))
        try:
            values[driver] = branches.value_of(driver, branch)
        except MotionMatchError as error:
            values[driver] = 0.0
            fields.error(place, str(error))
    return definition


def _atlas(fields: Fields, value: object, place: Place) -> AtlasReference | None:
    if value is None:
        return None
    if not isinstance(value, Mapping):
        path = fields.name(value, place, "an atlas or a folder of images")
        return AtlasReference(portable_path(path), place=place)
    if "file" in value:
        given = SHAPES["sheet"].read(fields, value, place)
        images = (fields.name(each, place / "images", "an image file") for each in given.get("images") or ())
        return AtlasReference(portable_path(given["file"]), None, tuple(map(portable_path, images)), place)
    given = SHAPES["grid"].read(fields, value, place)
    if "image" not in given or "cell" not in given:
        fields.error(place, 'a grid is written {"image": "sheet.png", "cell": [width, height]}.')
        return None
    grid = Grid(given["cell"], given.get("margin") or 0, given.get("spacing") or 0)
    return AtlasReference(portable_path(given["image"]), grid, place=place)
