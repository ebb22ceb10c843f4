"""Tells the editor what a running game's nodes decide, and hears from it when the art has changed."""

import contextlib
from collections.abc import Iterator
from typing import Any

from addons.motion_match.bridge.classes import EngineDebugger, ResourceLoader
from addons.motion_match.nodes.cels.resource import CelGraphResource

_PREFIX = "motion_match_cels"
_MOST_NODES = 64


@contextlib.contextmanager
def listening(_ticker: object) -> Iterator[None]:
    if attached := EngineDebugger.is_active():
        EngineDebugger.register_message_capture(_PREFIX, _answer)
        EngineDebugger.send_message(f"{_PREFIX}:listening", [])
    yield
    if attached:
        EngineDebugger.unregister_message_capture(_PREFIX)


def _answer(message: str, question: list[str]) -> bool:
    resource, answer = ResourceLoader.get_cached_ref(question[0]), dict[str, Any]()
    if message == "reload_art":
        if isinstance(resource, CelGraphResource):
            resource.reload_art()
        return True
    _, name, wanted = question
    users = resource._users if isinstance(resource, CelGraphResource) else ()
    playing = [n for n in users if n and n._shared and (n._shared.graph.name or "") == name]
    playing = sorted(playing, key=lambda node: node._instance_id % (1 << 24))[:_MOST_NODES]
    if nodes := {str(node.get_path()): node for node in playing if node.is_inside_tree()}:
        node = nodes.get(wanted) or next(iter(nodes.values()))
        answer = {"nodes": list(nodes), "trace": node.get_trace(), "drivers": node.get_drivers()}
        answer |= {"cel": node.get_cel(), "flip": node.is_flipped()}
        answer["branches"] = {driver: node.get_branch(driver) for driver in answer["drivers"]}
    EngineDebugger.send_message(f"{_PREFIX}:trace", [answer])
    return True
