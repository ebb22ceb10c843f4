"""A Path3D is walked where it is now."""

import pytest

from tests.godot.character.acting import Take

_LINE = """
func line(parent: Node = null) -> Path3D:
    var path := Path3D.new()
    path.name = "Line"
    path.curve = Curve3D.new()
    path.curve.add_point(Vector3.ZERO)
    path.curve.add_point(Vector3(0, 0, 3))
    if parent:
        parent.add_child(path)
    return path

func walker(key: String, properties: Dictionary) -> Actor:
    return spawn(key, "res://man.glb", "res://man.mmdb", properties.merged({playback = 1}))
"""


def test_a_path_may_move_change_come_late_and_go(stage):
    run = stage.play(
        """
        var holder := Node3D.new()
        root.add_child(holder)
        var paths := {
            moved = line(root), carried = line(holder), late = line(), edited = line(root),
            replaced = line(root), edited_outside = line(root), freed = line(root),
        }
        for key: String in paths:
            walker(key, {route = paths[key]})
        walker("named", {route_path = ^"../../Later/Line"})
        await frames(30)
        paths.moved.position.x = 2
        holder.rotation.y = PI / 2
        paths.late.position.x = -1
        root.add_child(paths.late)
        paths.edited.curve.set_point_position(1, Vector3(2, 0, 2))
        paths.replaced.curve = paths.edited.curve.duplicate()
        root.remove_child(paths.edited_outside)
        paths.edited_outside.curve.set_point_position(1, Vector3(-2, 0, 2))
        root.add_child(paths.edited_outside)
        paths.freed.free()
        var later := Node3D.new()
        later.name = "Later"
        line(later).position.x = 1
        root.add_child(later)
        await frames(330)
        """,
        members=_LINE,
    )
    ends = {"moved": (2, 3), "carried": (3, 0), "late": (-1, 3), "edited": (2, 2), "replaced": (2, 2)}
    for key, end in (ends | {"edited_outside": (-2, 2), "named": (1, 3)}).items():
        assert Take(run[key]).positions[-1, ::2] == pytest.approx(end, abs=0.1), key
    assert Take(run["freed"]).positions[-1, 2] < 1


@pytest.mark.parametrize("closed", ["false", "true"])
def test_rollback_is_exact_on_a_path_that_moves(stage, closed):
    run = stage.play(
        f"""
        var path := line(root)
        path.curve.add_point(Vector3(3, 0, 3))
        path.curve.closed = {closed}
        path.position.z = -1
        var actor := walker("hero", {{route = path}})
        for i in 30:
            path.position.x += 0.01
            await frames(1)
        var saved := [actor.matcher.save_state(), actor.transform, actor.model.transform, path.transform]
        for lap in 2:
            var places := []
            for i in 120:
                path.position.x -= 0.01
                await frames(1)
                places.append(actor.position.x)
            report("lap %d" % lap, places)
            actor.matcher.restore_state(saved[0])
            actor.transform = saved[1]
            actor.model.transform = saved[2]
            path.transform = saved[3]
        """,
        members=_LINE,
    )
    assert run["lap 0"] == run["lap 1"]
    assert min(run["lap 0"]) < run["lap 0"][0] - 0.05, "it turns back with the path"
