"""Preparing one clip: its span, loop, path, contacts and tags."""
