"""Builds all C, in place. `scons werror=1` turns warnings into errors."""

import sys

sys.path.insert(0, Dir(".").abspath)
from tools.building import cffi_modules  # noqa: E402

env = Environment(ENV=cffi_modules.build_environment(), tools=["default", cffi_modules.tool])
env["CC"] = env["ENV"].get("CC", env["CC"])
env.Append(
    CPPPATH=["#core_c/include"],
    # Fused multiply-adds would make results depend on the processor.
    CCFLAGS=["-std=c11", "-O2", "-ffp-contract=off", "-fno-math-errno", "-fvisibility=hidden"],
    WARNINGS=["-Wall", "-Wextra", "-Wshadow", "-Wdouble-promotion", "-Wstrict-prototypes"],
    CFLAGS=["$WARNINGS"],
    LIBS=["m", "pthread"],
)
if ARGUMENTS.get("werror") == "1":
    env.Append(WARNINGS=["-Werror"])
Export("env")

core = SConscript("core_c/SConscript", variant_dir="build/core", duplicate=False)
Export("core")
for script in Glob("addons/*/native/SConscript") + Glob("tools/*/SConscript") + Glob("benchmarks/SConscript"):
    SConscript(script, variant_dir=f"build/{script.dir.name}", duplicate=False)
