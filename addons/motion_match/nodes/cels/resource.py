"""A `.cels.json` file as a resource."""

from contextlib import suppress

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
from addons.motion_match.nodes.cels.shared import SharedGraph
from motion_match.base.errors import MotionMatchError, suggestion
from motion_match.base.json_reading import parse_json
from motion_match.base.text import decode_text
from motion_match.cels import CelGraph
from motion_match.cels.atlases import beside, open_atlas, owned
from motion_match.cels.parse import DEPTH_LIMIT, parse


@exposed
class CelGraphResource(Resource):
    """One or more cel graphs. A faulty file still loads, and says why, so that scenes that use it open."""

    source_path = export(str, "res://", usage=Usage.STORAGE)
    """Where the text is from: errors name it, and an atlas is looked for beside it."""
    text = export(str, usage=Usage.STORAGE)
    """The JSON. Nodes that use this resource start again when it is set."""

    def __init__(self) -> None:
        self._graphs: dict[str, SharedGraph] = {}
        self._error = "This CelGraphResource is empty. Load a .cels.json file, or set its text."
        self._users: set[Object] = set()

    def get_graph_names(self) -> list[str]:
        """Empty for a file that holds one graph with no name."""
        return [name for name in self._graphs if name]

    def get_problem(self) -> str:
        """Why the text cannot be used, or nothing."""
        return self._error

    @text.changed
    def _read(self) -> None:
        if not self.text:
            return
        origin = "cel graph" if self.source_path == "res://" else self.source_path
        try:
            graphs = CelGraph._all_in(parse_json(self.text, origin, depth_limit=DEPTH_LIMIT), origin=origin)
            self._graphs = {name: SharedGraph(graph, self.source_path) for name, graph in graphs.items()}
            self._error = ""
        except MotionMatchError as error:
            self._graphs, self._error = {}, str(error)
            push_error(self._error)
        for user in list(self._users):
            if user:
                user._bind_graph()
        self.emit_changed()

    def _pick(self, name: str) -> SharedGraph:
        """The first graph, unless one is named."""
        if self._error:
            raise MotionMatchError(self._error)
        if name and name not in self._graphs:
            hint = suggestion(name, self.get_graph_names())
            raise MotionMatchError(f'{self.source_path}: graph_name: there is no graph "{name}". {hint}')
        return self._graphs[name] if name else next(iter(self._graphs.values()))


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
        files = ProjectFiles()
        with suppress(MotionMatchError):
            definitions, _ = parse(parse_json(decode_text(read_file(path)), path, depth_limit=DEPTH_LIMIT))
            for reference in filter(None, (definition.atlas for definition in definitions)):
                atlas = owned(files, path, beside(path, reference.path))
                images = {atlas}
                if reference.grid is None and (files.is_file(atlas) or files.is_folder(atlas)):
                    images = {sprite.image for sprite in open_atlas(files, atlas).frames}
                if reference.grid is None and not files.is_folder(atlas):
                    found.add(atlas)
                found.update(image for image in images if image.lower().endswith(TEXTURE_SUFFIXES))
        return sorted(each for each in found if each.startswith(("res://", "uid://")))
