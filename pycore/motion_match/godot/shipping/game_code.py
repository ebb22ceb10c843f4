"""The Python modules that an exported game carries, compiled."""

import ast
import sys
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath

from motion_match.base.bundled import PACKAGE
from motion_match.base.errors import MotionMatchError
from motion_match.godot.shipping.bytecode import bytecode, standard_bytecode
from motion_match.godot.shipping.reach import Imports, imports_in, reached, with_packages
from motion_match.godot.shipping.trees import Tree, contents, read_tree, under

PROJECT_CODE = "python"

# These need libraries that a player's machine may lack, or are of no use in a game.
NOT_IN_GAMES = {
    *("ssl", "_ssl", "_hashlib", "sqlite3", "_sqlite3", "ctypes", "_ctypes", "_uuid", "_decimal", "_msi"),
    *("bz2", "_bz2", "lzma", "_lzma", "_zstd", "_wmi", "tkinter", "turtle", "curses", "readline", "dbm"),
    *("crypt", "venv", "ensurepip", "distutils", "lib2to3", "idlelib", "pydoc", "unittest", "doctest"),
    "_pyrepl",
}
_IMPORTED_BY_NAME = ("_cffi_backend", "encodings.mbcs", "importlib.machinery", "pkgutil", "threading", "zlib")
"""By boot.py, or from C."""
_TOOLS = ("assets", "baker", "cli", "godot", "project", "simulation", "__main__")


def standard_modules(stdlib: Tree) -> Tree:
    return standard_bytecode(
        {name: file for name, file in stdlib.items() if top_name(name) not in NOT_IN_GAMES}
    )


def game_sources(project: Path) -> Tree:
    """Our package less its tools, the add-on less the editor's part, and the project's own nodes.

    Each has the name that a traceback shows, so that no path leaks.
    """
    package = read_tree(PACKAGE, ("_bundled", *_TOOLS, *(f"{name}.py" for name in _TOOLS)))
    package["base/text.py"] = PACKAGE / "godot/shipping/game_text.py"
    addon = read_tree(project / "addons/motion_match", ("editor", "platforms", "boot.py"))
    files = under("motion_match", package) | under("addons/motion_match", addon) | project_modules(project)
    modules = {name: file for name, file in files.items() if name.endswith(".py")}
    # A folder in a zip is found as a package only if it says that it is one.
    folders = {PROJECT_CODE, *(folder for name in modules for folder in PurePosixPath(name).parents[:-1])}
    return {
        name if top_name(name) == "motion_match" else f"res://{name}": file
        for name, file in ({f"{folder}/__init__.py": b"" for folder in folders} | modules).items()
    }


def game_modules(project: Path) -> Tree:
    """Ours lose their docstrings, which only an editor shows."""
    return {
        f"{name.removeprefix('res://')}c": bytecode(
            contents(file), name, 0 if name.startswith(f"res://{PROJECT_CODE}/") else 2
        )
        for name, file in game_sources(project).items()
    }


def reached_in(game: Tree, standard: Tree) -> set[str]:
    """The names of the modules, of those compiled, that the nodes can come to import, and some others."""
    files = {module_of(file): (file, code) for file, code in (standard | game).items()}

    def imports_of(name: str) -> Imports | None:
        if name not in files:
            return None
        found = imports_in(files[name][0], contents(files[name][1]))
        return Imports([*found.needs, *found.may_need]) if files[name][0] in game else found

    return reached([*filter(is_always_shipped, files), *_IMPORTED_BY_NAME], imports_of)


def module_of(compiled_file: str) -> str:
    return compiled_file.removesuffix(".pyc").removesuffix("/__init__").replace("/", ".")


def is_always_shipped(module: str) -> bool:
    return not {"addons", PROJECT_CODE, "motion_match.runtime"}.isdisjoint(with_packages(module))


def project_modules(project: Path) -> Tree:
    files = under(PROJECT_CODE, read_tree(project / PROJECT_CODE, (".*", "*/.*")))
    return {name: file for name, file in files.items() if name.endswith(".py")}


def _on_desktops(module: str) -> bool:
    return top_name(module) in sys.stdlib_module_names - NOT_IN_GAMES


def absent_imports(
    project: Path, is_standard: Callable[[str], bool] = _on_desktops
) -> Iterator[tuple[str, bool]]:
    """For each import that would fail in a game: what to say, and whether it runs as the game starts."""
    for name, file in sorted(project_modules(project).items()):
        module = _parsed(f"res://{name}", contents(file))
        for node in ast.walk(module):
            for imported in _imported_by(node):
                if not (_is_ours(imported) or is_standard(imported)):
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


def _is_ours(module: str) -> bool:
    top, inner = [*module.split("."), ""][:2]
    if top == "motion_match":
        return inner not in _TOOLS
    if top == "addons":
        return inner in ("", "motion_match") and not module.startswith("addons.motion_match.editor")
    return top == PROJECT_CODE


def _parsed(path: str, source: bytes) -> ast.Module:
    try:
        module = ast.parse(source, path)
        compile(module, path, "exec", dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        line, fault = getattr(error, "lineno", None) or 1, getattr(error, "msg", error)
        raise MotionMatchError(f"{path}:{line}: {fault}. Mend it, and export again.") from None
    return module
