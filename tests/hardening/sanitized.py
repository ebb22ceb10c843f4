"""Runs a Python module against a core that was built under sanitizers.

python -m tests.hardening.sanitized address pytest tests/pycore/runtime
python -m tests.hardening.sanitized address tests.hardening.fuzz --seconds 120 database
python -m tests.hardening.sanitized thread pytest tests/pycore/runtime/test_crowd.py
"""

import importlib.util
import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import cffi

ROOT = Path(__file__).parents[2]
_RUNTIMES = {"address": "libasan.so", "thread": "libtsan.so"}
_INSIDE = "MOTION_MATCH_SANITIZER"
_OPTIONS = {
    # Python never frees all that it holds. The soak looks for leaks.
    "ASAN_OPTIONS": "detect_leaks=0:allocator_may_return_null=1:malloc_context_size=0:quarantine_size_mb=32",
    "UBSAN_OPTIONS": "print_stacktrace=1",
    "TSAN_OPTIONS": "halt_on_error=1",
    "OPENBLAS_NUM_THREADS": "1",
    "PYTEST_ADDOPTS": "--capture=sys -p no:cacheprovider",  # A report would die with a captured file.
}


def command(sanitizer, *arguments):
    """What to run. `arguments` are a module and its own."""
    return [sys.executable, "-m", "tests.hardening.sanitized", sanitizer, *map(str, arguments)]


def library_of(name):
    found = subprocess.run(["gcc", f"-print-file-name={name}"], capture_output=True, text=True, check=True)
    return found.stdout.strip()


def build(sanitizer):
    """Returns the sanitized module."""
    library = ROOT / "build" / sanitizer / "_core.abi3.so"
    scons = [sys.executable, "-m", "SCons", "--silent", f"sanitize={sanitizer}", library]
    subprocess.run(scons, cwd=ROOT, env=os.environ | {"CC": "gcc"}, check=True)
    return library


def with_fixed_addresses(program):
    """Older sanitizers cannot place their shadow memory among the random addresses of newer kernels."""
    fixed = ["setarch", "--addr-no-randomize"]
    allowed = shutil.which("setarch") and not subprocess.run([*fixed, "true"], capture_output=True).returncode
    return [*fixed, *program] if allowed else program


def _start_again_inside(sanitizer, arguments):
    """A sanitizer's library must be the first in the process."""
    build(sanitizer)
    # ASan hooks C++ exceptions, which scipy throws, and so needs their library from the start.
    preload = " ".join(map(library_of, [_RUNTIMES[sanitizer], "libstdc++.so"]))
    program = with_fixed_addresses(command(sanitizer, *arguments))
    os.execvpe(program[0], program, _OPTIONS | os.environ | {"LD_PRELOAD": preload, _INSIDE: sanitizer})


def _load_core(sanitizer):
    name = "motion_match._native._core"
    spec = importlib.util.spec_from_file_location(name, ROOT / "build" / sanitizer / "_core.abi3.so")
    sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules[name])


def _separate_blocks():
    """Gives each block, and each section of a database, an allocation of its exact size.

    Otherwise a read past its end would land in padding or in the next section, and go unseen.
    """
    from motion_match._native import memory
    from motion_match.runtime import container

    ffi = cffi.FFI()
    ffi.cdef("void *memalign(size_t, size_t); void *memset(void *, int, size_t); void free(void *);")
    libc, padded, unpack = ffi.dlopen(None), memory.allocate, container.unpack

    def exact(size):
        block = ffi.gc(libc.memalign(64, size), libc.free)
        libc.memset(block, 0, size)
        return memoryview(ffi.buffer(block, size))

    def apart(data, name):
        manifest, sections = unpack(data, name)
        return manifest, {key: container.aligned_copy(section) for key, section in sections.items()}

    for name, module in list(sys.modules.items()):
        if name.startswith("motion_match.") and vars(module).get("allocate") is padded:
            module.allocate = exact
    container.unpack = apart


def main(sanitizer, *arguments):
    if os.environ.pop(_INSIDE, None) != sanitizer:
        _start_again_inside(sanitizer, arguments)
    del os.environ["LD_PRELOAD"]  # Programs that a test starts are ordinary ones.
    _load_core(sanitizer)
    if sanitizer == "address":
        _separate_blocks()
    sys.argv = list(arguments)
    runpy.run_module(arguments[0], run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    if len(sys.argv) < 3 or sys.argv[1] not in _RUNTIMES:
        sys.exit(__doc__)
    main(*sys.argv[1:])
