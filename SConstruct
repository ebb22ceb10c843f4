"""Builds all C, in place. `scons werror=1` turns warnings into errors.

`scons target=aarch64-linux-gnu python=FOLDER` builds the libraries for another system, with Zig, in build/TARGET.
FOLDER is a Python for that system. Without it, the libraries lack their bindings, and only show that the C builds.

`scons target=web-threads` and `web-nothreads` are what `motion-match package --platform web` runs.

`scons sanitize=address` (with UBSan) or `sanitize=thread` builds the libraries in build/address or build/thread.
"""

import os
import sys

sys.path.insert(0, Dir(".").abspath)
from tools.building import cffi_modules, toolchain  # noqa: E402

target, sanitizer = ARGUMENTS.get("target"), ARGUMENTS.get("sanitize")
DefaultEnvironment(tools=[])
env = Environment(ENV=dict(os.environ), tools=[cffi_modules.tool])
toolchain.set_up(env, target, ARGUMENTS.get("python"))
env.Append(
    CPPPATH=["#core_c/include"],
    # Fused multiply-adds would make results depend on the processor.
    CCFLAGS=["-std=c11", "-O2", "-ffp-contract=off", "-fno-math-errno"],
    WARNINGS=["-Wall", "-Wextra", "-Wshadow", "-Wstrict-prototypes"],
    CFLAGS=["$WARNINGS"],
)
# With no bindings nothing would be exported, and Zig's Mach-O linker crashes on that.
if env["PYTHON_HEADERS"]:
    env.Append(CCFLAGS=["-fvisibility=hidden"])
if "gcc" in env["CC"] and env["SYSTEM"] == "linux":
    env.Append(WARNINGS=["-Wdouble-promotion"])  # Clang's also objects to storing a float in a double.
if ARGUMENTS.get("werror") == "1":
    env.Append(WARNINGS=["-Werror"])
if sanitizer:
    toolchain.sanitize(env, sanitizer)
Export("env")

build = f"build/{env['VARIANT']}" if env["VARIANT"] else "build"
core_objects, core_headers = SConscript("core_c/SConscript", variant_dir=f"{build}/core", duplicate=False)
addon_objects, addon_headers, hooks = SConscript(
    "addons/motion_match/native/SConscript", variant_dir=f"{build}/native", duplicate=False
)
# One module holds both. The add-on's C reaches Godot only through pointers, so the module loads with no engine.
core = env.Clone(CPPPATH=[*env["CPPPATH"], "#addons/motion_match/native"]).CffiModule(
    "#pycore/motion_match/_native/_core",
    "motion_match._native._core",
    headers=core_headers + addon_headers,
    objects=core_objects + addon_objects,
    extra=hooks,
)
Export("core")
if env["SYSTEM"] == "web":
    SConscript(
        "addons/motion_match/native/web/SConscript",
        {"env": env, "module_objects": core, "headers": core_headers + addon_headers},
        variant_dir=f"{build}/web",
        duplicate=False,
    )
for script in [] if env["VARIANT"] else Glob("tools/*/SConscript") + Glob("benchmarks/SConscript"):
    SConscript(script, variant_dir=f"{build}/{script.dir.name}", duplicate=False)
