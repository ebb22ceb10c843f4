"""The only code that touches the C core's `ffi` and `lib`."""
