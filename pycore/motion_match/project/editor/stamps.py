"""How the editor sees that a source has changed. It runs inside the editor, so it imports no baker."""

from pathlib import Path

from motion_match.base import files


def stamp(path: files.StrPath) -> str:
    """Of a file or a folder or, where the name starts with *, of all the files that it matches."""
    path = Path(path)
    if not path.name.startswith("*"):
        return files.stamp(path)
    return " ".join(f"{file.name}:{files.stamp(file)}" for file in sorted(path.parent.glob(path.name)))
