"""Builds allocations.c, and reads what it prints."""

import re
import subprocess
from collections import Counter
from pathlib import Path


def build(compiler, folder):
    library, source = folder / "allocations.so", Path(__file__).with_suffix(".c")
    subprocess.run(
        [compiler, "-O1", "-Wall", "-Werror", "-shared", "-fPIC", source, "-o", library], check=True
    )
    return library


def by_phase(log):
    """For each line "@phase NAME" of a log, where memory was allocated until the next, and how often."""
    _, *parts = re.split(r"@phase (.*)", log)
    return {
        name: Counter(re.findall(r"@allocated .* under (.*)", text))
        for name, text in zip(parts[::2], parts[1::2], strict=True)
    }
