"""Climbs, hands, aim and paired moves, as they are drawn in both playbacks."""

import math

import numpy as np
import pytest

from tests.godot.character.acting import Take
from tools.mannequin.stunts import MANTLE_HEIGHT

MEN = """
func man(key: String, at: Vector3, playback: int) -> Actor:
    var bones := ["LeftHand", "RightHand", "Hips", "RightUpperArm"]
    return spawn(key, "res://man.glb", "res://man.mmdb", {playback = playback, position = at, bones = bones})

func marker(parent: Node, at: Vector3) -> Marker3D:
    var made := Marker3D.new()
    made.position = at
    parent.add_child(made)
    return made
"""


def test_a_ledge_finder_mantles_and_vaults(gym):
    boxes = [(share * MANTLE_HEIGHT, 3) for share in (0.7, 1, 1.4)] + [(0.9, 0.3), (4, 3)]
    run = gym.play(
        f"""
        box(Vector3(99, 1, 99), Vector3(0, -0.5, 0))
        var boxes := {[list(each) for each in boxes]}
        for i in 2 * boxes.size():
            var size := Vector3(2, boxes[i / 2][0], boxes[i / 2][1])
            box(size, Vector3(3 * i, size.y / 2, 0.8 + size.z / 2))
            var actor := man(str(i), Vector3(3 * i, 0, 0), i % 2)
            actor.gravity = 9.8
            actor.add_child(LedgeFinder.new())
        await frames(20)
        await physics_frame
        report("refusals", actors.values().map(func(actor: Actor) -> String:
            actor.get_child(-1).climb()
            return actor.matcher.get_refusal()))
        await frames(150)
        """,
        members=MEN,
    )
    assert run["refusals"] == [""] * 8 + ["the ledge is too high"] * 2
    for index in range(8):
        take, (height, depth) = Take(run[str(index)]), boxes[index // 2]
        assert ("Vault" if depth < 1 else "Mantle") in take.clips
        assert take.clips[-1] == "Idle"
        assert take.positions[-1, 1] == pytest.approx(0 if depth < 1 else height, abs=0.03)
        assert take.positions[-1, 2] > 0.9 + (depth if depth < 1 else 0)
        off_the_edge = np.hypot(take.bones[:, :2, 1] - height, take.bones[:, :2, 2] - 0.8).max(axis=1)
        assert np.count_nonzero(off_the_edge < 0.08) > (5 if depth < 1 else 18)
        assert np.abs(np.diff(take.bones[20:, 2], axis=0)).max() < 0.14


@pytest.mark.parametrize("playback", [0, 1])
def test_a_hand_holds_a_rifle_that_the_other_aims_and_the_reader_sees_it(gym, playback):
    run = gym.play(
        f"""
        var actor := man("hero", Vector3.ZERO, {playback})
        var hand := BoneAttachment3D.new()
        hand.bone_name = "RightHand"
        actor.skeleton.add_child(hand)
        var grip := marker(hand, Vector3(0, 0, 0.05))
        await frames(5)
        var reader := actor.matcher.pose_reader
        reader.drawn = true
        check(actor.matcher.play_action("aim"))
        await frames(30)
        check(actor.matcher.hold_hand("left", grip), actor.matcher.get_refusal())
        actor.matcher.aim_direction = Vector3(1, 0.4, 1)
        await hold(Vector3(0, 0, 1.4), 2)
        report("read", [reader.get_bone_position("left_hand"), reader.get_bone_transform("RightHand").origin])
        report("drawn", actor.frames[-1].bones.slice(0, 2))
        check(not actor.matcher.hold_hand("right", marker(root, Vector3(9, 0, 0))))
        report("far", actor.matcher.get_refusal())
        grip.free()
        await frames(40)
        report("freed", actor.matcher.get_refusal())
        """,
        members=MEN,
    )
    take = Take(run["hero"])
    gaps = np.linalg.norm(take.bones[:, 0] - take.bones[:, 1], axis=1)
    assert gaps[90:150] == pytest.approx(0.05, abs=0.005)
    assert gaps[-1] > 0.1
    arm = take.bones[140, :2].mean(axis=0) - take.bones[140, 2]
    assert math.atan2(arm[0], arm[2]) == pytest.approx(math.pi / 4, abs=0.35)
    assert np.array(run["read"]) == pytest.approx(np.array(run["drawn"]), abs=1e-4)
    assert "reach" in run["far"]
    assert "freed" in run["freed"]


def test_a_pair_meets_and_keeps_in_step_though_one_is_slowed(gym):
    run = gym.play(
        """
        var one := man("one", Vector3.ZERO, 0)
        var other := man("other", Vector3(1.2, 0, 0.6), 1)
        await frames(10)
        check(not one.matcher.play_pair("handshake", null))
        check(one.matcher.play_pair("handshake", other.matcher), one.matcher.get_refusal())
        one.matcher.time_scale = 0.8
        await frames(100)
        other.matcher.play_action("hit")
        await frames(3)
        report("left", one.matcher.get_action())
        """,
        members=MEN,
    )
    one, other = Take(run["one"]), Take(run["other"])
    assert one.times[20:105] == pytest.approx(other.times[20:105], abs=0.02)
    assert np.linalg.norm(one.bones[60:90, 1] - other.bones[60:90, 1], axis=1).max() < 0.25
    assert run["left"] == ""


@pytest.mark.parametrize("playback", [0, 1])
def test_climbing_aiming_and_holding_are_the_same_after_a_rollback(gym, playback):
    run = gym.play(
        f"""
        box(Vector3(2, 1, 3), Vector3(0, 0.5, 2.3))
        var actor := man("hero", Vector3.ZERO, {playback})
        actor.add_child(LedgeFinder.new())
        await frames(10)
        await physics_frame
        check(actor.get_child(-1).climb())
        await frames(20)
        var saved := [actor.matcher.save_state(), actor.position, actor.model.rotation]
        for again in 2:
            actor.position = saved[1]
            actor.model.rotation = saved[2]
            check(actor.matcher.restore_state(saved[0]))
            await frames(90)
            actor.matcher.play_action("aim")
            actor.matcher.aim_direction = Vector3(1, 1, 1)
            actor.matcher.set_layer_weight("upper_body", 0.7)
            await frames(20)
            report(str(again), actor.frames.slice(-100).map(func(frame): return frame.bones))
            actor.matcher.aim_direction = Vector3.ZERO
        """,
        members=MEN,
    )
    assert np.array(run["0"]) == pytest.approx(np.array(run["1"]), abs=1e-5)


def test_a_finder_looks_as_far_and_as_high_as_a_giant_can_climb_unless_it_is_told(gym):
    run = gym.play(
        """
        box(Vector3(6, 3.3, 9), Vector3(0, 1.65, 6.9))
        var actor := man("giant", Vector3.ZERO, 1)
        var finder := LedgeFinder.new()
        actor.model.scale *= 3
        actor.add_child(finder)
        await frames(10)
        await physics_frame
        report("found", [finder.find(), finder.get_height()])
        finder.max_height = 2.4
        report("told", finder.find())
        """,
        members=MEN,
    )
    assert (run["found"], run["told"]) == ([True, pytest.approx(3.3, abs=0.01)], False)
