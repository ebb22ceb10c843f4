"""Plays a stick on a character with no engine, and measures how the motion looks."""
