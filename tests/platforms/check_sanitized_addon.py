"""The tests of the nodes and the bridge, in a Godot whose add-on has AddressSanitizer and UBSan."""

import subprocess
import sys

from tests.hardening.sanitized import ROOT

NODES = ["character", "cels", "test_bridge.py", "soak/test_soak.py"]


def run(*arguments):
    command = [sys.executable, "-m", "tests.hardening.sanitized_godot", *arguments]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


def test_the_nodes_keep_within_bounds(godot):
    done = run("pytest", "-qx", *(f"tests/godot/{name}" for name in NODES))
    assert done.returncode == 0, done.stdout[-8000:]


def test_a_planted_fault_is_seen(godot):
    done = run("tests.hardening.planted_godot_fault")
    assert done.returncode and "heap-buffer-overflow" in done.stderr
