"""The add-on's C is linked into the core's module. Here that module is `_addon`."""

import sys

from motion_match._native import _core

sys.modules[f"{__name__}._addon"] = _core
