import pytest

from motion_match import MotionMatchError
from motion_match.cli.demo_project import run_headless


def test_a_script_error_ends_a_headless_run_that_would_go_on_for_ever(project):
    project.write(
        "broken.gd", "extends SceneTree\n\nfunc _initialize():\n\tvar none\n\tnone.call()\n\tquit()\n"
    )
    with pytest.raises(MotionMatchError, match=r"(?s)Godot reported:\n  SCRIPT ERROR.*broken\.gd:5"):
        run_headless(project.godot, project.folder, "-s", "broken.gd")
