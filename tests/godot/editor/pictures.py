"""`python -m tests.godot.editor.pictures` takes the manual's screenshots of the editor again."""

import os
import shutil
import tempfile
from pathlib import Path

from PIL import Image

from motion_match.godot import find_godot
from tests import mannequin, walker
from tests.godot.editor.driving import SETTINGS, drive
from tests.godot.editor.test_debugger_tab import GAME, SCENE
from tests.godot.harness import Project, demo_input
from tests.manual.pages import ROOT

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["MOTION_MATCH_SHOTS"] = shots = f"{scratch}/shots"
        project = Project(find_godot(), Path(scratch, "project"), SETTINGS + demo_input())
        project.copy(mannequin.glb(*mannequin.BASIC, "Jump", "Attack1", "Wave", in_place=True), "hero.glb")
        for name in ("platformer", "touch"):
            shutil.copytree(ROOT / "demo_project" / name, project.folder / name)
        walker.database(*walker.gaits()).save(project.folder / "hero.mmdb")
        project.write("game.gd", GAME)
        project.write("game.tscn", SCENE.lstrip("\n"))
        drive(project, "for_the_manual.gd", "debugger_tab.gd")
        for shot in Path(shots).glob("*.png"):
            Image.open(shot).save(ROOT / f"docs/pictures/{shot.stem}.webp", quality=75)
