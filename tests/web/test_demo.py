"""`motion-match demo --web`, played by touch in Chromium."""

import io
import re
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from tools import browser


@pytest.fixture(scope="module")
def address(godot, web_template):
    command = [sys.executable, "-um", "motion_match", "demo", "--web", "--headless", "--port=0"]
    with subprocess.Popen(
        [*command, f"--template={web_template}"], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
        finally:
            server.terminate()


def test_a_finger_walks_the_character(address, chromium, screenshots):
    visit = browser.Visit(chromium, viewport={"width": 800, "height": 450}, has_touch=True)
    screenshots.mkdir(parents=True, exist_ok=True)

    def after(frames, name):
        for _ in range(frames):
            visit.page.evaluate("new Promise(requestAnimationFrame)")
        picture = visit.page.screenshot(path=screenshots / f"demo-{name}.png")
        return np.asarray(Image.open(io.BytesIO(picture)).convert("L"), int)

    for query in ("", "?scene=lab"):
        visit.page.goto(address + query)
        visit.page.wait_for_selector("#status", state="detached")
        after(3, "opened" + query[7:])
    session = visit.page.context.new_cdp_session(visit.page)
    first, standing = after(20, "standing"), after(15, "standing")
    for kind, y in ("touchStart", 350), ("touchMove", 280):
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": 120, "y": y}]})
    walking = after(15, "walking")
    visit.page.close()
    assert visit.errors == []
    assert np.abs(walking - standing).mean() > 3 * np.abs(standing - first).mean()
