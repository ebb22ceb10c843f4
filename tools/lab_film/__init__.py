"""Renders docs/lab.webp, the animation at the top of the README."""
