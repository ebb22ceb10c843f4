"""The 2D halves of `init`, `validate` and `inspect`. Each prints its own report."""

from motion_match.cli.cels.drafts import init
from motion_match.cli.cels.inputs import handles
from motion_match.cli.cels.inspection import inspect
from motion_match.cli.cels.validation import validate

__all__ = ["handles", "init", "inspect", "validate"]
