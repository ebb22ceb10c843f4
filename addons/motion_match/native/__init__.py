"""The add-on's C, as the cffi module `_addon`."""
