"""Compiles modules, and notes what each imports.

The toolchain's Python runs this file, since bytecode is for one version. So it uses only the standard
library.
"""

import ast
import hashlib
import marshal
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

_FOR_THE_COMMAND_LINE = ("main", "_main", "test", "_test", "_selftest")
_NOT_IMPORTED = ("TYPE_CHECKING", "__name__ == '__main__'")


class Module(NamedTuple):
    file: str
    digest: str
    """Of its source."""
    is_compiled: bool
    data: bytes
    needs: tuple[str, ...]
    """What it imports whatever happens."""
    may_need: tuple[str, ...]
    """All that it imports anywhere. Some of these may be names within a module."""


def digest_of(source: bytes) -> str:
    return hashlib.sha256(source.replace(b"\r\n", b"\n")).hexdigest()


def module_name(file: str) -> str:
    return file.removeprefix("res://").removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def described(file: str, source: bytes, is_standard: bool = False) -> Module:
    """The module, as source."""
    tree, package = ast.parse(source, file), file.removeprefix("res://").split("/")[:-1]
    needs = {name for node in tree.body for name, _ in _imports(node, package)}
    may_need = {
        full
        for node in _nodes(tree, is_standard)
        for name, members in _imports(node, package)
        for full in (name, *(f"{name}.{member}" for member in members))
    }
    return Module(file, digest_of(source), False, source, tuple(sorted(needs)), tuple(sorted(may_need)))


def _nodes(node: ast.AST, is_standard: bool) -> Iterator[ast.AST]:
    yield node
    inner = list(ast.iter_child_nodes(node))
    if is_standard and isinstance(node, ast.If) and ast.unparse(node.test) in _NOT_IMPORTED:
        inner = list(node.orelse)
    if not (is_standard and isinstance(node, ast.FunctionDef) and node.name in _FOR_THE_COMMAND_LINE):
        for each in inner:
            yield from _nodes(each, is_standard)


def _imports(node: ast.AST, package: list[str]) -> Iterator[tuple[str, list[str]]]:
    if isinstance(node, ast.Import):
        yield from ((alias.name, []) for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        above = package[: len(package) + 1 - node.level] if node.level else []
        yield ".".join([*above, *filter(None, [node.module])]), [alias.name for alias in node.names]


def main(sources: str, target: str, kind: str) -> None:
    """`sources` holds a marshalled dictionary of each file's text. The standard modules lose their help."""
    modules, is_standard = {}, kind == "standard"
    for file, source in marshal.loads(Path(sources).read_bytes()).items():
        code = compile(source, file, "exec", dont_inherit=True, optimize=2 if is_standard else 0)
        module = described(file, source, is_standard)._replace(is_compiled=True, data=marshal.dumps(code))
        modules[module_name(file)] = tuple(module)
    Path(target).write_bytes(marshal.dumps(modules, 2))


if __name__ == "__main__":
    main(*sys.argv[1:])
