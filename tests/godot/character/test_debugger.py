"""MotionDebugger in a real Godot. What it records is replayed here, with no engine."""

import numpy as np
import pytest

import motion_match as mm

WATCH = """
    func watch(actor: Node, properties := {}) -> MotionDebugger:
        var debugger := MotionDebugger.new()
        for key in properties:
            debugger.set(key, properties[key])
        actor.add_child(debugger)
        return debugger

    func script_nodes(file: String) -> Array:
        return root.find_children("*", "", true, false).filter(func(node):
            return node.get_script() and node.get_script().resource_path.get_file() == file)
"""


def play(stage, body, **options):
    return stage.play(body, members=WATCH, **options)


def test_a_run_among_walls_replays_with_no_engine_bit_for_bit(stage):
    run = play(
        stage,
        """
        box(Vector3(40, 1, 40), Vector3(0, -0.5, 0))
        box(Vector3(40, 4, 1), Vector3(0, 0, 4))
        var debuggers := {}
        for kind in [
            ["player", {}],
            ["crossfading", {transition = MotionMatcherNode.TRANSITION_CROSSFADE}],
            ["direct", {playback = MotionMatcherNode.PLAYBACK_DIRECT, movement = 1}],
            ["own", {controller = Actor.Controller.OWN}],
        ]:
            var actor := spawn(kind[0], "res://man.glb", "res://man.mmdb", kind[1].merged({gravity = 9.8}))
            debuggers[kind[0]] = watch(actor, {show_panel = kind[0] == "player"})
        await hold(Vector3(0, 0, 4), 2)
        for actor in actors.values():
            actor.velocity.y = 4
            actor.matcher.weights = {trajectory_facing = 1.0}
        await hold(Vector3(1.4, 0, 0), 1.5)
        for actor in actors.values():
            actor.matcher.active = false
        await hold(Vector3.ZERO, 0.2)
        for actor in actors.values():
            actor.matcher.active = true
            actor.matcher.required_tags = ["crouch"]
        await hold(Vector3(-0.9, 0, 0), 1)
        for actor in actors.values():
            actor.matcher.playback = 1 - actor.matcher.playback
        await hold(Vector3.ZERO, 1)
        for key in debuggers:
            report(key + " file", debuggers[key].save_recording("res://runs/%s.mmrec" % key))
        """,
        fps=90,
    )
    database = mm.load(stage.folder / "man.mmdb")
    for key in ("player", "crossfading", "direct", "own"):
        recording = mm.Recording.load(run[f"{key} file"])
        assert recording._catalogues[0].file == str(stage.folder / "man.mmdb")
        assert mm.Replay(recording, database).compare().identical, key
        assert {"Run", "Jump", "CrouchWalk"} <= {entry.clip for entry in recording.entries}
        shown = [(frame["clip"], pytest.approx(frame["time"])) for frame in run[key][-60:]]
        assert [(frame.clip, frame.time) for frame in recording][-60:] == shown


def test_scrubbing_shows_an_earlier_frame_and_the_game_then_goes_on_untouched(stage):
    run = play(
        stage,
        """
        var debugger := watch(spawn("watched", "res://man.glb", "res://plain.mmdb"))
        spawn("alone", "res://man.glb", "res://plain.mmdb")
        var camera := Camera3D.new()
        root.add_child(camera)
        await hold(Vector3(1.4, 0, 0), 2)
        await hold(Vector3(0, 0, 4), 1.5)
        report("live", debugger.get_report())
        debugger.scrub(1.5)
        await frames(3)
        var copy: Skeleton3D = script_nodes("ghost.gd")[0].get_child(0)
        report("ghost", actors.watched.bones.map(func(bone):
            return copy.global_transform * copy.get_bone_global_pose(copy.find_bone(bone)).origin))
        report("scrubbed", debugger.get_report())
        report("during", [paused, actors.watched.skeleton.visible, camera.current])
        debugger.step_switches(1)
        report("switch", debugger.get_report())
        debugger.resume()
        report("after", [paused, actors.watched.skeleton.visible, camera.current])
        await hold(Vector3.ZERO, 1)
        """,
    )
    live, scrubbed, switch = run["live"], run["scrubbed"], run["switch"]
    assert (live["clip"], scrubbed["clip"], switch["clip"]) == ("Run", "Walk", "Run")
    assert [entry["clip"] for entry in live["history"]][-1] == "Run"
    assert 0 < live["frame_microseconds"] < 1e5
    assert switch["reason"].startswith("Switched") and switch["continuing"]["clip"] == "Walk"
    assert "tag" in {each["verdict"] for each in live["verdicts"]}
    then = [
        frame["bones"] for frame in run["watched"][80:100] if abs(frame["time"] - scrubbed["time"]) < 1e-5
    ]
    assert np.abs(np.array(then) - run["ghost"]).max() < 0.002
    assert (run["during"], run["after"]) == ([True, False, False], [False, True, True])
    assert run["watched"][-1]["bones"] == run["alone"][-1]["bones"]


def test_off_it_adds_nothing_and_it_outlives_its_matcher(stage):
    run = play(
        stage,
        """
        var actor := spawn("man", "res://man.glb", "res://man.mmdb")
        await frames(3)
        var nodes := root.find_children("*", "", true, false).size() + 1
        var debugger := watch(actor, {enabled = false})
        await frames(3)
        report("off", [debugger.get_report(), debugger.is_processing_internal(), debugger.save_recording()])
        debugger.enabled = true
        await frames(10)
        report("on", [script_nodes("overlay.gd").size(), script_nodes("lines.gd").size()])
        debugger.step(-2)
        debugger.enabled = false
        await frames(10)
        var added := root.find_children("*", "", true, false).size() - nodes
        report("off again", [added, paused, debugger.get_report().end])

        debugger.enabled = true
        await frames(3)
        debugger.step(-1)
        actor.matcher.database = load("res://in_place.mmdb")
        debugger.resume()
        await frames(5)
        report("other database", debugger.get_report().end)
        debugger.step(-1)
        debugger.reparent(root)
        debugger.matcher = actor.matcher
        await frames(3)
        debugger.step(-1)
        actor.free()
        await frames(3)
        report("freed", [paused, script_nodes("lines.gd").size()])
        """,
        errors=["is not recording"],
    )
    assert run["off"] == [{}, False, ""]
    assert run["on"] == [1, 1]
    assert run["off again"] == [0, False, pytest.approx(9 / 60)]
    assert run["other database"] < 6 / 60
    assert run["freed"] == [False, 0]
