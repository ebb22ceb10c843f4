"""Lets `load()` open a new kind of file."""

from typing import Any, ClassVar

from addons.motion_match.bridge.classes import FileAccess, Resource, ResourceFormatLoader
from addons.motion_match.bridge.engine import report
from addons.motion_match.bridge.members import virtual
from addons.motion_match.bridge.values import StringName
from motion_match.base.errors import MotionMatchError
from motion_match.base.files import check_size
from motion_match.base.json_reading import SIZE_LIMIT

_ERR_FILE_CORRUPT = 16


def read_file(path: str, limit: int = SIZE_LIMIT) -> bytes:
    """A file of the project, on disk or packed in an export.

    One past `limit` is refused before it is read.
    """
    if not FileAccess.file_exists(path):
        raise MotionMatchError(f"{path}: no such file. Check the path.")
    if file := FileAccess.open(path, FileAccess.READ):
        check_size(path, file.get_length(), limit)
    return bytes(FileAccess.get_file_as_bytes(path))


class FileLoader(ResourceFormatLoader):
    """Subclass and expose this, and the loader is added when Godot starts. It may run on any thread."""

    suffix: ClassVar[str | tuple[str, ...]]
    resource: ClassVar[type[Resource]]

    def _read(self, path: str) -> Resource:
        """The resource in a file. If this raises, the load fails, and so does a scene that needs it."""
        raise NotImplementedError

    def _is_ours(self, path: str) -> bool:
        """A file that some plugin imports is left to it."""
        return path.lower().endswith(self.suffix) and not FileAccess.file_exists(path + ".import")

    @virtual
    def _get_recognized_extensions(self) -> list[str]:
        suffixes = [self.suffix] if isinstance(self.suffix, str) else self.suffix
        return [suffix.rpartition(".")[2] for suffix in suffixes]

    @virtual
    def _recognize_path(self, path: str, wanted: StringName) -> bool:
        return self._is_ours(path) and (not wanted or self._handles_type(wanted))

    @virtual
    def _handles_type(self, wanted: StringName) -> bool:
        return wanted in (self.resource.__name__, "Resource")

    @virtual
    def _get_resource_type(self, path: str) -> str:
        return self.resource.__name__ if self._is_ours(path) else ""

    @virtual
    def _load(self, path: str, original_path: str, use_sub_threads: bool, cache_mode: int) -> Any:
        try:
            return self._read(path)
        except Exception as error:
            report(error)
            return _ERR_FILE_CORRUPT
