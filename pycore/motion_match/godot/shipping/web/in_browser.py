"""The first Python that runs in a browser. native/web/start.c executes this, then calls `serve` and `start`.

Until `serve` has returned, only the modules that are built into Python can be imported.
"""

import gc
import marshal
import sys
from _frozen_importlib import ModuleSpec

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType

Modules = dict[str, tuple[str, bool, bytes]]
"""By name: its file, whether it is compiled, and its bytecode or source."""
_generated: "dict[str, CodeType]" = {}
"""Code that `dataclass` writes, compiled ahead, by its text."""


class _Pack:
    """Finds and loads the modules of the game's pack. A package's `__path__` holds only its name."""

    def __init__(self, modules: Modules, package: str = "") -> None:
        self._modules, self._package = modules, package

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if name not in self._modules:
            return None
        spec = ModuleSpec(name, self, origin=self._modules[name][0])  # type: ignore[arg-type]
        spec.has_location = True
        spec.cached = ""  # or importlib would work out a path for it
        spec.submodule_search_locations = [name] if self._is_package(name) else None
        return spec

    def create_module(self, _spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: object) -> None:
        file, is_compiled, data = self._modules[vars(module)["__spec__"].name]
        code, generated = marshal.loads(data) if is_compiled else (compile(data, file, "exec"), {})
        _generated.update(generated)
        exec(code, vars(module))

    def iter_modules(self, prefix: str = "") -> list[tuple[str, bool]]:
        """For pkgutil."""
        names = sorted(name for name in self._modules if name.rpartition(".")[0] == self._package)
        return [(prefix + name.rpartition(".")[2], self._is_package(name)) for name in names]

    def _is_package(self, name: str) -> bool:
        return self._modules[name][0].endswith("/__init__.py")


def serve(modules: Modules) -> None:
    gc.disable()  # Importing makes many objects and no garbage.
    sys.meta_path.insert(0, _Pack(modules))
    sys.path_hooks.insert(0, lambda package: _Pack(modules, package))


def start(get_proc_address: int, library: int, initialization: int) -> None:
    vars(__import__("dataclasses"))["exec"] = lambda text, *names: exec(_generated.get(text) or text, *names)
    lifecycle = __import__("addons.motion_match.bridge.lifecycle", fromlist=["start"])
    lifecycle.start(get_proc_address, library, initialization, ["addons.motion_match.nodes", "python"], [])
    gc.freeze()
    gc.enable()
