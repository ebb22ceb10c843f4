import numpy as np
import pytest

from tests.godot.character.acting import Take


@pytest.fixture(scope="module")
def takes(stage):
    run = stage.play(
        """
        var lanes := ["wall", "wall_root_motion", "platform", "slope", "stairs", "unplaced", "jump"]
        for i in lanes.size():
            spawn(lanes[i], "res://man.glb", "res://man.mmdb", {"gravity": 9.8}).position.x = 10 * i
        box(Vector3(200, 1, 200), Vector3(0, -0.5, 0))
        box(Vector3(16, 4, 1), Vector3(5, 2, 3))
        actors.wall_root_motion.matcher.movement = MotionMatcherNode.MOVEMENT_ROOT_MOTION

        var platform := box(Vector3(4, 1, 4), Vector3(20, 2, 0), Platform.new())
        actors.platform.position.y = 2.5

        box(Vector3(4, 1, 40), Vector3(30, -0.5 / cos(0.3), 1)).rotation.x = -0.3

        # The capsule rides a ramp, and the feet find the steps.
        var ramp := box(Vector3(16, 1, 40), Vector3(45, -0.5 / cos(atan(0.4)), 0.8))
        ramp.rotation.x = -atan(0.4)
        for i in 30:
            box(Vector3(16, 0.16, 0.4), Vector3(45, 0.08 + 0.16 * i, 1.2 + 0.4 * i)).collision_layer = 2
        actors.stairs.matcher.ground_mask = 2
        actors.unplaced.matcher.ground_placement = false

        await hold(Vector3.ZERO, 1)
        for key in lanes:
            actors[key].stick = Vector3.ZERO if key in ["platform", "jump"] else Vector3(0, 0, 1.2)
        actors.jump.velocity.y = 5
        await frames(300)
    """,
        members="""
        class Platform extends AnimatableBody3D:
            func _physics_process(delta: float) -> void:
                position.z += 1.5 * delta
    """,
    )
    return {key: Take(frames) for key, frames in run.reports.items()}


@pytest.mark.parametrize("key", ["wall", "wall_root_motion"])
def test_it_does_not_run_on_the_spot_against_a_wall(takes, key):
    assert takes[key].clip_at(2.2) == "Walk"
    assert set(takes[key].clips[-60:]) == {"Idle"}


def test_it_stands_on_a_moving_platform(takes):
    take = takes["platform"]
    assert take.velocity(2, 6) == pytest.approx([0, 0, 1.5], abs=0.01)
    assert set(take.clips[60:]) == {"Idle"}
    assert take.slide(1, 6, (0, 0, 1.5)) < 0.01


def clearance(take, ground):
    """How high each toe is over the ground whenever it is still."""
    toes = take.bones[take.span(3, 6), :2]
    still = np.linalg.norm(np.diff(toes, axis=0), axis=-1) < 0.001
    assert still.sum() > 60
    return (toes[..., 1] - ground(toes[..., 2]))[1:][still]


def test_feet_stand_on_a_slope(takes):
    heights = clearance(takes["slope"], lambda z: (z - 1) * np.tan(0.3))
    assert heights == pytest.approx(0.025, abs=0.02)


def test_feet_stand_on_the_steps_of_stairs(takes):
    def steps(z):
        return 0.16 * (np.floor((z - 1) / 0.4) + 1)

    assert np.median(np.abs(clearance(takes["stairs"], steps) - 0.025)) < 0.01
    toes = takes["unplaced"].bones[180:, :2]
    assert (toes[..., 1] - steps(toes[..., 2])).min() < -0.03, "without the rays they go through the steps"


def test_it_jumps_falls_and_lands(takes):
    clips = takes["jump"].clips
    assert [clip for clip, before in zip(clips[1:], clips, strict=False) if clip != before][-3:] in (
        ["Jump", "Land", "Idle"],
        ["Fall", "Land", "Idle"],
    )
    assert takes["jump"].clip_at(1.2) == "Jump"


def test_it_walks_a_path_and_an_agents_route(stage):
    run = stage.play("""
        var path := Path3D.new()
        path.curve = Curve3D.new()
        for point in [Vector3(0, 0, -4), Vector3(0, 0, 3), Vector3(3, 0, 3)]:
            path.curve.add_point(point)
        path.position.x = 0.1
        root.add_child(path)
        spawn("path", "res://man.glb", "res://man.mmdb", {"route": path})
        spawn("points", "res://man.glb", "res://man.mmdb").matcher.follow_path([Vector3(-2, 0, 2)])

        var region := NavigationRegion3D.new()
        region.navigation_mesh = NavigationMesh.new()
        var corners := [[-1, -1], [1, -1], [1, 3], [-1, 5], [5, 3], [5, 5]]
        region.navigation_mesh.vertices = corners.map(func(c): return Vector3(c[0], 0, c[1]))
        region.navigation_mesh.add_polygon([0, 1, 2, 3])
        region.navigation_mesh.add_polygon([3, 2, 4, 5])
        NavigationServer3D.map_set_use_async_iterations(root.world_3d.navigation_map, false)
        NavigationServer3D.region_set_use_async_iterations(region.get_rid(), false)
        root.add_child(region)
        var agent := NavigationAgent3D.new()
        spawn("agent", "res://man.glb", "res://man.mmdb", {"navigation_agent": agent}).add_child(agent)
        await frames(10)
        agent.target_position = Vector3(4, 0, 4)
        await frames(480)
        check(agent.is_navigation_finished(), "the agent has arrived")
        path.free()
        await frames(2)
    """)
    for key, end in {"path": (3.1, 0, 3), "points": (-2, 0, 2), "agent": (4, 0, 4)}.items():
        take = Take(run[key])
        assert take.positions[-1] == pytest.approx(end, abs=0.1), key
        assert (take.clip_at(1.2), take.clips[-1]) == ("Walk", "Idle"), key
        assert take.positions[:, 2].min() > -0.05, "it joins a path where that is nearest"
    x, _, z = Take(run["agent"]).positions.T
    assert not np.any((x > 1.3) & (z < 2.7)), "it goes round the corner"


def test_a_path_goes_on_after_a_new_binding_and_a_restored_state(stage):
    run = stage.play("""
        for key in ["rebound", "restored"]:
            var matcher := spawn(key, "res://man.glb", "res://man.mmdb").matcher
            matcher.follow_path([Vector3(0, 0, 1), Vector3(0, 0, 2), Vector3(9, 0, 2)])
        await frames(210)
        var saved: PackedByteArray = actors.restored.matcher.save_state()
        actors.restored.matcher.follow_path([])
        actors.restored.matcher.restore_state(saved)
        for actor in actors.values():
            actor.matcher.playback = MotionMatcherNode.PLAYBACK_DIRECT
        await frames(90)
    """)
    for key in ("rebound", "restored"):
        assert Take(run[key]).velocity(4, 4.9) == pytest.approx((1.4, 0, 0), abs=0.1), key


def test_a_misspelt_clip_or_channel_spoils_no_other_choice(stage):
    run = stage.play(
        """
        var choices := {"excluded_clips": ["Idle"], "weights": {"nothing": 1}}
        spawn("channel", "res://man.glb", "res://man.mmdb", choices)
        choices = {"excluded_clips": ["nothing"], "weights": {"trajectory_position": 7}}
        var matcher := spawn("clip", "res://man.glb", "res://man.mmdb", choices).matcher
        await frames(10)
        var state := matcher.save_state().hex_encode()
        report("weighted", state.contains('"trajectory_position":7'.to_utf8_buffer().hex_encode()))
        """,
        errors=['no clip "nothing"', 'no channel "nothing"'],
    )
    assert run["weighted"]
    assert Take(run["channel"]).clips[-1] != "Idle"


def test_feet_do_not_stand_on_what_the_character_carries(stage):
    run = stage.play("""
        box(Vector3(20, 1, 20), Vector3(0, -0.5, 0))
        spawn("plain", "res://man.glb", "res://man.mmdb")
        var laden := spawn("laden", "res://man.glb", "res://man.mmdb")
        laden.position.x = 5
        await hold(Vector3.ZERO, 0.5)
        for height in [0.1, 0.2]:
            var tray := box(Vector3(2, 0.02, 2), Vector3(5, height, 0))
            laden.add_collision_exception_with(tray)
            tray.reparent(laden.model)
        await hold(Vector3.ZERO, 1.5)
    """)
    plain, laden = (Take(run[key]).bones[-1, :2, 1] for key in ("plain", "laden"))
    assert laden == pytest.approx(plain, abs=0.005)
