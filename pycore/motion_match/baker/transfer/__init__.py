"""Carries a prepared clip over to another skeleton, or to its own other side."""
