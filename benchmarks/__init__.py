"""`python -m benchmarks [NAME...]`. Each module with no leading underscore is one benchmark.

A benchmark has a docstring, whose first line is its title, and a function `run(report: Report) -> None`.
"""

from benchmarks._report import Report
from benchmarks._timing import interleaved

__all__ = ["Report", "interleaved"]
