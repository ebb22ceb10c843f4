"""The manual's pages, as the blocks, spans, links and anchors that they hold."""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).resolve().parents[2]
GUIDE = "addons/motion_match/README.md"
SHELL = ("", "sh")


@dataclass(frozen=True)
class Block:
    page: str
    line: int
    """That of the opening fence, from 1."""
    language: str
    text: str

    def __str__(self):
        return f"{self.page}:{self.line}"

    def compiled(self):
        """Python whose tracebacks point into the page."""
        return compile("\n" * self.line + self.text, str(ROOT / self.page), "exec")

    def commands(self):
        return [words for line in self.text.splitlines() if (words := shlex.split(line, comments=True))]


class Page:
    def __init__(self, name):
        self.name, self.path = name, ROOT / name
        self.text = self.path.read_text(encoding="utf-8")
        self._tokens = MarkdownIt().enable("table").parse(self.text)
        inline = [child for token in self._tokens for child in token.children or ()]
        self.spans = [token.content for token in inline if token.type == "code_inline"]
        self.links = [
            target for token in inline if (target := token.attrs.get("href") or token.attrs.get("src"))
        ]

    def __str__(self):
        return self.name

    def blocks(self, *languages):
        fences = [token for token in self._tokens if token.type == "fence"]
        found = [Block(self.name, fence.map[0] + 1, fence.info, fence.content) for fence in fences]
        return [block for block in found if not languages or block.language in languages]

    def anchors(self):
        """As GitHub makes them from headings."""
        after_openings = [self._tokens[i + 1] for i, t in enumerate(self._tokens) if t.type == "heading_open"]
        titles = ["".join(child.content for child in token.children) for token in after_openings]
        return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


_NAMES = ["README.md", GUIDE, *sorted(f"docs/{path.name}" for path in ROOT.glob("docs/*.md"))]
PAGES = {name: Page(name) for name in _NAMES}


def blocks(*languages):
    return [block for page in PAGES.values() for block in page.blocks(*languages)]
