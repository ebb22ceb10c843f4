import os
import subprocess
import sys

from tests.hardening import allocations
from tests.hardening.sanitized import ROOT

SCRIPT = """
import os, sys
import numpy as np
import motion_match as mm
from tests.pycore.cels.test_bad_input import WALK
from tests.pycore.runtime.fighter import DB

hero, crowd, cels = mm.Character(DB), mm.Crowd(DB, 200, threads=2), mm.CelGraph(WALK).create_batch(50)
hero.on_event(lambda event: None)
recorder = mm.Recorder(hero, 1)

def play():
    for frame in range(240):
        stick = 0, 0, frame // 40 % 3 * 1.5
        hero.update(1 / 60, stick)
        crowd.update(1 / 60, np.tile(stick, (200, 1)))
        cels.tick(1 / 60)
        if frame % 30 == 0:
            hero.play_action(DB.actions[frame // 30 % len(DB.actions)])
        assert hero.pose

play()
os.environ["WATCH_ALLOCATIONS"] = "1"
print("@phase frames", file=sys.stderr, flush=True)
play()
print("@phase set-up", file=sys.stderr, flush=True)
mm.Crowd(DB, 2, threads=2)
"""


def test_the_core_allocates_when_it_is_set_up_and_never_in_a_frame(program, tmp_path):
    environment = os.environ | {"LD_PRELOAD": str(allocations.build(program("gcc"), tmp_path))}
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT], cwd=ROOT, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    found = allocations.by_phase(done.stderr)
    assert found["set-up"] and not found["frames"]
