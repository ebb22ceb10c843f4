"""The core's own tests, again under sanitizers. The search's kernels have theirs in tests/core_c."""

import subprocess

import pytest

from tests.hardening import sanitized

RUNTIME, CELS = "tests/pycore/runtime", "tests/pycore/cels"
PLAYING = [
    *(f"{RUNTIME}/test_{name}.py" for name in ("character", "actions", "crowd", "posing")),
    f"{CELS}/test_resolving.py",
]


@pytest.fixture
def run(program):
    def run(sanitizer, *arguments):
        program("gcc")
        command = sanitized.command(sanitizer, *arguments)
        return subprocess.run(command, cwd=sanitized.ROOT, capture_output=True, text=True, timeout=900)

    return run


def passes(done):
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-6000:]
    return done.stdout


def test_characters_actions_crowds_and_cels_keep_within_bounds(run):
    assert " passed" in passes(run("address", "pytest", "-qx", *PLAYING))


def test_damaged_files_that_a_game_loads_keep_within_bounds(run):
    targets = ["database", "state", "recording", "graph"]
    assert passes(run("address", "tests.hardening.fuzz", "--cases", 200, *targets)).count(" 0 faults") == 4


def test_the_threads_of_a_crowd_do_not_race(run):
    assert " passed" in passes(run("thread", "pytest", "-qx", f"{RUNTIME}/test_crowd.py", "-k", "threads"))


@pytest.mark.parametrize(
    ("sanitizer", "report"), [("address", "heap-buffer-overflow"), ("thread", "data race")]
)
def test_a_planted_fault_is_seen(run, sanitizer, report):
    done = run(sanitizer, "tests.hardening.planted_faults", sanitizer)
    assert done.returncode and report in done.stderr
