"""What the cel graph editor asks of Python."""

from pathlib import Path
from typing import Any

from addons.motion_match.bridge import Object, RefCounted, exposed, read_file
from addons.motion_match.bridge.classes import ProjectSettings
from addons.motion_match.editor.cel_graphs import forms, moves
from addons.motion_match.editor.cel_graphs.edits import GraphEdits
from addons.motion_match.editor.cel_graphs.outline import Outline
from addons.motion_match.editor.cel_graphs.thumbnails import Thumbnails
from addons.motion_match.nodes.cels.project_files import ProjectFiles
from addons.motion_match.nodes.cels.sources import Skin, open_skin
from addons.motion_match.nodes.cels.sprites import own_frames
from motion_match.base.errors import MotionMatchError
from motion_match.cels.atlases import aseprite, aseprite_file
from motion_match.cels.drafting import draft
from motion_match.project.editor.cel_set_up import save_draft


@exposed
class MotionMatchCelEditing(RefCounted):
    """Used by the Motion Match plugin."""

    def describe(self, document: dict[str, Any], name: str, path: str, user: Object) -> dict[str, Any]:
        """The outline of one graph, and as `art` a texture for each of its cels. `user` is a node, or null.

        The calls that follow are about this graph.
        """
        self._outline = outline = Outline(document, name)
        self._art = Thumbnails(path, outline.graph.atlas if outline.graph else None, user)
        outline.follow(self._art.tags)
        described = outline.describe()
        cels = {cel for node in outline.nodes if not node.tag or self._art.tags for cel in node.names()}
        described["art"] = self._art.textures(cels)
        missing = sorted(cels - described["art"].keys()) if self._art.atlas else []
        described["problems"] += [self._art.problem, *(f'The art has no cel "{cel}".' for cel in missing)]
        return described

    def forms(self, place: str) -> list[Any]:
        """Of the node at this place in the file, and of its parts. With no place, the graph's."""
        return forms.forms(self._outline, place, has_art=self._art.atlas is not None)

    def choices(self, of_tags: bool) -> list[Any]:
        """The name and the texture of each of the art's tags, or of each of its cels."""
        return self._art.choices(of_tags)

    def edit(self, document: dict[str, Any], name: str, change: str, arguments: list[Any]) -> dict[str, Any]:
        """Calls a method of GraphEdits. Gives the new `document`, or a `problem`."""
        edits = GraphEdits(document, name, self._art.tags)
        try:
            getattr(edits, change)(*arguments)
        except MotionMatchError as error:
            return {"problem": str(error)}
        return {"document": edits.document}

    def own_art(self, node: Object) -> list[Any]:
        """The resources that a CelGraphNode and its layers have, besides the graph's atlas."""
        arts = [each.get("art") for each in (node, *node._stage.followers) if each]
        return list(filter(None, [*arts, node.get("sprite_frames"), own_frames(node._sprite())]))

    def name_for(self, graph: str, art: str) -> str:
        """What the graph at this path calls the file at that."""
        return moves.relative(graph, art)

    def after_moves(self, document: dict[str, Any], graph: str, moved: dict[str, str]) -> dict[str, Any]:
        """The document of the graph that is now at this path, with its art named where it now is."""
        return moves.after_moves(document, graph, moved, ProjectFiles())

    def draft(self, frames: Object, stem: str) -> dict[str, Any]:
        """Writes a graph for an animated sprite's own frames. Gives a job's `result` or `error`."""
        try:
            atlas = open_skin(ProjectFiles(), stem, None, Skin(frames))
            assert atlas
            drafted = draft(atlas, None, dict.fromkeys(atlas.animations))
            return {"result": save_draft(drafted, Path(ProjectSettings.globalize_path(stem)))}
        except MotionMatchError as error:
            return {"error": str(error)}

    def art_for_export(self, path: str) -> dict[str, Any]:
        """The `data` to pack for a file, or a `problem`."""
        try:
            data = read_file(path)
            if path.lower().endswith(aseprite_file.SUFFIXES):
                data = aseprite.for_export(path, data, ProjectFiles().has_hidden_layers)
        except MotionMatchError as error:
            return {"problem": str(error)}
        return {"data": data}
