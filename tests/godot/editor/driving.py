"""Runs this folder's scripts in the real editor, under Xvfb.

Set MOTION_MATCH_SHOTS to a folder, and the scripts' screenshots are left there.
"""

import os
from pathlib import Path

from motion_match.godot.project_settings import enable_plugin

HERE = Path(__file__).parent


SETTINGS = '[editor]\nrun/main_run_args="--headless --max-fps 30"\n'


def add_driver(project, *scripts):
    for script in ("runner.gd", "driver.gd", *scripts):
        project.copy(HERE / script, f"addons/driver/{script}")
    project.write("addons/driver/scripts.txt", " ".join(scripts))
    fields = "".join(f'{key}=""\n' for key in ("name", "description", "author", "version"))
    project.write("addons/driver/plugin.cfg", f'[plugin]\n{fields}script="runner.gd"\n')
    enable_plugin(project.folder, "res://addons/driver/plugin.cfg")
    if (shots := os.environ.get("MOTION_MATCH_SHOTS")) and not (project.folder / "shots").exists():
        Path(shots).mkdir(parents=True, exist_ok=True)
        Path(shots, ".gdignore").touch()
        (project.folder / "shots").symlink_to(Path(shots).resolve())


def drive(project, *scripts, **options):
    add_driver(project, *scripts)
    arguments = "--editor", "--single-window", "--disable-render-loop", "--max-fps", "40"
    run = project.launch(*arguments, display=True, timeout=600, **options)
    assert "@finished" in run.log, run.log[-4000:]
    return run
