"""A crowd on ground whose height is known, among walls, each other, and characters of their own."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist

CROWD = """
func crowd_of(count: int, properties := {}) -> MotionCrowd3D:
    var crowd := MotionCrowd3D.new()
    var model: Node = Actor.new("res://man.glb", "res://man.mmdb")
    var scene := PackedScene.new()
    for part in model.model.find_children("*", "", true, false):
        part.owner = model.model
    scene.pack(model.model)
    model.free()
    crowd.database = load("res://man.mmdb")
    crowd.model = scene
    crowd.count = count
    for key in properties:
        crowd.set(key, properties[key])
    root.add_child(crowd)
    return crowd

func watch(crowd: MotionCrowd3D, count: int) -> Dictionary:
    var seen := {places = [], toes = [], arrived = [], steps = []}
    for frame in count:
        await process_frame
        seen.places.append(crowd.get_positions())
        seen.toes.append([crowd.get_bone_position(0, "left_toe"), crowd.get_bone_position(0, "RightToes")])
        seen.arrived.append_array(crowd.get_events("arrived"))
        seen.steps.append_array(crowd.get_events("footstep_left"))
    return seen
"""


@pytest.mark.parametrize("origin", [(0, 0, 0), (30, 5, -7)])
def test_it_climbs_steps_with_its_feet_on_them_and_stops_at_a_wall(gym, origin):
    run = gym.play(
        f"""
        var origin := Vector3{origin}
        box(Vector3(9, 1, 30), origin + Vector3(0, -0.5, 0))
        for step in 6:
            box(Vector3(4, 0.15, 8), origin + Vector3(0, 0.075 + 0.15 * step, 6 + 0.4 * step))
        box(Vector3(4, 3, 0.1), origin + Vector3(0, 2, 7.05))
        box(Vector3(4, 0.2, 20), origin + Vector3(0, 3.5, 0))
        var crowd := crowd_of(1, {{ground_mask = 1, position = origin}})
        crowd.set_velocities([Vector3(0, 0, 1.2)])
        report("seen", await watch(crowd, 500))
        report("clip", crowd.get_clip(0))
        """,
        members=CROWD,
    )
    places, toes = np.array(run["seen"]["places"])[:, 0], np.array(run["seen"]["toes"])
    assert places[-1] == pytest.approx((0, 0.9, 6.75), abs=0.05)
    assert np.abs(np.diff(places[:, 1])).max() < 0.05
    above = toes[..., 1] - 0.15 * np.clip(np.floor((toes[..., 2] - 2) / 0.4) + 1, 0, 6)
    assert np.percentile(above, 2) > -0.02
    assert np.percentile(above.min(axis=1), 80) < 0.07
    assert run["clip"] == "Idle"
    assert 5 <= len(run["seen"]["steps"]) <= 10


def test_they_cross_a_ring_without_touching_whatever_the_threads(gym):
    run = gym.play(
        """
        for threads in [1, 3]:
            var crowd := crowd_of(40, {avoidance_radius = 0.28, threads = threads})
            for i in 40:
                var place := Vector3(0, 0, 9).rotated(Vector3.UP, i * TAU / 40)
                crowd.place(i, place)
                crowd.set_goal(i, -place)
            crowd.set_obstacles([Vector3(3, 0, 0)], 1.0)
            report(str(threads), await watch(crowd, 1500))
            crowd.free()
        """,
        members=CROWD,
    )
    places = np.array(run["1"]["places"])
    assert run["1"] == run["3"]
    assert sorted(run["1"]["arrived"]) == list(range(40))
    assert places[-1] == pytest.approx(-places[0], abs=0.4)
    assert min(pdist(frame).min() for frame in places) > 0.36
    assert np.linalg.norm(places - (3, 0, 0), axis=-1).min() > 1.1


def test_they_find_their_way_round_a_wall(gym):
    run = gym.play(
        """
        var region := NavigationRegion3D.new()
        root.add_child(region)
        box(Vector3(30, 1, 30), Vector3(0, -0.5, 0)).reparent(region)
        box(Vector3(12, 3, 0.4), Vector3(0, 1.5, 4)).reparent(region)
        region.navigation_mesh = NavigationMesh.new()
        region.bake_navigation_mesh(false)
        var crowd := crowd_of(12, {ground_mask = 1, avoidance_radius = 0.28})
        var goals := crowd.get_positions()
        for i in 12:
            goals[i].z += 9
        crowd.set_goals(goals)
        for i in 10:
            await physics_frame
            OS.delay_msec(10)  # Godot builds its map on another thread.
        report("goals", goals)
        report("seen", await watch(crowd, 1400))
        """,
        members=CROWD,
    )
    places = np.array(run["seen"]["places"])
    assert sorted(run["seen"]["arrived"]) == list(range(12))
    assert places[-1] == pytest.approx(np.array(run["goals"]), abs=0.6)
    assert np.abs(places[np.abs(places[..., 2] - 4) < 0.2][:, 0]).min() > 6.2


@pytest.mark.parametrize("playback", [0, 1])
def test_a_member_becomes_a_character_and_goes_back_with_no_pop(gym, playback):
    run = gym.play(
        f"""
        var crowd := crowd_of(2, {{position = Vector3(5, 0, 3), rotation = Vector3(0, 1, 0)}})
        crowd.set_velocities([Vector3(1, 0, 1), Vector3.ZERO])
        var bones := ["LeftToes", "RightToes", "Hips", "LeftHand"]
        var seen := []
        for frame in 200:
            await process_frame
            if frame > 100 and frame <= 150:
                seen.append(actors.hero.frames[-1].bones)
            else:
                seen.append(bones.map(func(bone): return crowd.to_global(crowd.get_bone_position(0, bone))))
            if frame == 100:
                var settings := {{playback = {playback}, controller = Actor.Controller.MATCHER_IN_PROCESS}}
                settings.transform = crowd.get_member_transform(0)
                var hero := spawn("hero", "res://man.glb", "res://man.mmdb", settings)
                crowd.lend(0, hero.matcher)
                hero.stick = hero.matcher.desired_velocity
            elif frame == 150:
                crowd.take_back(0, actors.hero.matcher)
                actors.hero.free()
        report("seen", seen)
        """,
        members=CROWD,
    )
    jolts = np.linalg.norm(np.diff(run["seen"], 2, axis=0), axis=-1).max(axis=1)
    assert jolts[96:].max() < 1.2 * jolts[36:96].max()


def test_what_is_wrong_is_said_and_changes_nothing(gym):
    run = gym.play(
        """
        var crowd := crowd_of(2, {avoidance_radius = 0.3})
        crowd.place(1, Vector3.ZERO)
        crowd.set_goal(2, Vector3.ONE)
        crowd.set_goal(0, Vector3.INF)
        crowd.set_obstacles([Vector3.INF])
        crowd.get_events("fotstep")
        crowd.lend(0, null)
        await frames(120)
        report("places", crowd.get_positions())
        """,
        members=CROWD,
        errors=["no character 2", "goal is not finite", "set_obstacles", '"fotstep"', "not playing"],
    )
    assert pdist(run["places"]) == pytest.approx(0.6, abs=0.05)
