"""What the commands say about 3D animation.

Each report is data first, so --json holds all that the text does.
"""
