"""The dock's forms for a graph, a node, and a node's cels and transitions, as widgets/form.gd shows them."""

import re
from typing import Any

from addons.motion_match.editor.cel_graphs.outline import Outline, Path, branch_names, path_of
from motion_match.cels import format
from motion_match.cels.tags import events_by_frame

_SECONDS = {"default": 0, "range": [0, 10, 0.001, "s"]}
_MODES = {"choices": ["plain", "percentage", "auto"], "default": "plain"}
_CONTROLS: dict[str, tuple[str, dict[str, Any]]] = {
    "fps": ("number", {"range": [0, 240, 0.1]}),
    "duration": ("number", _SECONDS),
    "play": ("choice", {"choices": format.KINDS["anim"].fields["play"][0].schema["enum"]}),
    "mode": ("choice", _MODES),
    "atlas": ("button", {}),
    **dict.fromkeys(("drivers", "setDrivers"), ("values", {})),
    **dict.fromkeys(("temporary", "cels"), ("names", {})),
    **dict.fromkeys(("responsive", "catchUp", "mirror", "interruptible"), ("bool", {})),
}
_PICTURED = ("tag", "cels", "cel", "left")
_ABOUT = {
    "id": "What the game, wires and swaps call it.",
    "mode": "Plain wraps the value, percentage spreads 0 to 1, and auto counts up.",
}
_GRAPH = ("atlas", "fps", "drivers", "temporary", "mirrorDriver", "responsive", "catchUp")
_CEL = ("cel", "left", "duration", "drivers")
_NODES = {
    "switch": ("driver", "mode"),
    "direction": ("driver",),
    "anim": ("tag", "cels", "play", "interruptible", "duration", "driver", "mode"),
    "cel": _CEL,
}


def forms(outline: Outline, place: str, has_art: bool) -> list[dict[str, Any]]:
    """Each has a `label`, the `part` of the node that it is about, its `fields` and their `values`."""

    def form(
        label: str, part: Path, shape: format.Shape, keys: tuple[str, ...], values: Any
    ) -> dict[str, Any]:
        fields = []
        for key in keys:
            control, options = _CONTROLS.get(key, ("text", {}))
            title = {"id": "Name", "fps": "FPS"}.get(key) or re.sub("(?=[A-Z])", " ", key).title()
            about = _ABOUT.get(key) or (format.KINDS["tag"].fields | shape.fields)[key][1]
            fields.append([key, title, "button" if has_art and key in _PICTURED else control, about, options])
        return {"label": label, "part": part, "fields": fields, "values": values}

    node = next((node for node in outline.nodes if str(node.place) == place), None)
    if node is None:
        own = form("Graph", [], format.SHAPES["graph"], _GRAPH, outline.fields)
        for field in own["fields"] if outline.home else ():
            field[4] = field[4] | {"default": outline.document.get(field[0])}
        return [own] if outline.graph else []

    kind, source = "direction" if node.mode == "direction" else node.kind, _spelt_out(node.source)
    keys = tuple(key for key in _NODES.get(kind, ()) if key != "tag" or outline.atlas or node.tag)
    values = source | {"id": node.name or node.id, "driver": node.driver}
    values["mode"] = None if node.mode == "plain" else node.mode
    values["cels"] = None if node.tag else [cel.name or "" for cel in node.cels]
    found = [form(kind.title(), [], format.KINDS[kind], ("id", *keys, "mirror", "setDrivers"), values)]
    found[0]["fields"][0][4] = {"default": node.label()}

    if node.tag and outline.atlas:
        for frame, (cel, events) in enumerate(events_by_frame(node, outline.atlas)):
            writes = {k: v for at in events for k, v in source["events"][at.place.key]["drivers"].items()}
            part: Path = ["events", frame]
            found.append(
                form(
                    f"Frame {frame}: {cel}",
                    part,
                    format.SHAPES["event"],
                    ("drivers",),
                    {"drivers": writes or None},
                )
            )
            found[-1]["cel"] = cel
    elif kind == "anim" and not node.tag:
        listed = source.get("cels", node.source)
        for index, entry in enumerate(listed if isinstance(listed, list) else ()):
            label = f"Cel {index}: {node.cels[index].name or ''}"
            found.append(form(label, ["cels", index], format.SHAPES["entry"], _CEL, _spelt_out(entry)))
    for each in node.transitions:
        ends = branch_names(node)
        chosen = {
            key: None if at is None else ends[at]
            for key, at in (("from", each.source), ("to", each.target))
            if ends
        }
        label = f"Transition: {' to '.join(end or 'any' for end in chosen.values())}"
        values = chosen | {"interruptible": each.interruptible and None}
        found.append(
            form(
                label,
                path_of(each.place)[-2:],
                format.SHAPES["transition"],
                ("from", "to", "interruptible"),
                values,
            )
        )
        for field in found[-1]["fields"]:
            is_end = field[0] in ("from", "to")
            field[2::2] = (
                ["choice", {"choices": ends, "default": "any"}] if is_end else ["bool", {"default": True}]
            )
    return found


def _spelt_out(value: Any) -> dict[str, Any]:
    return (
        value
        if isinstance(value, dict)
        else {}
        if value is None or isinstance(value, list)
        else {"cel": value}
    )
