import pytest

from tests.godot.soak import growth


def test_a_rough_game_keeps_its_memory_flat_and_exits_cleanly(soak):
    run = soak.play(seconds=40, deeds_a_second=20, timeout=600)
    assert len(run["done"]) == 20 and run["poses"] > 400
    assert not growth(run["readings"]), run["readings"]


def test_poses_stay_finite_and_whole_ten_kilometres_out_at_any_step(soak):
    run = soak.in_level("""
var crowd: Node3D = current_scene.get_node("crowd")
var bodies := []
var reach := [0.0]
for kind in 18:
    var body: Node3D = load("res://character.scn").instantiate()
    var matcher: MotionMatcherNode = body.get_node("Matcher")
    matcher.playback = kind % 2
    matcher.transition = kind / 2 % 3
    matcher.movement = kind / 6
    body.position = Vector3(10000, 0, -10000)
    current_scene.add_child(body)
    bodies.append(body)
    var skeleton: Skeleton3D = body.find_children("*", "Skeleton3D")[0]
    skeleton.skeleton_updated.connect(func() -> void:
        for bone in skeleton.get_bone_count():
            var shown := skeleton.get_bone_global_pose(bone)
            reach[0] = maxf(reach[0], shown.origin.length() if shown.is_finite() else 1e9))
for member in 4:
    crowd.place(member, Vector3(10000, 0, -10000))
var steps := [1 / 60.0, 0.0, 10.0, 1e-7, 10.0, 0.0, 1e-4, 3.0, 0.4]
var longest := 0.0
for frame in 180:
    Engine.time_scale = steps[frame / (1 if frame < 90 else 10) % 9] * 60
    var stick := Vector3(0, 0, frame / 7 % 3 * 2).rotated(Vector3.UP, frame / 5)
    crowd.set_velocities([stick, stick, -stick, Vector3.ZERO])
    for body: Node3D in bodies:
        body.get_node("Matcher").desired_velocity = stick
        if frame % 11 == 0:
            body.get_node("Matcher").play_action(["attack", "wave"][frame % 2])
    await frames(1)
    longest = maxf(longest, root.get_process_delta_time())
    soak.check_poses()
report("reach", reach[0])
report("longest", longest)
""")
    assert run["longest"] == pytest.approx(10)
    assert 1 < run["reach"] < 3
