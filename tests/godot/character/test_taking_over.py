"""What happened to a body while the matcher was not driving it is no momentum."""

import numpy as np
import pytest

from tests.godot.character.acting import Take


def test_a_body_that_was_put_somewhere_else_stays_there(stage):
    run = stage.play("""
        for way in ["ragdoll", "early", "paused", "pooled", "unasked"]:
            for jump in [0.05, 0.5, 1.0]:
                spawn("%s %s" % [way, jump], "res://man.glb", "res://man.mmdb", {playback = 1})
        await frames(10)
        for key: String in actors:
            var actor: Actor = actors[key]
            actor.controller = Actor.Controller.NONE
            actor.matcher.active = key.get_slice(" ", 0) not in ["ragdoll", "early"]
            if key.begins_with("paused"):
                actor.matcher.process_mode = Node.PROCESS_MODE_DISABLED
            elif key.begins_with("pooled"):
                root.remove_child(actor)
        await frames(10)
        for late in [false, true]:
            for key: String in actors:
                if late != (key.get_slice(" ", 0) in ["early", "unasked"]):
                    actors[key].position.x += float(key.get_slice(" ", 1))
            if not late:
                await frames(1)
        for actor: Actor in actors.values():
            if not actor.is_inside_tree():
                root.add_child(actor)
            actor.matcher.process_mode = Node.PROCESS_MODE_INHERIT
            actor.matcher.active = true
        await physics_frame
        await process_frame
        for actor: Actor in actors.values():
            actor.controller = Actor.Controller.MATCHER
        await frames(60)
    """)
    ends = {key: Take(frames).positions[-1, 0] - float(key.split()[1]) for key, frames in run.reports.items()}
    assert ends == pytest.approx(dict.fromkeys(ends, 0), abs=0.01)
    assert {clip for frames in run.reports.values() for clip in Take(frames).clips} == {"Idle"}


def test_a_body_that_was_really_moving_keeps_its_momentum(stage):
    run = stage.play("""
        var actor := spawn("hero", "res://man.glb", "res://man.mmdb", {active = false})
        actor.controller = Actor.Controller.NONE
        for i in 20:
            await physics_frame
            actor.position.z += 4.0 / 60
        await process_frame
        actor.matcher.active = true
        await physics_frame
        report("speed", actor.matcher.get_velocity().z)
    """)
    assert run["speed"] == pytest.approx(4, abs=0.2)


def test_a_ragdolls_pose_stays_where_it_lies_when_the_body_is_brought_to_it(stage):
    run = stage.play(
        """
        for way in ["ragdoll", "early", "cutscene"]:
            spawn(way, "res://man.glb", "res://man.mmdb", {controller = Actor.Controller.NONE})
        await frames(10)
        var dolls := []
        for key: String in actors:
            actors[key].matcher.active = false
            dolls.append(Doll.new())
            dolls[-1].in_world = key != "cutscene"
            actors[key].skeleton.add_child(dolls[-1])
        await frames(10)
        actors.early.position.x = 1
        await frames(1)
        for doll: Doll in dolls:
            doll.active = false
        actors.ragdoll.position.x = 1
        actors.cutscene.position.x = 1
        for actor: Actor in actors.values():
            actor.matcher.active = true
        await frames(60)
        """,
        members="""
        class Doll extends SkeletonModifier3D:
            var in_world := true
            func _process_modification_with_delta(_delta: float) -> void:
                var skeleton := get_skeleton()
                var hips := skeleton.find_bone("Hips")
                var pose := skeleton.get_bone_global_pose(hips)
                pose.origin = skeleton.to_local(Vector3(1, 0.3, 0)) if in_world else Vector3(0, 0.3, 0)
                skeleton.set_bone_global_pose(hips, pose)
        """,
    )
    for key, frames in run.reports.items():
        hips = Take(frames).bones[-58:, 2]
        assert np.abs(hips[:, 0] - 1).max() < 0.1, key
