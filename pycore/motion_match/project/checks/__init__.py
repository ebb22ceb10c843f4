"""Looks at a database as it will play: what would look wrong, and what it covers."""
