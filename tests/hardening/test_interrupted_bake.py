"""A bake that is stopped while it writes. The kernel stops it, at a chosen size of file."""

import os
import subprocess
import sys

import pytest

import motion_match as mm
from tests import mannequin
from tests.hardening.sanitized import ROOT

# Past the size, a write fails as on a full disk; or, with the signal's default action, the process is killed.
BAKE = """
import resource, signal, sys
from motion_match.cli.main import main
signal.signal(signal.SIGXFSZ, signal.{action})
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (8192, 8192))
main()
"""


@pytest.fixture
def old(tmp_path):
    mm.bake([mannequin.glb("Walk", with_mesh=False)]).save(tmp_path / "game/hero.mmdb")
    return tmp_path / "game/hero.mmdb"


def bake_over(old, action):
    before, source = old.read_bytes(), mannequin.glb("Idle", "Walk", with_mesh=False)
    command = [sys.executable, "-B", "-c", BAKE.format(action=action), "bake", source, "-o", old]
    environment = os.environ | {"MOTION_MATCH_CACHE": str(old.parents[1] / "cache")}
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True, timeout=300)
    assert old.read_bytes() == before
    return done


def test_a_bake_that_runs_out_of_room_says_so_and_leaves_only_the_old_file(old):
    done = bake_over(old, "SIG_IGN")
    assert done.returncode == 1 and "free space" in " ".join(done.stderr.split())
    assert "Traceback" not in done.stderr and list(old.parent.iterdir()) == [old]


def test_a_bake_that_is_killed_leaves_the_old_file_and_a_later_one_clears_up(old):
    assert bake_over(old, "SIG_DFL").returncode < 0
    (draft,) = old.parent.glob(".*/*")
    assert draft.stat().st_size == 8192
    mm.load(old).save(old)
    assert draft.exists(), "another bake might still be writing it"
    for path in draft, draft.parent:
        os.utime(path, (0, 0))
    mm.load(old).save(old)
    assert list(old.parent.iterdir()) == [old]
