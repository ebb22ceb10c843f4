"""Compiles modules, and notes what each imports.

The toolchain's Python runs this file, since bytecode is for one version. So it uses only the standard
library.
"""

import ast
import contextlib
import hashlib
import marshal
import sys
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, NamedTuple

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


def _generated(source: bytes, dataclasses: dict[str, Any]) -> dict[str, CodeType]:
    """The code that `dataclass` will write for a module's classes, compiled, by its text.

    Compiling it in a browser would take a third of the start. It depends only on the shape of each class, so
    an empty class of that shape is made here, with the names of the browser's own module.
    """
    found: dict[str, CodeType] = {}

    def note(text: str, *names: Any) -> None:
        exec(found.setdefault(text, compile(text, "<string>", "exec")), *names)

    dataclasses["exec"] = note
    for kind in ast.parse(source).body:
        if isinstance(kind, ast.ClassDef) and "@dataclass" in ast.unparse(kind):
            kind.bases, kind.body = [], [*filter(None, map(_shape_of, kind.body)), ast.Pass()]
            with contextlib.suppress(NameError):  # Then it is compiled in the browser.
                exec(ast.unparse(kind), dataclasses.copy())
    return found


def _shape_of(member: ast.stmt) -> ast.stmt | None:
    if isinstance(member, ast.FunctionDef) and member.name.startswith("__"):
        return ast.parse(f"def {member.name}(self): pass").body[0]
    if not isinstance(member, ast.AnnAssign):
        return None
    member.annotation, anything = ast.Name("object"), ast.Name("int")
    if isinstance(member.value, ast.Call) and ast.unparse(member.value.func) == "field":
        for option in member.value.keywords:
            option.value = anything if str(option.arg).startswith("default") else option.value
    elif member.value:
        member.value = anything
    return member


def main(sources: str, target: str, kind: str, stdlib: str) -> None:
    """`sources` holds a marshalled dictionary of each file's text. They lose their docstrings, which only an
    editor shows."""
    modules, is_standard = {}, kind == "standard"
    sys.modules["dataclasses"] = ModuleType("dataclasses")
    dataclasses = vars(sys.modules["dataclasses"])
    exec(Path(stdlib, "dataclasses.py").read_bytes(), dataclasses)
    for file, source in marshal.loads(Path(sources).read_bytes()).items():
        code = compile(source, file, "exec", dont_inherit=True, optimize=2)
        data = marshal.dumps((code, {} if is_standard else _generated(source, dataclasses)))
        module = described(file, source, is_standard)._replace(is_compiled=True, data=data)
        modules[module_name(file)] = tuple(module)
    Path(target).write_bytes(marshal.dumps(modules, 2))


if __name__ == "__main__":
    main(*sys.argv[1:])
