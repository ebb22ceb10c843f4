"""Draws the platformer's sprite sheet. `python -m tools.sprites` writes it into the demo."""
