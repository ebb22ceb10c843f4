"""The core's own sine, arctangent and exponential, which make its results the same everywhere."""

import re
import subprocess
from pathlib import Path

CORE = Path(__file__).parents[2] / "core_c"


def run(folder, compiler, emulator=()):
    flags = ["-std=c11", "-O2", "-ffp-contract=off", "-static", f"-I{CORE / 'include'}"]
    program = folder / "elementary_test"
    subprocess.run(
        [compiler, *flags, Path(__file__).with_name("elementary_test.c"), "-lm", "-o", program], check=True
    )
    worst, results = subprocess.check_output([*emulator, program], text=True).split()
    return float(worst), results


def test_they_are_within_a_step_of_the_library_and_the_same_on_arm(program, tmp_path):
    worst, results = run(tmp_path, program("gcc"))
    assert worst < 1
    assert run(tmp_path, program("aarch64-linux-gnu-gcc"), [program("qemu-aarch64")])[1] == results


def test_the_core_calls_no_approximation_of_the_library():
    call = re.compile(
        r"\b(?:a?(?:sin|cos|tan)h?|atan2|sincos|exp2?|expm1|log(?:2|10|1p)?|pow|cbrt|hypot)f?\("
    )
    for path in CORE.rglob("*.[ch]"):
        code = re.sub(r"/\*.*?\*/", "", path.read_text(), flags=re.DOTALL)
        assert not call.search(code), f"{path.name}: use elementary.h"
