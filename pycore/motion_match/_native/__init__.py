"""The package's only code that touches the C core's `ffi` and `lib`."""

try:
    from motion_match._native import _core  # noqa: F401
except ImportError as error:
    raise ImportError(
        f"Motion Match's C library did not load: {error}. In a checkout, run `python3 tools/dev.py setup`; "
        "otherwise install the package again."
    ) from None
