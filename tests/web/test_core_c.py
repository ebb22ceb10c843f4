"""The core's C tests, compiled to wasm32 and run by Node.js. They must give this machine's results."""

import subprocess
from pathlib import Path

import pytest

from motion_match.godot.shipping.web.toolchain import get_toolchain
from tests.core_c.test_search import FLAGS, ROUNDS

ROOT = Path(__file__).parents[2]
PROGRAMS = sorted(ROOT.glob("tests/core_c/*_test.c"))


@pytest.mark.parametrize("source", PROGRAMS, ids=lambda path: path.stem)
def test_it_passes_with_the_results_of_this_machine(source, runtime, program, tmp_path):
    """A program tests the core's folder of its name, if there is one. It prints a hash of its results
    last."""
    tools, part = get_toolchain(print), source.stem.removesuffix("_test")
    files = [source, *ROOT.glob(f"core_c/src/{part}/*.c")]
    for_wasm = "-O2", "-Wno-version-check", "-msimd128", "-sALLOW_MEMORY_GROWTH", "-sSTACK_SIZE=1MB"
    tools.run("emcc", *FLAGS, *for_wasm, *files, "-o", tmp_path / "test.js")
    subprocess.run([program("gcc"), *FLAGS, "-O1", *files, "-lm", "-o", tmp_path / "test"], check=True)
    in_wasm = tools.run(tools.python.with_name("node"), tmp_path / "test.js", ROUNDS).split()
    assert in_wasm[-1] == subprocess.check_output([tmp_path / "test", ROUNDS], text=True).split()[-1]
    if part == "search":
        assert in_wasm[:-1] == ["portable", "wasm"]
