import numpy as np
import pytest

import motion_match as mm

MEMBERS = """
func model_of(path: String) -> PackedScene:
    var document := GLTFDocument.new()
    var state := GLTFState.new()
    document.append_from_file(path, state)
    var node := document.generate_scene(state, 60)
    var scene := PackedScene.new()
    scene.pack(node)
    node.free()
    return scene

func crowd_of(count: int, name := "man") -> MotionCrowd3D:
    var crowd := MotionCrowd3D.new()
    crowd.database = load("res://%s.mmdb" % name)
    crowd.model = model_of("res://%s.glb" % name)
    crowd.count = count
    root.add_child(crowd)
    return crowd

func all(value: Vector3, count: int) -> PackedVector3Array:
    var values := PackedVector3Array()
    values.resize(count)
    values.fill(value)
    return values
"""


def test_it_moves_exactly_as_a_crowd_with_no_engine(plaza):
    run = plaza.run(
        """
        var crowd := crowd_of(70)
        crowd.threads = 2
        for index in 70:
            crowd.place(index, Vector3(index, 0, 0))
        crowd.set_velocities(all(Vector3(1.4, 0, 0), 70))
        crowd.set_facings(all(Vector3(1, 0, 1), 70))
        await frames(90)
        report("positions", crowd.get_positions())
        report("yaws", crowd.get_yaws())
        report("toe", crowd.get_bone_position(69, "left_toe"))
        check(crowd.get_bone_position(69, "mixamorig:leftToes") == crowd.get_bone_position(69, "left_toe"))
        report("clip", crowd.get_clip(69))
        report("counted", Performance.get_custom_monitor("Motion Match/Crowd characters"))
        report("timed", Performance.get_custom_monitor("Motion Match/Crowds, ms"))
        """,
        members=MEMBERS,
    )
    crowd = mm.Crowd(mm.load(plaza.folder / "man.mmdb"), 70)
    crowd.reset([(index, 0, 0) for index in range(70)])
    for _ in range(90):
        crowd.update(1 / 60, [(1.4, 0, 0)] * 70, [(1, 0, 1)] * 70)
    assert np.array_equal(np.float32(run["positions"]), crowd.positions)
    assert np.array_equal(np.float32(run["yaws"]), crowd.yaws)
    assert (run["clip"], run["toe"]) == (
        crowd[69].clip,
        pytest.approx(crowd[69].bone_position("left_toe"), abs=1e-4),
    )
    assert run["counted"] == pytest.approx(70, abs=1) and run["timed"] > 0


def test_characters_keep_their_state_when_the_count_changes_and_follow_the_game(plaza):
    run = plaza.run(
        """
        var crowd := crowd_of(4)
        crowd.set_velocities(all(Vector3(0, 0, 1.4), 4))
        await frames(60)
        crowd.play_action(1, "attack")
        var before := crowd.get_positions()
        crowd.count = 500
        check(crowd.get_positions().slice(0, 4) == before)
        await frames(10)
        report("grown", [0, 1, 499].map(crowd.get_clip))
        crowd.count = 1
        var start := crowd.get_positions()[0]
        for frame in 60:
            for lift in 2:
                crowd.set_positions([crowd.get_positions()[0] + Vector3(0, 0.01, 0)])
            await process_frame
        report("fed back", crowd.get_positions()[0] - start)
        crowd.set_positions([start])
        crowd.place(0, Vector3(7, 0, 7))
        await process_frame
        report("placed", crowd.get_positions()[0])
        for frame in 90:
            crowd.set_positions(before.slice(0, 1))
            await process_frame
        report("held", crowd.get_clip(0))
        crowd.count = 0
        await frames(2)
        report("empty", crowd.get_positions())
        crowd.free()
        """,
        members=MEMBERS,
    )
    assert (run["grown"], run["held"], run["empty"]) == (["Walk", "Wave", "Idle"], "Idle", [])
    assert run["fed back"] == pytest.approx([0, 1.2, 1.4], abs=0.06)
    assert run["placed"] == pytest.approx([7, 0, 7], abs=0.01)


def test_characters_out_of_sight_or_far_away_are_animated_less_often(plaza):
    run = plaza.run(
        """
        root.add_child(Camera3D.new())
        var crowd := crowd_of(4)
        crowd.reduce_when_unseen = true
        crowd.far_distance = 30
        var places := [Vector3(0, 0, -5), Vector3(0, 0, -50), Vector3(0, 0, 20), Vector3(25, 0, -1)]
        for index in 4:
            crowd.place(index, places[index])
        var changes := [0, 0, 0, 0]
        for frame in 48:
            var times := range(4).map(crowd.get_time)
            await process_frame
            for index in 4:
                changes[index] += int(crowd.get_time(index) != times[index])
        report("changes", changes)
        """,
        members=MEMBERS,
    )
    assert run["changes"] == [48, 16, 6, 6]


def test_what_does_not_fit_is_named_and_ignored(plaza):
    run = plaza.run(
        """
        var crowd := crowd_of(3)
        var before := crowd.get_positions()
        crowd.set_velocities(all(Vector3.ONE, 2))
        crowd.set_velocities(all(Vector3(NAN, 0, 0), 3))
        crowd.play_action(3, "attack")
        await frames(5)
        check(crowd.get_positions() == before)
        crowd.count = -1
        await frames(2)
        crowd.count = 999999
        await frames(2)
        var bare := MotionCrowd3D.new()
        root.add_child(bare)
        report("problems", bare.get_problems())
        """,
        members=MEMBERS,
        errors=[
            "has 2 vectors.*each of the 3 characters",
            "vector 0 is NaN",
            "no character 3. It has 3",
            "`count` is -1",
            "`count` is 999,999.*Use several crowds",
            "Set `database`",
        ],
    )
    assert len(run["problems"]) == 1
