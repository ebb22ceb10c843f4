"""What a web export adds to a game."""

import zlib
from pathlib import Path

from motion_match.base.errors import MotionMatchError
from motion_match.base.files import write_atomically
from motion_match.godot.c_sources import build_id
from motion_match.godot.shipping import game_code
from motion_match.godot.shipping.game import WORK_FOLDER, Report
from motion_match.godot.shipping.web import modules, runtime

_IN_PACK = "res://addons/motion_match/web_modules.bin"  # native/web/start.c reads it.
_NO_EXTENSIONS = (
    "Motion Match needs extension support. In this preset's Options, tick Variant > Extensions Support."
)


def stage(project: Path, features: set[str]) -> Report:
    """Makes what an export needs, in the project's .godot folder."""
    report = Report(errors=[] if "web_extensions" in features else [_NO_EXTENSIONS])
    try:
        _stage(
            runtime.find_runtime(project),
            "threads" if "threads" in features else "nothreads",
            project,
            report,
        )
    except (MotionMatchError, OSError) as error:
        report.errors.append(str(error))
    return report


def _stage(folder: Path, variant: str, project: Path, report: Report) -> None:
    try:
        ready = modules.Library.from_bytes((folder / runtime.MODULES).read_bytes())
    except zlib.error:
        raise MotionMatchError(f"{folder}: it is damaged. Unzip or build it again.") from None
    for text, is_fatal in game_code.absent_imports(project, ready.usable.__contains__):
        (report.errors if is_fatal else report.warnings).append(text)
    chosen = modules.chosen(ready, game_code.game_sources(project))
    pack, library = project / WORK_FOLDER / "web_modules.bin", folder / runtime.library_name(variant)
    write_atomically(pack, [modules.packed(build_id(), chosen)])
    report.packed[_IN_PACK] = pack.as_posix()
    report.libraries.append(library.as_posix())
    report.licenses = (folder / runtime.LICENSES).read_text(encoding="utf-8")
    size = library.stat().st_size + pack.stat().st_size
    report.notes.append(f"Added {size / 1e6:.1f} MB for the web, before compression, from {folder}.")
