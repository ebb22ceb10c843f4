"""Plays the soak for an hour of game time, or for the minutes given, and prints its memory."""

import sys
import tempfile
from pathlib import Path

from motion_match.godot import find_godot
from tests.godot.soak import READINGS, SLACK, Soak, growth

minutes = float(sys.argv[1]) if sys.argv[1:] else 60
with tempfile.TemporaryDirectory() as folder:
    run = Soak(find_godot(), Path(folder, "project")).play(60 * minutes, 1, timeout=round(120 + 60 * minutes))
print(*(f"{title:>14}" for title in ("minute", *SLACK)))
for index, reading in enumerate(run["readings"], 1):
    print(*(f"{value:14,.0f}" for value in (minutes * index / READINGS, *map(reading.get, SLACK))))
print(f"{sum(run['done'].values()):,} deeds, {run['poses']:,} poses checked, and a clean exit.")
if rises := growth(run["readings"]):
    sys.exit(f"Memory rose in the second half: {rises}")
