"""Chooses the Python modules of a web export: those that the nodes and the project's own code can import."""

import marshal
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from motion_match.godot.shipping.game_code import NOT_IN_GAMES, is_always_shipped
from motion_match.godot.shipping.reach import Imports, reached, with_packages
from motion_match.godot.shipping.trees import Tree, contents
from motion_match.godot.shipping.web.bytecode import Module, described, digest_of, module_name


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
            if not usable.issuperset([*self.compiled[name].needs, *with_packages(name)])
        }:
            usable -= broken
        return usable


def chosen(library: Library, sources: Tree) -> dict[str, Module]:
    """`sources` are the game's, by the names that tracebacks show. One that has changed goes as source."""
    own = {module_name(file): _module(library, file, contents(source)) for file, source in sources.items()}
    standard = {name: library.compiled[name] for name in library.standard & library.usable}

    def imports_of(name: str) -> Imports | None:
        if name in own:
            return Imports(own[name].may_need)
        return Imports(standard[name].needs, standard[name].may_need) if name in standard else None

    names = reached(filter(is_always_shipped, own), imports_of)
    modules = standard | own
    return {name: modules[name] for name in sorted((names & modules.keys()) - library.built_in)}


def packed(build: str, modules: Mapping[str, Module]) -> bytes:
    """What native/web/start.c reads. It is not compressed: the server does that, and the browser undoes
    it."""
    entries = {name: (module.file, module.is_compiled, module.data) for name, module in modules.items()}
    return marshal.dumps((build, Path(__file__).with_name("in_browser.py").read_bytes(), entries), 2)


def _module(library: Library, file: str, source: bytes) -> Module:
    ready = library.compiled.get(module_name(file))
    return ready if ready and ready.digest == digest_of(source) else described(file, source)
