"""Exports the demo for the web, and serves it to this machine."""

import contextlib
import shutil
import tempfile
from collections.abc import Callable
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from motion_match.base.errors import MotionMatchError
from motion_match.cli.demo_guests import FOLDER as GUESTS
from motion_match.cli.demo_project import export_release
from motion_match.godot.shipping.trees import read_tree, write_folder
from motion_match.godot.shipping.web import assembling, runtime


def export(
    godot: Path, project: Path, template: Path | None, folder: Path, tell: Callable[[str], object]
) -> None:
    """Replaces `folder`. It exports a copy, so that the project's own presets stay as they are."""
    try:
        runtime.find_runtime(project)
    except MotionMatchError:
        assembling.assemble(tell)
    tell(f"Exporting to {folder}")
    with tempfile.TemporaryDirectory(prefix="motion-match-") as scratch:
        copy, game = shutil.copytree(project, Path(scratch, "project")), Path(scratch, "game")
        (copy / "characters" / GUESTS / ".gdignore").unlink(missing_ok=True)
        options = {"variant/extensions_support": True, "variant/thread_support": False}
        game.mkdir()
        try:
            export_release(godot, copy, "Web", template, options, game / "index.html")
        except MotionMatchError as error:
            if template or "export template" not in str(error):
                raise
            raise MotionMatchError(
                f"{godot}: it has no export templates for the web. Install them with Editor > Manage Export "
                "Templates, or name one that has extension support and no threads with --template."
            ) from None
        write_folder(read_tree(game), folder)


class _Handler(SimpleHTTPRequestHandler):
    extensions_map = {".wasm": "application/wasm", ".js": "text/javascript"}  # noqa: RUF012

    def handle(self) -> None:
        with contextlib.suppress(ConnectionError):  # The page was closed while it loaded.
            super().handle()

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-store")
        # A game with threads needs these two.
        self.send_header("Cross-Origin-Opener-Policy", "same-origin")
        self.send_header("Cross-Origin-Embedder-Policy", "require-corp")
        super().end_headers()

    def log_message(self, *_: object, **__: object) -> None:
        pass


def server(folder: Path, port: int) -> ThreadingHTTPServer:
    """On the loopback interface. Port 0 takes any that is free."""
    try:
        return ThreadingHTTPServer(("127.0.0.1", port), partial(_Handler, directory=str(folder)))
    except OSError as error:
        raise MotionMatchError(f"--port: cannot serve on {port}: {error.strerror}. Name another.") from None
