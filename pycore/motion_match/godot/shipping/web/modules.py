"""Chooses the Python modules of a web export: those that the nodes and the project's own code can import."""

import marshal
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from motion_match.godot.shipping.game_code import NOT_IN_GAMES, PROJECT_CODE
from motion_match.godot.shipping.trees import Tree, contents
from motion_match.godot.shipping.web.bytecode import Module, described, digest_of, module_name

_ALWAYS = ("addons", PROJECT_CODE, "motion_match.runtime")
_IMPORTED_FROM_C = (
    *(
        "copyreg",
        "warnings",
        "traceback",
        "importlib",
        "encodings.ascii",
        "encodings.latin_1",
        "encodings.cp1252",
    ),
    *(f"encodings.{name}unicode_escape" for name in ("", "raw_")),
    *(f"encodings.utf_{name}" for name in ("8", "8_sig", "16", "16_le", "16_be", "32", "32_le", "32_be")),
)
# Standard modules name these for work that a game hardly asks of them. One that is imported by name comes
# along.
_RARELY_NEEDED = {
    *(
        "argparse",
        "asyncio",
        "email",
        "gzip",
        "http",
        "importlib.abc",
        "importlib.metadata",
        "importlib.readers",
    ),
    *(
        "importlib.resources",
        "logging",
        "pdb",
        "pickle",
        "pprint",
        "runpy",
        "site",
        "statistics",
        "sysconfig",
    ),
    *("tarfile", "tempfile", "tracemalloc", "urllib.request", "zipfile", "zipimport"),
}


@dataclass(frozen=True)
class Library:
    """The modules that a runtime has ready."""

    compiled: Mapping[str, Module]
    built_in: frozenset[str]
    """In C, or frozen into the runtime's library."""
    standard: frozenset[str]
    """The compiled ones that are Python's own."""

    def to_bytes(self) -> bytes:
        compiled = {name: tuple(module) for name, module in self.compiled.items()}
        return zlib.compress(marshal.dumps((compiled, sorted(self.built_in), sorted(self.standard)), 2))

    @classmethod
    def from_bytes(cls, data: bytes) -> "Library":
        compiled, built_in, standard = marshal.loads(zlib.decompress(data))
        modules = {name: Module(*fields) for name, fields in compiled.items()}
        return cls(modules, frozenset(built_in), frozenset(standard))

    @cached_property
    def usable(self) -> set[str]:
        """The standard modules that load in a browser. Those for sockets and processes do not."""
        usable = {name for name in self.standard if name.partition(".")[0] not in NOT_IN_GAMES}
        usable |= self.built_in | {"os.path", "collections.abc", "pyexpat.errors", "pyexpat.model"}
        while broken := {
            name
            for name in usable & self.standard
            if not usable.issuperset([*self.compiled[name].needs, *_with_packages(name)])
        }:
            usable -= broken
        return usable


def chosen(library: Library, sources: Tree) -> dict[str, Module]:
    """`sources` are the game's, by the names that tracebacks show. One that has changed goes as source."""
    own = {module_name(file): _module(library, file, contents(source)) for file, source in sources.items()}
    found: dict[str, Module] = {}
    pending = [name for name in own if not set(_ALWAYS).isdisjoint(_with_packages(name))]
    pending += _IMPORTED_FROM_C
    while pending:
        if (name := pending.pop()) in found:
            continue
        if name in own:
            found[name] = own[name]
            pending += [*own[name].may_need, *_with_packages(name)]
        elif name in library.standard and name in library.usable:
            found[name] = module = library.compiled[name]
            pending += [*module.needs, *_with_packages(name), *_likely(name, module.may_need)]
    return {name: module for name, module in sorted(found.items()) if name not in library.built_in}


def packed(build: str, modules: Mapping[str, Module]) -> bytes:
    """What native/web/start.c reads. It is not compressed: the server does that, and the browser undoes
    it."""
    entries = {name: (module.file, module.is_compiled, module.data) for name, module in modules.items()}
    return marshal.dumps((build, Path(__file__).with_name("in_browser.py").read_bytes(), entries), 2)


def _module(library: Library, file: str, source: bytes) -> Module:
    ready = library.compiled.get(module_name(file))
    return ready if ready and ready.digest == digest_of(source) else described(file, source)


def _with_packages(name: str) -> list[str]:
    parts = name.split(".")
    return [".".join(parts[:count]) for count in range(1, len(parts) + 1)]


def _likely(importer: str, names: Iterable[str]) -> list[str]:
    rare = _RARELY_NEEDED.difference(_with_packages(importer))
    return [name for name in names if rare.isdisjoint(_with_packages(name))]
