"""Packs takes into the sections and the manifest of a database."""
