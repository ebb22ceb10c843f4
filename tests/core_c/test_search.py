"""Builds search_test.c for this processor, under sanitizers, and for Arm, under an emulator."""

import subprocess
from pathlib import Path

import pytest

from motion_match._native.search import available_kernels

CORE = Path(__file__).parents[2] / "core_c"
SOURCES = [Path(__file__).with_name("search_test.c"), *CORE.glob("src/search/*.c")]
FLAGS = ["-std=c11", "-ffp-contract=off", "-Wall", "-Wextra", "-Wshadow", "-Werror", f"-I{CORE / 'include'}"]
ROUNDS = "50"


def build_and_run(folder, compiler, flags, emulator=()):
    program = folder / "search_test"
    subprocess.run([compiler, *FLAGS, *flags, *SOURCES, "-lm", "-o", program], check=True)
    result = subprocess.run([*emulator, program, ROUNDS], capture_output=True, text=True, timeout=600)
    assert result.returncode == 0, result.stdout + result.stderr
    kernels, bytes_hash = result.stdout.splitlines()
    return kernels.split(), bytes_hash


@pytest.fixture(scope="module")
def sanitized(program, tmp_path_factory):
    flags = ["-Og", "-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"]
    return build_and_run(tmp_path_factory.mktemp("native"), program("gcc"), flags)


def test_every_kernel_gives_the_answer_of_a_scan_and_survives_a_damaged_order(sanitized):
    assert sanitized[0] == available_kernels()


def test_neon_gives_the_answer_of_a_scan_from_the_same_order(sanitized, program, tmp_path):
    compiler, emulator = program("aarch64-linux-gnu-gcc"), program("qemu-aarch64")
    assert build_and_run(tmp_path, compiler, ["-O2", "-static"], [emulator]) == (
        ["portable", "neon"],
        sanitized[1],
    )
