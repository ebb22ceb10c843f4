"""Exports a game with Godot's release template for Linux."""

import os
from pathlib import Path

from motion_match.base.errors import MotionMatchError
from motion_match.cli.demo_project import export_release
from motion_match.godot import find_godot
from motion_match.godot.install import install
from motion_match.godot.platforms import this_platform


def export(project: Path, *, with_addon: bool) -> Path:
    """`project` has a main.tscn. The game goes in a folder beside it."""
    godot, game = find_godot(), project.with_name(f"{project.name}-game") / "game.bin"
    template = Path(os.environ.get("GODOT_RELEASE_TEMPLATE") or godot.with_name("godot-template-release"))
    if not template.is_file():
        raise MotionMatchError(
            "needs Godot's release template for Linux. Name it with GODOT_RELEASE_TEMPLATE."
        )
    game.parent.mkdir(exist_ok=True)
    (project / "project.godot").write_text(
        'config_version=5\n[application]\nrun/main_scene="res://main.tscn"\n'
    )
    if with_addon:
        install(project)
    options = {"binary_format/architecture": this_platform().processor}
    export_release(godot, project, "Linux", template, options, game)
    return game
