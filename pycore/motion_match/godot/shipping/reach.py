"""Which modules a game can come to import."""

import marshal
from collections.abc import Callable, Iterable, Iterator
from modulefinder import ModuleFinder
from types import CodeType
from typing import NamedTuple

from motion_match.base.names import word_set

_UNICODE = ("8", "8_sig", "16", "16_le", "16_be", "32", "32_le", "32_be")
_IMPORTED_FROM_C = (
    *("copyreg", "warnings", "traceback", "importlib"),
    *(f"encodings.{name}" for name in ("ascii", "latin_1", "cp1252", "unicode_escape", "raw_unicode_escape")),
    *(f"encodings.utf_{name}" for name in _UNICODE),
)
_RARELY_NEEDED = word_set(
    "argparse asyncio email gzip http importlib.abc importlib.metadata importlib.readers importlib.resources "
    "logging pdb pickle pprint runpy site statistics sysconfig tarfile tempfile tracemalloc urllib.request "
    "zipfile zipimport"
)
"""Standard modules name these for work that a game hardly asks of them. One that is imported by name comes
along."""


class Imports(NamedTuple):
    needs: Iterable[str]
    may_need: Iterable[str] = ()
    """These count only if they are not rarely needed. Some may be names within a module."""


def reached(roots: Iterable[str], imports_of: Callable[[str], Imports | None]) -> set[str]:
    """The names, with some that are no module's."""
    found: set[str] = set()
    pending = [*roots, *_IMPORTED_FROM_C]
    while pending:
        if (name := pending.pop()) not in found:
            found.add(name)
            if imports := imports_of(name):
                rare = _RARELY_NEEDED.difference(with_packages(name))
                likely = [each for each in imports.may_need if rare.isdisjoint(with_packages(each))]
                pending += [*imports.needs, *with_packages(name), *likely]
    return found


def with_packages(name: str) -> list[str]:
    parts = name.split(".")
    return [".".join(parts[:count]) for count in range(1, len(parts) + 1)]


def imports_in(file: str, bytecode: bytes) -> Imports:
    """Of a .pyc of this Python's version: it needs what it imports outside functions."""
    code, package = marshal.loads(bytecode[16:]), file.split("/")[:-1]
    return Imports(
        list(_named(code, package)), [name for each in _inner(code) for name in _named(each, package)]
    )


def _inner(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from (constant, *_inner(constant))


def _named(code: CodeType, package: list[str]) -> Iterator[str]:
    for kind, arguments in ModuleFinder().scan_opcodes(code):
        if kind != "store":
            *level, members, name = arguments
            above = package[: len(package) + 1 - level[0]] if level else []
            yield (module := ".".join([*above, *filter(None, [name])]))
            yield from (f"{module}.{member}" for member in members or ())
