import copy
import shlex

from tests.hardening import allocations


def test_a_steady_frame_allocates_nothing(soak, program, tmp_path):
    library = allocations.build(program("gcc"), tmp_path)
    watched = copy.copy(soak)
    watched.godot = tmp_path / "godot"
    watched.godot.write_text(f'#!/bin/sh\nLD_PRELOAD={shlex.join([str(library), str(soak.godot)])} "$@"\n')
    watched.godot.chmod(0o755)
    run = watched.in_level("""
for child in current_scene.get_children():
    child.free()
var floor := StaticBody3D.new()
floor.shape_owner_add_shape(floor.create_shape_owner(floor), WorldBoundaryShape3D.new())
current_scene.add_child(floor)
for kind: String in ["direct", "player", "crowd", "sprite"]:
    var scene := "character" if kind in ["direct", "player"] else kind
    var node: Node = load("res://%s.scn" % scene).instantiate()
    if kind == "direct":
        node.get_node("Matcher").playback = MotionMatcherNode.PLAYBACK_DIRECT
    if node is CharacterBody3D:
        var shape := CollisionShape3D.new()
        shape.shape = CapsuleShape3D.new()
        shape.position.y = 1
        node.add_child(shape)
    current_scene.add_child(node)
    var sticks := [Vector3.ZERO, Vector3(0, 0, 1.4), Vector3(4, 0, 0)]
    var arrays := sticks.map(func(stick): return PackedVector3Array([stick, stick, stick, stick]))
    # Godot allocates when it first plays a clip, so the early laps are not watched.
    for lap in 6:
        printerr("@phase ", kind)
        OS.set_environment("WATCH_ALLOCATIONS", "1" if lap == 5 else "0")
        for frame in 270:
            if kind == "crowd":
                node.set_velocities(arrays[frame / 90])
            elif kind != "sprite":
                node.get_node("Matcher").desired_velocity = sticks[frame / 90]
            await frames(1)
    printerr("@phase freeing")
    node.free()
    OS.set_environment("WATCH_ALLOCATIONS", "0")
printerr("@phase set-up")
OS.set_environment("WATCH_ALLOCATIONS", "1")
MotionMatcherNode.new().free()
OS.set_environment("WATCH_ALLOCATIONS", "0")
""")
    found = allocations.by_phase(run.log)
    assert found["set-up"]
    assert [found[kind] for kind in ("direct", "player", "crowd")] == [{}, {}, {}]
    assert found["sprite"].total() <= 45, "Godot queues a redraw at each of the 45 changes of cel"
