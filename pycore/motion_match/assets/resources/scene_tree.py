"""The nodes of a scene, with those of the scenes that it inherits and holds."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from motion_match.assets import limits
from motion_match.assets.resources.values import Link, Resource, SavedNode

Opener = Callable[[Link], Resource | None]
_NONE, _IS_PATH, _PLACEHOLDER, _NUMBER, _NAME = 0x7FFFFFFF, 1 << 30, 1 << 30, (1 << 24) - 1, (1 << 18) - 1
_SCENES_DEEP = 50


@dataclass(eq=False)
class Node:
    name: str
    type: str
    properties: dict[str, Any] = field(default_factory=dict)
    parent: "Node | None" = None
    children: dict[str, "Node"] = field(default_factory=dict)
    is_instance: bool = False

    def below(self) -> Iterator["Node"]:
        """Itself and its descendants, shallowest first."""
        waiting = [self]
        for node in waiting:
            yield node
            waiting += node.children.values()

    def above(self) -> list["Node"]:
        """Itself and its ancestors, nearest first."""
        chain = [self]
        while chain[-1].parent:
            chain.append(chain[-1].parent)
        return chain

    def find(self, path: str) -> "Node | None":
        node: Node | None = self
        for name in path.split("/"):
            if node and name.startswith("%"):
                named = (each for top in node.above() for each in top.below() if each.name == name[1:])
                node = next((each for each in named if each.properties.get("unique_name_in_owner")), None)
            elif node and name not in ("", "."):
                node = node.parent if name == ".." else node.children.get(name)
        return node


class Instancer:
    def __init__(self, path: Path, opener: Opener) -> None:
        self._path, self._open, self._count = path, opener, 0

    def __call__(self, scene: Resource, depth: int = 0) -> Node:
        if depth > _SCENES_DEEP:
            raise ValueError("a scene holds or inherits itself")
        first, *others = saved_nodes(scene)
        root = self._make(first, depth)
        for saved in others:
            if not (parent := root.find(saved.parent or ".")):
                continue  # As Godot does, when what a change was made to is gone.
            if saved.type or saved.instance:
                node = parent.children[saved.name] = self._make(saved, depth)
                node.parent, node.is_instance = parent, bool(saved.instance)
            elif saved.name in parent.children:
                _change(parent.children[saved.name], saved)
        return root

    def _make(self, saved: SavedNode, depth: int) -> Node:
        self._count += 1
        limits.check(self._path, self._count, limits.NODES, "nodes")
        scene = self._open(saved.instance) if isinstance(saved.instance, Link) else saved.instance
        node = self(scene, depth + 1) if scene and scene.type == "PackedScene" else Node("", saved.type)
        node.name = saved.name
        _change(node, saved)
        return node


def saved_nodes(scene: Resource) -> list[SavedNode]:
    if "_bundled" not in scene.properties:
        return list(scene.properties["nodes"])
    bundle = scene.properties["_bundled"]
    names, values = bundle["names"], bundle["variants"]
    numbers = iter(bundle["nodes"].floats().astype(int).tolist())

    def take(count: int) -> list[int]:
        taken = [number for _, number in zip(range(count), numbers, strict=False)]
        if len(taken) < count:
            raise ValueError("its list of nodes is cut short")
        return taken

    nodes: list[SavedNode] = []
    for _ in range(bundle["node_count"]):
        parent, _, kind, name, instance, count = take(6)
        pairs = take(2 * count)
        take(*take(1))  # Its groups.
        properties = {
            names[key & _NUMBER]: values[at] for key, at in zip(pairs[::2], pairs[1::2], strict=True)
        }
        path, scene_of = None, values[bundle["base_scene"]] if "base_scene" in bundle and not nodes else None
        if parent not in (-1, _NONE):
            above = None if parent & _IS_PATH else nodes[parent]
            path = bundle["node_paths"][parent & _NUMBER] if above is None else _path_of(above)
        kind_name = "" if kind == _NONE else names[kind]
        if instance >= 0 and instance & _PLACEHOLDER:
            kind_name = "InstancePlaceholder"
        elif instance >= 0:
            scene_of = values[instance & _NUMBER]
        nodes.append(SavedNode(names[name & _NAME], path, kind_name, scene_of, properties))
    return nodes


def _path_of(node: SavedNode) -> str:
    return "." if node.parent is None else f"{node.parent}/{node.name}"


def _change(node: Node, saved: SavedNode) -> None:
    """Until 4.6, a player's libraries were one dictionary, which replaces all that it had."""
    changes = dict(saved.properties)
    if node.type in ("AnimationPlayer", "AnimationTree") and "libraries" in changes:
        node.properties = {k: v for k, v in node.properties.items() if not k.startswith("libraries/")}
        changes |= {f"libraries/{name}": library for name, library in changes.pop("libraries").items()}
    node.properties |= changes
