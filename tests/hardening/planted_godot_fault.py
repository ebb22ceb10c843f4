"""Has the add-on write past a buffer, to show that a sanitized Godot would notice."""

import tempfile
from pathlib import Path

from motion_match.godot import find_godot
from tests.godot.harness import Project

with tempfile.TemporaryDirectory() as folder:
    project = Project(find_godot(), Path(folder, "project"))
    project.write(
        "addons/motion_match/nodes/careless.py",
        """
        from addons.motion_match.bridge import RefCounted, exposed
        from addons.motion_match.native._addon import ffi, lib

        @exposed
        class Careless(RefCounted):
            def read(self, skeleton: int) -> None:
                lib.link_read_rests(skeleton, 1, ffi.new("float[]", 12))
        """,
    )
    project.run("""
        var skeleton := Skeleton3D.new()
        skeleton.add_bone("only")
        Careless.new().read(skeleton.get_instance_id())
        skeleton.free()
    """)
