"""A project's own Python nodes."""

from pathlib import Path

import motion_match as mm
from tests import mannequin

DEMO = Path(__file__).parents[3] / "demo_project"

STROLLER = """
    from addons.motion_match.bridge import Vector3, export, exposed
    from addons.motion_match.nodes.motion_matcher import MotionMatcherNode


    @exposed
    class Stroller(MotionMatcherNode):
        pace = export(float, 1.4)

        def _ready(self) -> None:
            self.desired_velocity = Vector3(0, 0, self.pace)
"""


def test_a_project_subclasses_our_nodes_and_a_broken_module_spoils_no_other(project):
    model = project.copy(mannequin.glb("Idle", "Walk"), "hero.glb")
    mm.bake(model).save(project.folder / "hero.mmdb")
    project.copy(DEMO / "python/footprints.py", "python/footprints.py")
    project.write("python/stroller.py", STROLLER)
    project.write("python/broken.py", "raise RuntimeError('not ready')")
    run = project.run(
        """
        var document := GLTFDocument.new()
        var state := GLTFState.new()
        document.append_from_file("res://hero.glb", state)
        var model: Node3D = document.generate_scene(state)
        root.add_child(model)
        var stroller := Stroller.new()
        stroller.database = load("res://hero.mmdb")
        model.add_child(stroller)
        var prints := Footprints.new()
        prints.lifetime = 1
        model.add_child(prints)
        stroller.event.connect(prints.mark)
        var places := []
        prints.marked.connect(func(place): places.append(place))
        for i in 240:
            await physics_frame
            model.position += stroller.get_velocity() / 60
        report("clip", stroller.get_clip())
        report("places", places)
        report("showing", prints.get_child_count())
        """,
        errors=["not ready"],
    )
    assert 'broken.py", line 1' in run.log
    assert run["clip"] == "Walk"
    sides, _, distances = zip(*run["places"][-4:], strict=True)
    assert list(distances) == sorted(distances) and distances[-1] > 4
    assert sides[0] * sides[1] < 0 < sides[0] * sides[2]
    assert 1 <= run["showing"] <= 3 < len(run["places"])
