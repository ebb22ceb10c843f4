"""What GDScript cannot do with files, or not as exactly."""

import shutil
from pathlib import Path

from addons.motion_match.bridge import RefCounted, exposed
from addons.motion_match.nodes.motion_database import MotionDatabase
from motion_match.base import files
from motion_match.base.errors import MotionMatchError
from motion_match.project.editor import stamps


@exposed
class MotionMatchFiles(RefCounted):
    """Used by the Motion Match plugin."""

    def stamp(self, path: str) -> str:
        return stamps.stamp(path)

    def move(self, source: str, target: str) -> str:
        """Replaces a file in one step, or moves a folder to a new place. Returns why it could not."""
        try:
            if Path(source).is_dir():
                Path(target).parent.mkdir(parents=True, exist_ok=True)
                shutil.move(source, target)
            else:
                try:
                    Path(source).replace(target)
                except OSError:  # It may be on another drive.
                    files.write_atomically(target, [Path(source).read_bytes()])
        except OSError as error:
            return f"{target}: cannot write it: {error.strerror}. Check the folder and the free space."
        except MotionMatchError as error:
            return str(error)
        return ""

    def remove_folder(self, path: str) -> None:
        shutil.rmtree(path, ignore_errors=True)

    def mark_stale(self, database: MotionDatabase, warning: str) -> None:
        """Nodes that use the database show the warning."""
        database._set_staleness(warning)
