"""A `.cels.json` file as a resource."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from addons.motion_match.bridge import (
    FileLoader,
    Object,
    Resource,
    Usage,
    export,
    exposed,
    push_error,
    read_file,
    virtual,
)
from addons.motion_match.nodes.cels.project_files import TEXTURE_SUFFIXES, ProjectFiles
from addons.motion_match.nodes.cels.shared import Recent, SharedGraph
from motion_match.base.errors import MotionMatchError, suggestion
from motion_match.base.json_reading import parse_json
from motion_match.base.names import spelt_as_in
from motion_match.base.text import decode_text
from motion_match.cels.atlases import beside, open_reference, owned
from motion_match.cels.graph import checked_definitions
from motion_match.cels.model import AtlasReference, Definition
from motion_match.cels.parse import DEPTH_LIMIT, parse


@exposed
class CelGraphResource(Resource):
    """One or more cel graphs. A faulty file still loads, and says why, so that scenes that use it open."""

    source_path = export(str, "res://", usage=Usage.STORAGE)
    """Where the text is from: errors name it, and an atlas is looked for beside it."""
    text = export(str, usage=Usage.STORAGE)
    """The JSON. Nodes that use this resource start again when it is set."""

    def __init__(self) -> None:
        self._document: Any = None
        self._graphs: dict[str, Definition] = {}
        self._following: set[str] = set()  # The graphs that follow tags.
        self._shared = Recent()
        self._error = "This CelGraphResource is empty. Load a .cels.json file, or set its text."
        self._users: set[Object] = set()

    def get_graph_names(self) -> list[str]:
        """The names of the graphs in the file. It is empty if there is just one, with no name."""
        return [name for name in self._graphs if name]

    def get_problem(self) -> str:
        """Why the graph cannot be used, or "" if it can."""
        return self._error

    def reload_art(self) -> None:
        """Reads the art again. Nodes that use this resource go on from where they are."""
        self._share_afresh(resume=True)

    @property
    def _origin(self) -> str:
        return "cel graph" if self.source_path == "res://" else self.source_path

    @text.changed
    def _read(self) -> None:
        if not self.text:
            return
        try:
            self._document = parse_json(self.text, self._origin, depth_limit=DEPTH_LIMIT)
            self._graphs = {
                each.name or "": each for each in checked_definitions(self._document, self._origin)
            }
            self._error = ""
        except MotionMatchError as error:
            self._graphs, self._error = {}, str(error)
            push_error(self._error)
        self._following = {name for name, each in self._graphs.items() if any(n.tag for n in each.nodes())}
        self._share_afresh(resume=False)
        self.emit_changed()

    def _share_afresh(self, resume: bool) -> None:
        self._shared = Recent()
        for user in list(self._users):
            if user:
                user._bind_graph(resume)

    def _pick(self, name: str, art: Object | None, frames: Callable[[], Object | None]) -> SharedGraph:
        """The first graph, unless one is named. Its tags are those of `art`, or its atlas, or `frames`."""
        if self._error:
            raise MotionMatchError(self._error)
        name = spelt_as_in(self._graphs, name) or next(iter(self._graphs))
        if name not in self._graphs:
            hint = suggestion(name, self.get_graph_names())
            raise MotionMatchError(f'{self.source_path}: graph_name: there is no graph "{name}". {hint}')
        follows, definition = name in self._following, self._graphs[name]
        art = (art or (None if definition.atlas else frames())) if follows else None

        def share() -> SharedGraph:
            """Following tags changes a definition, so each art has its own."""
            own = parse(self._document)[0][list(self._graphs).index(name)] if follows else definition
            return SharedGraph(own, self.source_path, self._origin, art)

        return self._shared.get((name, art), share)


@exposed
class CelGraphLoader(FileLoader):
    internal = True
    suffix = ".cels.json"
    resource = CelGraphResource

    def _read(self, path: str) -> CelGraphResource:
        resource = CelGraphResource()
        resource.source_path = path
        try:
            resource.text = decode_text(read_file(path)) or "\n"
        except MotionMatchError as error:
            resource._error = str(error)
            push_error(resource._error)
        return resource

    @virtual
    def _get_dependencies(self, path: str, add_types: bool) -> list[str]:
        """The atlas and its images, so that an export of chosen scenes takes them along.

        An export packs whatever is listed, so only what proves to be the project's art is.
        """
        found: set[str] = set()
        with suppress(MotionMatchError):
            definitions, _ = parse(parse_json(decode_text(read_file(path)), path, depth_limit=DEPTH_LIMIT))
            for reference in {definition.atlas for definition in definitions if definition.atlas}:
                found |= _files_of(path, reference)
        return sorted(each for each in found if each.startswith(("res://", "uid://")))


def _files_of(graph: str, reference: AtlasReference) -> set[str]:
    """Art that is missing is listed too, so that the editor says so."""
    files = ProjectFiles()
    path = owned(files, graph, beside(graph, reference.path))
    if reference.grid:
        return {path} if path.lower().endswith(TEXTURE_SUFFIXES) else set()
    if not (files.is_file(path) or files.is_folder(path)):
        return {path}
    atlas = open_reference(files, graph, reference)
    images = {sprite.image for sprite in atlas.frames if not sprite.paint}
    return {each for each in atlas.files if each not in images or each.lower().endswith(TEXTURE_SUFFIXES)}
