"""Compiles modules for a zip, where Python cannot cache them. Bytecode is the same on every platform."""

import ast
import importlib.util
import marshal
import warnings

from motion_match.godot.shipping.trees import Tree, contents


def bytecode(source: bytes | ast.Module, shown_as: str, optimize: int = 0) -> bytes:
    with warnings.catch_warnings(action="ignore"):
        code = compile(source, shown_as, "exec", dont_inherit=True, optimize=optimize)
    return importlib.util.MAGIC_NUMBER + bytes(12) + marshal.dumps(code)


def standard_bytecode(stdlib: Tree) -> Tree:
    """With no docstrings. Modules that are compiled already stay as they are."""
    compiled: Tree = {name: file for name, file in stdlib.items() if name.endswith(".pyc")}
    sources = {name: file for name, file in stdlib.items() if name.endswith(".py")}
    return {f"{name}c": bytecode(contents(file), name, 2) for name, file in sources.items()} | compiled
