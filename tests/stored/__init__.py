"""Small files in every stored format, as each release wrote them. They are never rewritten."""

from pathlib import Path

RELEASES = sorted(path for path in Path(__file__).parent.iterdir() if path.name[0].isdigit())
