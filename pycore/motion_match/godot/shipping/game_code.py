"""The Python modules that an exported game carries, compiled."""

import ast
import importlib.util
import marshal
import sys
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from motion_match.base.bundled import PACKAGE
from motion_match.base.errors import MotionMatchError
from motion_match.godot.shipping.trees import Tree, contents, read_tree, under

PROJECT_CODE = "python"

# These need libraries that a player's machine may lack, or are of no use in a game.
NOT_IN_GAMES = {
    *("ssl", "_ssl", "_hashlib", "sqlite3", "_sqlite3", "ctypes", "_ctypes", "_uuid", "_decimal", "_msi"),
    *("bz2", "_bz2", "lzma", "_lzma", "_zstd", "_wmi", "tkinter", "turtle", "curses", "readline", "dbm"),
    *("crypt", "venv", "ensurepip", "distutils", "lib2to3", "idlelib", "pydoc", "unittest", "doctest"),
    "_pyrepl",
}
_TOOLS = ("assets", "baker", "cli", "godot", "project", "simulation", "__main__")


def standard_modules(stdlib: Tree) -> Tree:
    kept = {name: file for name, file in stdlib.items() if top_name(name) not in NOT_IN_GAMES}
    return _compiled(kept, "", optimize=2)


def game_modules(project: Path) -> Tree:
    """Our package less its tools, the add-on less the editor's part, and the project's own nodes."""
    package = read_tree(PACKAGE, ("_bundled", *_TOOLS, *(f"{name}.py" for name in _TOOLS)))
    package["base/text.py"] = PACKAGE / "godot/shipping/game_text.py"
    addon = read_tree(project / "addons/motion_match", ("editor", "platforms", "boot.py"))
    inside = under("addons/motion_match", addon) | project_modules(project)
    modules = _compiled(under("motion_match", package), "") | _compiled(inside, "res://")
    # A folder in a zip is found as a package only if it says that it is one.
    folders = {folder for name in modules for folder in PurePosixPath(name).parents if folder.name}
    return _compiled({f"{folder}/__init__.py": b"" for folder in folders}, "res://") | modules


def project_modules(project: Path) -> Tree:
    files = under(PROJECT_CODE, read_tree(project / PROJECT_CODE, (".*", "*/.*")))
    return {name: file for name, file in files.items() if name.endswith(".py")}


def absent_imports(project: Path) -> Iterator[tuple[str, bool]]:
    """For each import that would fail in a game: what to say, and whether it runs as the game starts."""
    for name, file in sorted(project_modules(project).items()):
        module = _parsed(f"res://{name}", contents(file))
        for node in ast.walk(module):
            for imported in _imported_by(node):
                if not _is_in_games(imported):
                    yield (
                        f"res://{name}:{getattr(node, 'lineno', 1)}: an exported game has no {imported}. "
                        f"Do without it, or put a pure Python copy in res://{PROJECT_CODE}/ and import that.",
                        node in module.body,
                    )


def top_name(file_name: str) -> str:
    return file_name.partition("/")[0].partition(".")[0]


def _imported_by(node: ast.AST) -> list[str]:
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    return [node.module] if isinstance(node, ast.ImportFrom) and node.module and not node.level else []


def _is_in_games(module: str) -> bool:
    top, inner = [*module.split("."), ""][:2]
    if top == "motion_match":
        return inner not in _TOOLS
    if top == "addons":
        return inner in ("", "motion_match") and not module.startswith("addons.motion_match.editor")
    return top == PROJECT_CODE or top in sys.stdlib_module_names - NOT_IN_GAMES


def _parsed(path: str, source: bytes) -> ast.Module:
    try:
        module = ast.parse(source, path)
        compile(module, path, "exec", dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        line, fault = getattr(error, "lineno", None) or 1, getattr(error, "msg", error)
        raise MotionMatchError(f"{path}:{line}: {fault}. Mend it, and export again.") from None
    return module


def _compiled(sources: Tree, shown_in: str, optimize: int = 0) -> Tree:
    """Bytecode is the same on every platform. It names files as `shown_in` + name, so no path leaks."""
    header = importlib.util.MAGIC_NUMBER + bytes(12)
    return {
        f"{name}c": header
        + marshal.dumps(
            compile(contents(file), shown_in + name, "exec", dont_inherit=True, optimize=optimize)
        )
        for name, file in sources.items()
        if name.endswith(".py")
    }
