"""The files of the baker's libraries that a self-contained add-on holds."""

import ast
from fnmatch import fnmatchcase
from pathlib import PurePosixPath

from motion_match.godot.shipping.bytecode import bytecode
from motion_match.godot.shipping.stripping import stripped
from motion_match.godot.shipping.trees import Tree, contents, under, zipped

_OF_ANY_LIBRARY = (
    *("bin/*", "share/*", "*/tests/*", "*/testing/*", "*/direct_url.json", "*/RECORD", "*/py.typed", "*.pth"),
    *("*.pyc", "*.pyi", "*.pyx", "*.pxd", "*.[ach]", "*.cpp", "*.lib"),
)
_OF_NUMPY = (
    "distutils/*",
    "f2py/*",
    "random/_examples/*",
    "_core/lib/*",
    "_core/_simd.*",
    "_core/_*_tests.*.*",
)
_OF_MATPLOTLIB = (
    *(
        "sphinxext/*",
        "backends/*_backend/*",
        "backends/qt*",
        "backends/*gtk*",
        "backends/*tk*",
        "backends/*_qt*",
    ),
    *(
        "backends/*wx*",
        "_qhull.*",
        "_tri.*",
        "mpl-data/images/*",
        "mpl-data/sample_data/*",
        "mpl-data/stylelib/*",
    ),
    *("mpl-data/fonts/*.afm", "mpl-data/fonts/ttf/STIX*", "mpl-data/fonts/ttf/*Serif*", "*Oblique.ttf"),
)
# Pillow's parts for AVIF, colour profiles, text and Tk, and what only they link.
_OF_PILLOW = ("_avif.*", "_imagingcms.*", "_imagingft.*", "_imagingtk.*")
_LINKED_BY_PILLOW = ("avif", "lcms2", "freetype", "harfbuzz", "brotli", "png16")
_UNUSED = (
    *_OF_ANY_LIBRARY,
    *("pygments*", "markdown_it*", "mdurl*", "tzdata*", "contourpy*", "mpl_toolkits/ax*"),
    *(f"numpy/{name}" for name in _OF_NUMPY),
    *(f"matplotlib/{name}" for name in _OF_MATPLOTLIB),
    *(f"PIL/{name}" for name in _OF_PILLOW),
    *(f"{folder}/lib{name}*" for folder in ("pillow.libs", "PIL/.dylibs") for name in _LINKED_BY_PILLOW),
    *("fontTools/*.so", "fontTools/*.pyd", "fontTools/*.txt"),  # It has Python for each.
    "_cffi_backend*",  # The runtime has it.
)


def baker_files(installed: Tree) -> Tree:
    """packages.zip holds their modules, and packages/ their binaries, their data and what may look for
    those."""
    kept = {name: file for name, file in installed.items() if not any(fnmatchcase(name, p) for p in _UNUSED)}
    packed = {name: file for name, file in kept.items() if ".dist-info/" in name}
    loose: Tree = {
        name: _smaller(contents(file))
        for name, file in kept.items()
        if name not in packed and not name.endswith(".py")
    }
    folders = {folder for name in loose for folder in PurePosixPath(name).parents}
    for name, file in kept.items():
        path = PurePosixPath(name)
        if path.name == "__init__.py" and path.parent in folders:
            loose[f"{name}c"] = bytecode(_also_in_zip(contents(file), path), name)
        elif path.suffix == ".py":
            looks_beside_itself = path.parent in folders and b"__file__" in contents(file)
            (loose if looks_beside_itself else packed)[f"{name}c"] = bytecode(contents(file), name)
    return under("packages", loose) | {"packages.zip": zipped(packed)}


def _also_in_zip(source: bytes, path: PurePosixPath) -> ast.Module:
    """The `__init__` of a package that has files in the folder, made to look for modules in the zip too."""
    module, tail = ast.parse(source), len(f"/{path.parent}")
    search = ast.parse(f"__path__.append(__path__[0][:-{tail}] + '.zip' + __path__[0][-{tail}:])").body
    futures = [at for at, node in enumerate(module.body, 1) if getattr(node, "module", "") == "__future__"]
    at = max(futures, default=int(ast.get_docstring(module) is not None))
    module.body[at:at] = search
    return module


def _smaller(data: bytes) -> bytes:
    """A library that was patched to find its wheel's others may not survive stripping."""
    return data if b"$ORIGIN" in data else stripped(data)
