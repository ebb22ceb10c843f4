"""What the cel graph editor asks of Python."""

from typing import Any

from addons.motion_match.bridge import RefCounted, exposed
from addons.motion_match.editor.cel_graphs.edits import GraphEdits
from addons.motion_match.editor.cel_graphs.outline import Outline
from addons.motion_match.nodes.cels.art import Art
from motion_match.base.errors import MotionMatchError


@exposed
class MotionMatchCelEditing(RefCounted):
    """Used by the Motion Match plugin."""

    def describe(self, document: dict[str, Any], name: str, path: str) -> dict[str, Any]:
        """The outline of one graph, and as `art` the textures that its atlas has for its cels."""
        outline = Outline(document, name)
        described = outline.describe()
        cels = {cel for box in described["boxes"] for cel in box["cels"] if cel}
        described["art"] = {}
        if outline.graph and outline.graph.atlas:
            try:
                art = Art(path, outline.graph.atlas, cels)
                described["art"] = {cel: texture for cel in cels if (texture := art.texture(cel, False))}
            except MotionMatchError as error:
                described["problems"].append(str(error))
            else:
                missing = sorted(cels - described["art"].keys())
                described["problems"] += [f'The atlas has no cel "{cel}".' for cel in missing]
        return described

    def edit(self, document: dict[str, Any], name: str, change: str, arguments: list[Any]) -> dict[str, Any]:
        """Calls a method of GraphEdits. Gives the new `document`, or a `problem`."""
        edits = GraphEdits(document, name)
        try:
            getattr(edits, change)(*arguments)
        except MotionMatchError as error:
            return {"problem": str(error)}
        return {"document": edits.document}
