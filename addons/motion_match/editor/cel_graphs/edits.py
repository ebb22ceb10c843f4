"""Changes to a cel graph's JSON. A node that loses its place moves to "defs", so none is lost unasked.

A slot is the path of a place that holds a node, or of a node's "ref".
"""

import copy
import difflib
from typing import Any

from addons.motion_match.editor.cel_graphs.outline import Outline, Path, branch_names, path_of, walk
from motion_match.base.errors import MotionMatchError
from motion_match.base.names import as_typed, spelt_as_in
from motion_match.cels.atlases import Atlas
from motion_match.cels.model import DIRECTIONS, Node
from motion_match.cels.parse import parse
from motion_match.cels.tags import events_by_frame

_NEW: dict[str, dict[str, Any]] = {
    "switch": {"type": "switch", "driver": "state", "nodes": [None, None]},
    "direction": {
        "type": "direction",
        "driver": "facing",
        "directions": dict.fromkeys(("down", "right", "up")),
    },
    "anim": {"type": "anim", "cels": [], "play": "loop"},
    "cel": {"type": "cel", "cel": None},
    "swap": {"type": "swap", "node": None, "with": {}},
    "termination": {"type": "termination"},
}


class GraphEdits:
    """Each public method changes `document` in place."""

    def __init__(self, document: dict[str, Any], name: str, atlas: Atlas | None = None) -> None:
        self.document, self._name, self._atlas = document, name, atlas
        self._home = Outline(document, name).home

    def add(self, kind: str, position: list[float], slot: Path) -> None:
        """With no slot, it waits in "defs"."""
        node = copy.deepcopy(_NEW[kind]) | {"editor": {"position": position}}
        if slot and slot[-1] != "ref":
            self._fill(slot, node)
        else:
            name = self._define(node, slot or self._home)
            if slot:
                self._put(slot, name)

    def connect(self, slot: Path, target: Path) -> None:
        if target == slot:
            return
        name = self._id_of(target)
        if self._is_reference(slot):
            self._put(slot, name)
        else:
            self._fill(slot, {"ref": name})

    def disconnect(self, slot: Path) -> None:
        if self._is_reference(slot):
            self._put(slot[:-1], None)
        else:
            self._fill(slot, None)

    def delete(self, paths: list[Path]) -> None:
        """What was inside them is kept."""
        wires = [
            user
            for path in paths
            for user, is_shared in self._users_of(path)
            if "ref" in user.source and not is_shared
        ]
        for path in paths:
            self._spelt_out(path)["x-deleted"] = True
        doomed = [node for node in self._all_nodes() if _is_deleted(node.source)]
        inside = {
            tuple(path_of(inner.place)): inner.source
            for node in doomed
            if node.kind != "ref"
            for inner in node.contents()
            if not _is_deleted(inner.source)
        }
        for wire in wires:
            del wire.source["ref"]
            wire.source |= {"type": "termination"} if wire.id else {"x-deleted": True}
        for place, source in inside.items():
            self._keep(source, list(place))
        _prune(self.document)

    def move(self, positions: list[list[Any]]) -> None:
        """Each is a path and a position. With no position, a node goes back to being placed by itself."""
        for path, position in positions:
            if position:
                node = self._spelt_out(path)
                node["editor"] = _object(node.get("editor")) | {"position": position}
            elif "position" in _object(_object(node := self._at(path)).get("editor")):
                del node["editor"]["position"]
                if not node["editor"]:
                    del node["editor"]

    def add_port(self, path: Path, kind: str, name: str) -> None:
        """`kind` is "branch", "transition", a direction, or "replacement" for the node or cel `name`."""
        node = self._spelt_out(path)
        if kind == "branch":
            node["nodes"].append(None)
        elif kind in DIRECTIONS:
            node["directions"].setdefault(kind, None)
        elif kind == "transition":
            node["transitions"] = [*(node.get("transitions") or ()), {"anim": None}]
        else:
            node["with"] = _object(node.get("with"))
            node["with"].setdefault(name, None)

    def remove_port(self, path: Path, slot: Path) -> None:
        ends = [(each.source, each.target) for each in self._node(path).transitions]
        self._fill(slot, None)
        inner = slot[len(path) :] if not isinstance(self._at(path), list) else ["nodes", slot[-1]]
        node = self._spelt_out(path)
        del node[inner[0]][inner[1]]
        if inner[0] == "nodes" and len(ends) == len(node.get("transitions") or ()) > 0:
            gone, transitions = inner[1], node["transitions"]
            node["transitions"] = [t for t, both in zip(transitions, ends, strict=True) if gone not in both]
            for transition, both in zip(transitions, ends, strict=True):
                if gone in both:
                    self._keep(transition.get("anim") or transition.get("cels"), [*path, "anim"])
                for end in ("from", "to"):
                    if isinstance(transition.get(end), int | float) and transition[end] > gone:
                        transition[end] -= 1

    def set(self, path: Path, part: Path, key: str, value: Any) -> None:
        """Sets or, for None, clears a field of a node, or of the cel, frame or transition at `part` in it.

        Wherever the file gives a branch by name, it follows a change of that name.
        """
        labels = {str(node.place): node.labels() for node in self._all_nodes()}
        if key == "id" and not part:
            self._rename(path, value)
        elif part[:1] == ["events"]:
            self._set_event(path, part[1], value)
        elif key in ("tag", "cels"):
            self._set_cels(path, key, value)
        else:
            self._set_field(path, part, key, value or None if key in ("fps", "duration") else value)
        for edited in parse(self.document)[0]:
            renames = {
                (node.driver, as_typed(old)): new
                for node in walk(edited)
                for old, new in zip(labels.get(str(node.place), ()), node.labels(), strict=False)
                if new and old != new
            }
            for place, driver in edited.names_used:
                if new := renames.get((driver, as_typed(self._at(path_of(place))))):
                    self._put(path_of(place), new)

    def _set_field(self, path: Path, part: Path, key: str, value: Any) -> None:
        if key in ("from", "to") and value is not None and not (switch := self._node(path)).directions:
            value = branch_names(switch).index(value)
        node = self._spelt_out(path)
        if part and not isinstance(node[part[0]][part[1]], dict):
            node[part[0]][part[1]] = {"cel": node[part[0]][part[1]]}
        holder = node[part[0]][part[1]] if part else node
        if key in ("driver", "mode"):
            _set_driver(node, key, value)
            if key == "mode" and value != "auto" and "play" in node:
                del node["play"]  # The driver now picks the cel.
        elif value is None and key != "cel":
            holder.pop(key, None)
        else:
            holder[key] = value

    def _set_event(self, path: Path, frame: int, drivers: dict[str, Any] | None) -> None:
        assert self._atlas
        anim, node = self._node(path), self._spelt_out(path)
        replaced = {event.place.key for event in events_by_frame(anim, self._atlas)[frame][1]}
        events = [
            event for index, event in enumerate(node.pop("events", None) or ()) if index not in replaced
        ]
        if drivers:
            events.append(self._event(anim.tag or "", frame, drivers))
        node |= {"events": events} if events else {}

    def _event(self, tag: str, frame: int, drivers: dict[str, Any]) -> dict[str, Any]:
        assert self._atlas
        mark = self._atlas.checksum(
            self._atlas.animations[spelt_as_in(self._atlas.animations, tag)].frames[frame]
        )
        return {"frame": frame, "drivers": drivers} | ({"drawing": mark} if mark else {})

    def _set_cels(self, path: Path, key: str, value: Any) -> None:
        """An anim has a tag or a list of cels. Its events go over from the one to the other."""
        anim, node = self._node(path), self._spelt_out(path)
        if key == "tag" and value:
            entries = [each for each in node.pop("cels", None) or () if _object(each).get("drivers")]
            node["tag"] = value
            names = self._atlas.names_in(value) if self._atlas and value in self._atlas.animations else []
            events = [
                self._event(value, names.index(e["cel"]), e["drivers"])
                for e in entries
                if e.get("cel") in names
            ]
            node |= {"events": events} if events else {}
            return
        if anim.tag:
            frames = events_by_frame(anim, self._atlas) if self._atlas else []
            written = [
                {k: v for e in events for k, v in node["events"][e.place.key]["drivers"].items()}
                for _, events in frames
            ]
            node["cels"] = [
                {"cel": cel, "drivers": w} if w else cel for (cel, _), w in zip(frames, written, strict=True)
            ]
            node.setdefault("name", anim.label())
            if anim.mode == "auto":
                node.setdefault("play", "loop")
            del node["tag"]
            node.pop("events", None)
        if key == "cels":
            node["cels"] = _relisted(node["cels"], value or [])

    def _node(self, path: Path) -> Node:
        return next(node for node in Outline(self.document, self._name).nodes if path_of(node.place) == path)

    def _rename(self, path: Path, new: str | None) -> None:
        if isinstance(_object(node := self._at(path)).get("name"), str) and node["name"].strip():
            self._set_field(path, [], "name", new)
            return
        nodes = self._all_nodes()
        old = next((node.id for node in nodes if path_of(node.place) == path), None)
        if new == old:
            return
        if new and any(node.id == new for node in nodes):
            raise MotionMatchError(f'Another node is called "{new}". Choose another name.')
        users = self._users_of(path)
        if any(is_shared for _, is_shared in users):
            raise MotionMatchError(
                f'Another graph has its own "{old}", which a shared node finds by that name. '
                "Rename them all in the file."
            )
        sources = [user.source for user, _ in users]
        if not new and (_is_definition(path) or any("ref" in source for source in sources)):
            raise MotionMatchError(f'"{old}" is found by its name, so it needs one.')
        node = self._spelt_out(path)
        if not new:
            node.pop("id", None)
            return
        if "id" in node or not _is_definition(path):
            node["id"] = new
        if _is_definition(path):
            _rename_key(self._at(path[:-1]), str(path[-1]), new)
        for source in sources:
            if source.get("ref") == old:
                source["ref"] = new
            _rename_key(_object(source.get("with")), str(old), new)

    def _graphs(self) -> list[list[Any]]:
        """The nodes of each. Those that the file's graphs share are in all of them."""
        return [list(walk(graph)) for graph in parse(self.document)[0]]

    def _all_nodes(self) -> list[Any]:
        return [node for nodes in self._graphs() for node in nodes]

    def _users_of(self, path: Path) -> list[tuple[Any, bool]]:
        """The refs and swaps that name this node, and whether each means another node in another graph."""
        graphs = self._graphs()
        names = [next((node.id for node in nodes if path_of(node.place) == path), None) for nodes in graphs]
        name = next(filter(None, names), None)
        ours: dict[str, Any] = {}
        theirs: dict[str, Any] = {}
        for nodes, own_name in zip(graphs, names, strict=True) if name else ():
            users = (node for node in nodes if name in (_object(node.source).get("ref"), *node.swaps))
            (ours if own_name else theirs).update({str(node.place): node for node in users})
        return [(node, place in theirs) for place, node in ours.items()]

    def _at(self, path: Path) -> Any:
        value: Any = self.document
        for step in path:
            value = value.get(step) if isinstance(value, dict) else value[step]
        return value

    def _put(self, path: Path, value: Any) -> None:
        self._at(path[:-1])[path[-1]] = value

    def _is_reference(self, slot: Path) -> bool:
        return slot[-1] == "ref" and slot[-2:-1] != ["with"]

    def _spelt_out(self, path: Path) -> dict[str, Any]:
        """The node as an object. A transition's own list of cels becomes an anim."""
        node = _in_full(self._at(path), path)
        if _is_a_list_of_cels(path) and path[-1] == "cels":
            _rename_key(self._at(path[:-1]), "cels", "anim")
            path = [*path[:-1], "anim"]
        self._put(path, node)
        return node

    def _fill(self, slot: Path, node: Any) -> None:
        old = self._at(slot)
        if _is_a_list_of_cels(slot) and slot[-1] == "cels":
            _rename_key(self._at(slot[:-1]), "cels", "anim")
            slot = [*slot[:-1], "anim"]
        self._put(slot, node)
        self._keep(old, slot)

    def _keep(self, node: Any, was_at: Path) -> None:
        is_a_wire = "ref" in _object(node) and node.keys() <= {"ref", "type"}
        if node is not None and not is_a_wire and not _is_deleted(node):
            self._define(_in_full(node, was_at) if isinstance(node, list) else node, was_at)

    def _define(self, node: Any, near: Path) -> str:
        """What all of a file's graphs shared stays shared."""
        name = _object(node).get("id") or self._fresh_name(node)
        holder = self._at(self._home if near[:1] == ["graphs"] else [])
        holder["defs"] = _object(holder.get("defs")) | {name: node}
        return str(name)

    def _id_of(self, path: Path) -> str:
        if _is_definition(path):
            return str(path[-1])
        node = self._spelt_out(path)
        node["id"] = node.get("id") or self._fresh_name(node)
        return str(node["id"])

    def _fresh_name(self, node: Any) -> str:
        """It is no cel's name either, since a swap would take the one for the other."""
        nodes = self._all_nodes()
        taken = {each.id for each in nodes} | {name for each in nodes for name in each.names()}
        if tag := _object(node).get("tag"):
            if tag not in taken:
                return str(tag)
            node.setdefault("name", tag)  # An id would otherwise become its branch's name.
        stem = next((kind for key, kind in _KINDS.items() if key in _in_full(node, [])), "node")
        return next(name for number in range(1, len(taken) + 2) if (name := f"{stem}_{number}") not in taken)


_KINDS = {
    "nodes": "switch",
    "cels": "anim",
    "cel": "cel",
    "node": "swap",
    "tag": "anim",
    "directions": "direction",
}


def _object(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _is_definition(path: Path) -> bool:
    return len(path) in (2, 4) and path[-2] == "defs"


def _is_a_list_of_cels(path: Path) -> bool:
    """Whether a list in this place holds cels, not nodes."""
    return path[-3:-2] == ["transitions"] or path[-1:] == ["anim"]


def _is_deleted(node: Any) -> bool:
    return isinstance(node, dict) and "x-deleted" in node


def _in_full(node: Any, path: Path) -> dict[str, Any]:
    if isinstance(node, list):
        return {"cels": node} if _is_a_list_of_cels(path) else {"nodes": node}
    return node if isinstance(node, dict) else {"type": "termination"} if node is None else {"cel": node}


def _relisted(cels: list[Any], names: list[str]) -> list[Any]:
    """The first showing of a name keeps what was said of its first, the second of its second, and so on.

    A new name that stands where one has gone keeps what was said of that.
    """
    before = [str(cel.get("cel") if isinstance(cel, dict) else cel) for cel in cels]
    unused: dict[str, list[int]] = {}
    for index, name in enumerate(before):
        unused.setdefault(name, []).append(index)
    sources = [unused[name].pop(0) if unused.get(name) else None for name in names]
    for _, start, end, new_start, new_end in difflib.SequenceMatcher(
        None, before, names, False
    ).get_opcodes():
        gone = [index for index in range(start, end) if index in unused[before[index]]]
        new = [index for index in range(new_start, new_end) if sources[index] is None]
        for index, source in zip(new, gone, strict=False):
            sources[index] = source
    kept = (None if source is None else cels[source] for source in sources)
    return [
        cel | {"cel": name} if isinstance(cel, dict) else name for cel, name in zip(kept, names, strict=True)
    ]


def _rename_key(mapping: dict[str, Any], old: str, new: str) -> None:
    items = [(new if key == old else key, value) for key, value in mapping.items()]
    mapping.clear()
    mapping.update(items)


def _prune(value: Any, is_defs: bool = False) -> None:
    for key in list(value) if isinstance(value, dict) else range(len(value)):
        if _is_deleted(value[key]) and is_defs:
            del value[key]
        elif _is_deleted(value[key]):
            value[key] = None
        elif isinstance(value[key], dict | list):
            _prune(value[key], key == "defs")


def _set_driver(node: dict[str, Any], key: str, value: Any) -> None:
    """The name and the flags stay wherever the file has them."""
    driver = node.get("driver")
    holder, name = (driver, "name") if isinstance(driver, dict) else (node, "driver")
    if key == "mode":
        for flag in ("percentage", "auto"):
            node.pop(flag, None)
            holder.pop(flag, None)
        if value in ("percentage", "auto"):
            holder[value] = True
    elif value is None:
        holder.pop(name, None)
    else:
        holder[name] = value
