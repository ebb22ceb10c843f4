"""The committed listing of the public interface, and how the present one differs from it."""

from pathlib import Path

FILE = Path(__file__).with_name("interface.txt")
UPDATE = "python -m tests.interface"


def read(file=FILE):
    """The lines under each `[heading]`."""
    sections = {}
    for line in filter(None, file.read_text().splitlines()):
        if line.startswith("["):
            lines = sections[line.strip("[]")] = set()
        elif not line.startswith("#"):
            lines.add(line)
    return sections


def write(sections, file=FILE):
    text = f"# What a release promises to keep. Written by `{UPDATE}`.\n"
    for name, lines in sections.items():
        text += f"\n[{name}]\n" + "".join(f"{line}\n" for line in sorted(lines))
    file.write_text(text)


def complaint(promised, present):
    """Empty if the two sets of lines agree."""
    gone = "".join(f"\n- {line}" for line in sorted(promised - present))
    added = "".join(f"\n+ {line}" for line in sorted(present - promised))
    if gone:
        return f"These promises have been removed or changed, which breaks users' code:{gone}{added}"
    return added and f"The interface has grown. If users need all of this, run `{UPDATE}`:{added}"
