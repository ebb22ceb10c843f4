"""The web's game, with a template that has threads. The first run builds that, which takes about 25
minutes."""

import os
import subprocess
import sys


def test_the_game_plays_with_threads(pytestconfig):
    root = pytestconfig.rootpath
    subprocess.run([sys.executable, "tools/dev.py", "web"], cwd=root, check=True)
    plain = {name: value for name, value in os.environ.items() if name != "SCONSFLAGS"}
    built = subprocess.run(
        [root / "tools/godot-for", "web-threads"], env=plain, stdout=subprocess.PIPE, text=True
    )
    assert built.returncode == 0
    template = {"GODOT_WEB_THREADS_TEMPLATE": built.stdout.strip(), "MOTION_MATCH_TEST_STRICT": "1"}
    command = [sys.executable, "-m", "pytest", "tests/web/test_game.py", "-k", "not nothreads"]
    assert subprocess.run(command, cwd=root, env=os.environ | template).returncode == 0
