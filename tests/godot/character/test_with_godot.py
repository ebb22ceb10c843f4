"""Beside the rest of Godot: trees, cutscenes, ragdolls, walls, agents, and another way up."""

import math

import numpy as np
import pytest

from tests.godot.character.acting import Take

TREE = """
func give_tree(actor: Actor) -> AnimationTree:
    var graph := AnimationNodeBlendTree.new()
    var wave := AnimationNodeAnimation.new()
    wave.animation = "Aim"
    graph.add_node("ours", MotionMatchAnimationNode.new())
    graph.add_node("theirs", wave)
    graph.add_node("mix", AnimationNodeBlend2.new())
    graph.connect_node("mix", 0, "ours")
    graph.connect_node("mix", 1, "theirs")
    graph.connect_node("output", 0, "mix")
    var tree := AnimationTree.new()
    tree.tree_root = graph
    actor.model.add_child(tree)
    tree.anim_player = tree.get_path_to(actor.player)
    return tree
"""


@pytest.mark.parametrize("playback", [0, 1])
def test_in_a_tree_it_walks_as_it_does_alone_and_blends_with_the_rest(gym, playback):
    run = gym.play(
        f"""
        spawn("alone", "res://man.glb", "res://man.mmdb")
        var actor := Actor.new("res://man.glb", "res://man.mmdb", {{playback = {playback}}})
        var tree := give_tree(actor)
        actors.tree = actor
        root.add_child(actor)
        await hold(Vector3(0, 0, 1.4), 2)
        await hold(Vector3(4, 0, 0), 1)
        check(actor.matcher.get_problems().is_empty(), str(actor.matcher.get_problems()))
        tree.set("parameters/mix/blend_amount", 1.0)
        await hold(Vector3(4, 0, 0), 0.5)
        """,
        members=TREE,
    )
    alone, tree = Take(run["alone"]), Take(run["tree"])
    assert tree.bones[-205:-32] == pytest.approx(alone.bones[-205:-32], abs=0.01)
    assert np.ptp((tree.bones - tree.positions[:, None])[-25:, :2], axis=0).max() < 0.02
    assert tree.bones[-1, 3, 1] > 1.2


def test_a_tree_may_be_added_and_freed_while_it_plays(gym):
    run = gym.play(
        """
        var actor := spawn("hero", "res://man.glb", "res://man.mmdb")
        await hold(Vector3(0, 0, 1.4), 1)
        var tree := give_tree(actor)
        await hold(Vector3(0, 0, 1.4), 2)
        report("weight", actor.matcher.tree_weight)
        tree.free()
        await hold(Vector3(0, 0, 1.4), 2)
        """,
        members=TREE,
    )
    assert run["weight"] == pytest.approx(1)
    assert max(Take(run["hero"]).slide(*span) for span in ((2, 3), (4, 5))) < 0.1


@pytest.mark.parametrize("playback", [0, 1])
def test_it_fades_into_a_cutscene_and_shares_the_pose_by_its_influence(gym, playback):
    run = gym.play(f"""
        for key in ["cut", "faded", "half", "ours"]:
            spawn(key, "res://man.glb", "res://man.mmdb", {{playback = {playback}}})
        actors.cut.matcher.fade_time = 0
        await frames(30)
        actors.cut.matcher.active = false
        actors.faded.matcher.active = false
        actors.half.matcher.influence = 0.5
        for key in ["cut", "faded", "half"]:
            actors[key].player.play("Aim", 0)
        await frames(30)
    """)
    cut, faded, half, ours = (Take(run[key]) for key in ("cut", "faded", "half", "ours"))
    assert cut.largest_step(0.3, 1) > 0.5
    assert faded.largest_step(0.3, 1) < 0.16
    assert faded.bones[-1] == pytest.approx(cut.bones[-1], abs=1e-3)
    assert ours.bones[-1, 3, 1] + 0.1 < half.bones[-1, 3, 1] < cut.bones[-1, 3, 1] - 0.1


@pytest.mark.parametrize("playback", [0, 1])
def test_it_gets_up_from_how_and_where_the_ragdoll_lies(gym, playback):
    run = gym.play(f"""
        for clip in ["GetUpFront", "GetUpBack"]:
            var settings := {{playback = {playback}, bones = ["LeftToes", "RightToes", "Hips", "Head"]}}
            spawn(clip, "res://man.glb", "res://man.mmdb", settings)
        await frames(10)
        for clip: String in actors:
            actors[clip].controller = Actor.Controller.NONE
            actors[clip].matcher.active = false
            actors[clip].player.play(clip, 0)
            actors[clip].player.seek(0, true)
            actors[clip].player.pause()
            actors[clip].skeleton.set_bone_pose_position(0, Vector3(1, 0, 2))
            actors[clip].skeleton.set_bone_pose_rotation(0, Quaternion(Vector3.UP, 2.0))
        await frames(30)
        for actor: Actor in actors.values():
            var lying := actor.matcher.get_lying_transform("get_up")
            actor.global_position = lying.origin
            actor.model.global_basis = lying.basis
            actor.matcher.active = true
            check(actor.matcher.play_action("get_up"))
            actor.controller = Actor.Controller.MATCHER
        await frames(150)
    """)
    for clip in ("GetUpFront", "GetUpBack"):
        take = Take(run[clip])
        assert take.clips[-120] == clip
        assert take.positions[-1] == pytest.approx((1, 0, 2), abs=0.05)
        assert take.yaws[-1] == pytest.approx(2, abs=0.05)
        assert np.abs(np.diff(take.bones[-151:], axis=0)).max() < 0.06
        assert take.bones[-1, 3, 1] > 1.4


def test_it_slows_before_a_wall_that_it_sees(gym):
    run = gym.play("""
        box(Vector3(99, 3, 1), Vector3(0, 1, 8.75))
        spawn("blind", "res://man.glb", "res://man.mmdb")
        spawn("seeing", "res://man.glb", "res://man.mmdb", {sees_obstacles = true})
        await hold(Vector3(0, 0, 4), 5)
    """)
    speeds = {}
    for key in ("blind", "seeing"):
        way = Take(run[key]).positions[:, 2]
        assert way[-1] > 7.8
        speeds[key] = np.diff(way)[np.argmax(way > 7.8) - 1] * 60
    assert speeds["blind"] > 3.5 > 1.5 > speeds["seeing"]


def test_agents_that_avoid_go_round_each_other(gym):
    run = gym.play("""
        var region := NavigationRegion3D.new()
        region.navigation_mesh = NavigationMesh.new()
        region.navigation_mesh.vertices = [Vector3(-20, 0, -9), Vector3(20, 0, -9), Vector3(0, 0, 20)]
        region.navigation_mesh.add_polygon([0, 1, 2])
        root.add_child(region)
        for side in [-1, 1]:
            var actor := spawn(str(side), "res://man.glb", "res://man.mmdb")
            actor.position = Vector3(0.05, 0, 4) * side
            var agent := NavigationAgent3D.new()
            agent.avoidance_enabled = true
            actor.add_child(agent)
            actor.matcher.navigation_agent = agent
        for i in 10:
            await physics_frame
            OS.delay_msec(10)  # Godot builds its map on another thread.
        for actor: Actor in actors.values():
            actor.matcher.navigation_agent.target_position = actor.position * Vector3(1, 0, -1)
        await frames(540)
    """)
    one, other = Take(run["-1"]), Take(run["1"])
    assert np.linalg.norm(one.positions[-530:] - other.positions[-530:], axis=1).min() > 0.8
    assert one.positions[-1, 2] > 2.9
    assert other.positions[-1, 2] < -2.9


@pytest.mark.parametrize("playback", [0, 1])
def test_it_walks_all_round_a_small_planet(gym, playback):
    run = gym.play(f"""
        var planet := StaticBody3D.new()
        var ball := CollisionShape3D.new()
        ball.shape = SphereShape3D.new()
        ball.shape.radius = 4
        planet.add_child(ball)
        root.add_child(planet)
        var settings := {{playback = {playback}, controller = Actor.Controller.NONE}}
        settings.position = Vector3(0, 4, 0)
        var actor := spawn("hero", "res://man.glb", "res://man.mmdb", settings)
        for frame in 1000:
            await physics_frame
            actor.up_direction = actor.position.normalized()
            actor.matcher.desired_velocity = 1.4 * Vector3.RIGHT.cross(actor.up_direction)
            actor.velocity = actor.matcher.get_velocity() - actor.up_direction
            actor.move_and_slide()
            actor.quaternion = actor.matcher.get_orientation()
    """)
    take = Take(run["hero"])
    assert set(take.clips[60:]) == {"Walk"}
    assert np.ptp(np.unwrap(np.arctan2(*take.positions[:, 1:].T))) == pytest.approx(1.4 * 16.5 / 4, abs=0.3)
    heights = np.linalg.norm(take.bones[60:], axis=-1) - 4
    assert heights[:, 2] == pytest.approx(0.92, abs=0.08)
    assert heights[:, :2].min(axis=1) == pytest.approx(0.02, abs=0.04)
    assert np.linalg.norm(np.diff(take.bones[60:, :2], axis=0), axis=-1).min(axis=1).mean() * 60 < 0.12


def test_it_walks_on_a_wall_as_on_a_floor(gym):
    run = gym.play("""
        spawn("floor", "res://man.glb", "res://man.mmdb", {controller = Actor.Controller.NONE})
        spawn("wall", "res://man.glb", "res://man.mmdb", {controller = Actor.Controller.NONE})
        actors.wall.rotation.z = -PI / 2
        actors.wall.up_direction = Vector3.RIGHT
        for frame in 200:
            await physics_frame
            for actor: Actor in actors.values():
                var across := actor.up_direction.cross(Vector3.BACK)
                actor.matcher.desired_velocity = 1.4 * (Vector3.BACK if frame < 90 else across)
                actor.position += actor.matcher.get_velocity() / 60
                actor.quaternion = actor.matcher.get_orientation()
    """)
    x, y, z = Take(run["wall"]).bones.T
    assert pytest.approx(Take(run["floor"]).bones, abs=0.01) == np.array([-y, x, z]).T
    assert math.isclose(Take(run["floor"]).positions[-1, 0], 2.2, abs_tol=0.4)
