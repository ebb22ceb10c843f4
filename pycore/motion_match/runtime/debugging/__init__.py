"""Explaining, recording and replaying a character. See docs/debugging.md."""
