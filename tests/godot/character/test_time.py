from pathlib import Path

import numpy as np
import pytest

from tests.godot.character.acting import Take


@pytest.mark.parametrize(("physics", "fps"), [(30, 144), (60, 30)])
def test_a_planted_foot_is_steady_at_any_rates(stage, physics, fps):
    run = stage.play(
        f"""
        Engine.physics_ticks_per_second = {physics}
        physics_interpolation = true
        await frames(1)
        for mode in 2:
            spawn("mode%d" % mode, "res://man.glb", "res://man.mmdb", {{"playback": mode}})
        spawn("own", "res://man.glb", "res://man.mmdb", {{"controller": Actor.Controller.OWN}})
        var mover := spawn("process", "res://man.glb", "res://man.mmdb", {{"controller": 2}})
        mover.physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
        await hold(Vector3(0, 0, 1.4), 4)
        """,
        fps=fps,
    )
    for key, frames in run.reports.items():
        take = Take(frames, fps)
        assert set(take.clips[2 * fps :]) == {"Walk"}, key
        assert take.velocity(2, 4) == pytest.approx([0, 0, 1.4], abs=0.02), key
        assert take.slide(2, 4) < 0.03, key


def test_blends_and_locks_follow_the_time_scale_and_the_pause(stage):
    run = stage.play("""
        for key in ["normal", "slow", "slow_player", "frozen"]:
            spawn(key, "res://man.glb", "res://man.mmdb")
        await hold(Vector3(0, 0, 1.4), 0.3)
        actors.slow.matcher.time_scale = 0.25
        actors.slow_player.player.speed_scale = 0.25
        actors.frozen.matcher.time_scale = 0
        await frames(240)
        actors.frozen.matcher.time_scale = 1
        await frames(30)
        paused = true
        var time: float = actors.normal.matcher.get_time()
        await frames(30)
        check(actors.normal.matcher.get_time() == time, "paused")
        paused = false
        await frames(30)
    """)
    normal, slow, slow_player, frozen = (
        Take(run[key]) for key in ("normal", "slow", "slow_player", "frozen")
    )
    assert np.ptp(frozen.bones[20:258], axis=0).max() < 1e-5
    assert frozen.largest_step(0, 6) < 0.08
    assert normal.largest_step(0, 6) < 0.08
    for take in slow, slow_player:
        # 240 frames at a quarter speed are 60 frames.
        assert np.abs(take.bones[257] - normal.bones[77]).max() < 0.05


def test_nothing_changes_before_ready_or_on_extra_calls_and_bad_numbers_are_refused(stage):
    run = stage.play(
        """
        var early := MotionMatcherNode.new()
        early.database = load("res://man.mmdb")
        early.desired_velocity = Vector3(0, 0, 1)
        early.reset()
        report("early", [early.get_velocity(), early.get_clip(), early.get_time()])
        early.free()
        spawn("plain", "res://man.glb", "res://man.mmdb")
        var pestered := spawn("pestered", "res://man.glb", "res://man.mmdb")
        await hold(Vector3(0, 0, 1.4), 0.1)
        for i in 90:
            await process_frame
            pestered.matcher.get_velocity()
            pestered.matcher.get_yaw()
            pestered.skeleton.advance(0)
            pestered.player.advance(0)
        pestered.matcher.desired_velocity = Vector3(NAN, 0, 0)
        pestered.matcher.time_scale = -1
        pestered.matcher.blend_time = NAN
        pestered.matcher.turn_rate = -3
        await frames(30)
        """,
        errors=["desired_velocity: the value is NaN", "time_scale is -1", "blend_time", "turn_rate"],
    )
    assert run["early"] == [[0, 0, 0], "", 0]
    assert np.abs(Take(run["plain"]).bones - Take(run["pestered"]).bones).max() < 1e-3


def test_a_reset_after_a_teleport_leaves_no_momentum(stage):
    run = stage.play("""
        var hero := spawn("hero", "res://man.glb", "res://man.mmdb")
        await hold(Vector3(0, 0, 4), 2)
        hero.matcher.reset()
        hero.matcher.desired_velocity = Vector3.ZERO
        hero.position = Vector3(50, 0, 0)
        hero.model.rotation.y = 1
        await hold(Vector3.ZERO, 1)
    """)
    take = Take(run["hero"])
    assert set(take.clips[120:]) == {"Idle"}
    assert take.positions[-1] == pytest.approx([50, 0, 0])
    assert take.yaws[-1] == pytest.approx(1)
    assert take.slide(2.05, 3) < 0.01


def test_a_reset_between_interpolated_physics_steps_leaves_no_foot_behind(stage):
    run = stage.play(
        """
        physics_interpolation = true
        var hero := spawn("hero", "res://man.glb", "res://man.mmdb")
        await hold(Vector3.ZERO, 0.5)
        hero.position = Vector3(0, -1.15, 0.5)
        hero.reset_physics_interpolation()
        hero.matcher.reset()
        await frames(40)
    """,
        fps=144,
    )
    take = Take(run["hero"], 144)
    feet = take.bones[:, :2] - take.positions[:, None]
    assert np.ptp(feet, axis=0).max() < 0.01


def test_a_steady_frame_runs_no_python(project, stage):
    project.copy(Path(__file__).with_name("actor.gd"))
    for name in "man.glb", "man.mmdb":
        project.copy(stage.folder / name)
    project.write(
        "addons/motion_match/nodes/spy.py",
        """
        import sys
        from addons.motion_match.bridge import RefCounted, exposed

        @exposed
        class Spy(RefCounted):
            def watch(self) -> None:
                self._called = called = []
                sys.setprofile(lambda at, event, _: event == "call" and called.append(at.f_code.co_name))

            def entries(self) -> list[str]:
                sys.setprofile(None)
                return [name for name in self._called if name.startswith("on_")]
        """,
    )
    run = project.run("""
        var actors := []
        for settings in [{"playback": 0}, {"playback": 1}, {"active": false}]:
            actors.append(load("res://actor.gd").new("res://man.glb", "res://man.mmdb", settings))
            root.add_child(actors[-1])
        await frames(2)
        var reader: PoseReader = actors[0].matcher.pose_reader
        reader.get_bone_position("left_foot")
        actors[0].matcher.excluded_tags.append("crouch")
        actors[0].matcher.weights.trajectory_position = 3
        await frames(1)
        var spy := Spy.new()
        spy.watch()
        for i in 180:
            for actor in actors:
                actor.stick = Vector3(0, 0, i / 45.0)
            reader.get_bone_velocity("left_foot")
            await process_frame
        report("entries", spy.entries())
        report("clip", actors[0].matcher.get_clip())
    """)
    assert run["clip"] == "Run"
    assert run["entries"] == ["on_call"], "only the call that asks"


def test_far_and_unseen_characters_are_posed_less_often_and_move_the_same(stage):
    run = stage.play("""
        root.add_child(Camera3D.new())
        var detail := {"reduced_distance": 20, "far_distance": 40, "reduce_when_unseen": true}
        for row in [["near", -5], ["reduced", -30], ["far", -60], ["unseen", 10]]:
            spawn(row[0], "res://man.glb", "res://man.mmdb", detail).position.z = row[1]
        spawn("aside", "res://man.glb", "res://man.mmdb", detail).position = Vector3(0, 15, -5)
        spawn("at the edge", "res://man.glb", "res://man.mmdb", detail).position = Vector3(0, -5, -5)
        spawn("exact", "res://man.glb", "res://man.mmdb").position.z = 10
        await hold(Vector3(1.4, 0, 0), 4)
        for key in actors:
            report(key + " at", actors[key].position.x)
    """)
    expected = {"near": 1, "at the edge": 1, "exact": 1, "reduced": 1, "far": 3, "unseen": 8, "aside": 8}
    for key, frames_a_pose in expected.items():
        take = Take(run[key])
        assert np.count_nonzero(np.diff(take.times)) == pytest.approx(240 / frames_a_pose, abs=2), key
        assert take.clips[-1] == "Walk", key
        assert run[f"{key} at"] == pytest.approx(run["exact at"], abs=1e-3)
