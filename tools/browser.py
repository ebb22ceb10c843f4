"""Opens a web export in Chromium, for the tests and the benchmarks."""

import contextlib
import json
import os
import re
import shutil
import threading
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, ConsoleMessage, sync_playwright

from motion_match.base.errors import MotionMatchError
from motion_match.cli import demo_web

_SOFTWARE_GRAPHICS = ("--use-angle=swiftshader", "--enable-unsafe-swiftshader")
_OPENING_A_LIBRARY = "Blocking on the main thread"
"""A template with threads says this as it opens any extension, before Godot's first line."""


def find_template() -> Path:
    """A release template with extension support and no threads."""
    beside_data = Path(os.environ.get("MOTION_MATCH_TEST_DATA", "data")).resolve().parent / "web/template.zip"
    if not (template := Path(os.environ.get("GODOT_WEB_TEMPLATE") or beside_data)).is_file():
        raise MotionMatchError(
            "needs Godot's web_dlink_nothreads_release.zip. Name it with GODOT_WEB_TEMPLATE."
        )
    return template.absolute()


@contextlib.contextmanager
def chromium() -> Iterator[Browser]:
    if not (program := shutil.which("chromium")):
        raise MotionMatchError("needs `chromium` on PATH.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=_SOFTWARE_GRAPHICS)
        with contextlib.closing(browser):
            yield browser


@contextlib.contextmanager
def serving(folder: Path) -> Iterator[str]:
    """Yields the address of its index.html."""
    with demo_web.server(folder, 0) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/index.html"
        finally:
            server.shutdown()


def give_arguments(page: Path, arguments: Sequence[str]) -> None:
    """Godot's command line, which an exported page holds."""
    text = re.sub(r'"args":\[.*?\]', lambda _: f'"args":{json.dumps(arguments)}', page.read_text("utf-8"))
    page.write_text(text, "utf-8")


class Visit:
    """A tab with a cache of its own. A script reports by printing `@report [key, value]`."""

    def __init__(self, browser: Browser, **options: Any) -> None:
        self.page = browser.new_page(**options)
        self.page.set_default_timeout(300_000)
        self.log: list[str] = []
        self.errors: list[str] = []
        self.reports: dict[str, Any] = {}
        self.page.on("console", self._hear)
        self.page.on("pageerror", lambda error: self.errors.append(error.stack or error.message))
        self.page.on("crash", lambda _: self.errors.append("The tab crashed."))

    def wait_for(self, key: str, seconds: float = 300) -> Any:
        """The value of a report. The first error in the console ends the wait."""
        deadline = time.monotonic() + seconds
        while key not in self.reports and not self.errors and time.monotonic() < deadline:
            self.page.wait_for_timeout(20)
        if self.errors or key not in self.reports:
            self.page.wait_for_timeout(300)  # for the lines that say where
            raise MotionMatchError("\n".join([f"no {key}.", *self.errors[:40], "The log:", *self.log[-20:]]))
        return self.reports.pop(key)

    def _hear(self, message: ConsoleMessage) -> None:
        if message.text.startswith("@report "):
            key, value = json.loads(message.text.removeprefix("@report "))
            self.reports[key] = value
        elif self.log or not message.text.startswith(_OPENING_A_LIBRARY):
            (self.errors if message.type == "error" else self.log).append(message.text)
