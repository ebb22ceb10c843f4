"""Feeds our readers damaged files. Each must work, or be refused with a MotionMatchError."""
