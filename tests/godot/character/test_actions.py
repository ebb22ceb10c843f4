import numpy as np
import pytest

import motion_match as mm
from tests.godot.character.acting import Take
from tests.pycore.runtime import fighter

LISTEN = """
var heard := {}

func fighter(key: String, source: String, database: String, properties: Dictionary) -> MotionMatcherNode:
    var matcher := spawn(key, source, database, properties).matcher
    heard[key] = []
    var note := func(name: StringName, kind: String) -> void:
        if not name.begins_with("footstep"):
            heard[key].append([name, kind])
    matcher.event.connect(note.bind("instant"))
    matcher.span_began.connect(note.bind("begin"))
    matcher.span_ended.connect(note.bind("end"))
    matcher.action_started.connect(note.bind("action_started"))
    matcher.action_ended.connect(func(name, cut): note.call(name, "action_cut" if cut else "action_ended"))
    return matcher

func stick_figure(key: String, mode := 0) -> MotionMatcherNode:
    var bones := ["Left_Toe", "Right_Toe", "Hips", "Head"]
    return fighter(key, "", "res://fighter.mmdb", {"playback": mode, "bones": bones})
"""

# Sixths of a second are whole frames at 30, 60 and 144 Hz.
FIGHT = [
    (3, "attack", 0),
    (3, "attack", 0),
    (3, "attack", 0),
    (1, "dodge", 1),
    (9, "dodge", -1),
    (6, "block", 0),
    (6, "hit", 1),
    (9, "attack_upper", 0),
    (1, "flinch", 0),
]


@pytest.fixture(scope="module", autouse=True)
def _files(stage):
    fighter.DB.save(stage.folder / "fighter.mmdb")


@pytest.mark.parametrize("fps", [30, 60, 144])
def test_the_knights_fight_has_the_same_events_at_any_rate_and_with_no_engine(stage, knight, fps):
    hero, expected, answers = mm.Character(mm.load(knight[1])), [], []
    hero.on_event(lambda e: e.name.startswith("footstep") or expected.append([e.name, e.kind]))
    for sixths, action, side in FIGHT:
        for _ in range(10 * sixths):
            hero.update(1 / 60)
        answers.append(hero.play_action(action, (side, 0, 0)).reason)
    for _ in range(180):
        hero.update(1 / 60)
    assert expected.count(["hit", "instant"]) >= 3
    assert any(answers), "one request is refused"

    for file in knight:
        stage.copy(file)
    run = stage.play(
        f"""
        for mode in 2:
            var settings := {{"playback": mode, "bones": ["toes.l", "toes.r", "hips", "hand.r"]}}
            fighter(str(mode), "res://Knight.glb", "res://knight.mmdb", settings)
        var answers := []
        for request in {[list(request) for request in FIGHT]}:
            await frames(request[0] * {fps // 6})
            for actor in actors.values():
                actor.matcher.play_action(request[1], Vector3(request[2], 0, 0))
                answers.append(actor.matcher.get_refusal())
        await frames({3 * fps})
        report("heard", [heard["0"], heard["1"], answers])
        """,
        members=LISTEN,
        fps=fps,
    )
    assert run["heard"] == [expected, expected, [answer for answer in answers for _ in range(2)]]
    player, direct = Take(run["0"]), Take(run["1"])
    assert player.clips[-1] == "Blocking", "the block was never released, so it resumes"
    assert np.abs(player.bones - direct.bones).max() < 0.03


@pytest.mark.parametrize("fps", [30, 144])
def test_a_warped_action_lands_on_its_target(stage, fps):
    run = stage.play(
        """
        physics_interpolation = true
        var matcher := stick_figure("hero")
        await hold(Vector3.ZERO, 0.5)
        matcher.play_action("lunge")
        matcher.set_warp_target(Vector3(0.6, 0, 2), Vector3(1, 0, 1))
        check(matcher.get_action() == "lunge")
        await matcher.event
        report("hit", [actors.hero.position, actors.hero.model.rotation.y])
        await matcher.action_ended
        """,
        members=LISTEN,
        fps=fps,
    )
    take = Take(run["hero"], fps)
    assert np.linalg.norm(take.positions - [0.6, 0, 2], axis=1).min() < 0.04
    assert run["hit"][1] == pytest.approx(np.pi / 4, abs=0.035)


def test_spans_close_when_the_skeleton_is_handed_over_and_handlers_may_do_anything(stage):
    run = stage.play(
        """
        var handed := stick_figure("handed")
        var chained := stick_figure("chained")
        var swapped := stick_figure("swapped", 1)
        var freed := stick_figure("freed")
        var emptied := stick_figure("emptied")
        emptied.event.connect(func(name): if name == "hit": emptied.database = null)
        chained.event.connect(func(name): if name == "hit": chained.play_action("hit"))
        swapped.event.connect(func(name): if name == "hit": swapped.database = swapped.database.duplicate())
        freed.span_began.connect(func(_name): actors.freed.queue_free())
        for actor in actors.values():
            actor.matcher.play_action("attack")
        await frames(20)
        handed.active = false
        await frames(1)
        report("refused", [handed.play_action("attack"), handed.get_refusal(), chained.play_action("atack")])
        await frames(8)
        report("heard", heard)
        """,
        members=LISTEN,
        errors=['Did you mean "attack"', "[Dd]atabase"],
    )
    heard = {
        key: [row for row in rows if row[0] not in ("breath", "sigh")] for key, rows in run["heard"].items()
    }
    start, cut = (
        [["attack", "action_started"], ["trail", "begin"]],
        [["trail", "end"], ["attack", "action_cut"]],
    )
    assert heard["handed"] == start + cut
    assert heard["swapped"] == heard["emptied"] == [*start, ["hit", "instant"], *cut]
    assert heard["chained"] == [*start, ["hit", "instant"], *cut, ["hit", "action_started"]]
    assert run["refused"] == [False, "the matcher is not playing", False]


def test_layers_and_looking_move_the_head_and_leave_the_legs(stage):
    run = stage.play(
        """
        for mode in 2:
            stick_figure("plain%d" % mode, mode)
            stick_figure("waving%d" % mode, mode)
        await hold(Vector3(0, 0, 1.2), 1)
        actors.plain0.matcher.look_direction = Vector3.RIGHT
        for key in ["waving0", "waving1"]:
            actors[key].matcher.play_action("wave")
        await frames(50)
        check(actors.waving0.matcher.get_action("upper") == "wave")
        var skeleton: Skeleton3D = actors.plain0.skeleton
        await skeleton.skeleton_updated
        report("gaze", skeleton.get_bone_global_pose(skeleton.find_bone("Head")).basis.z)
        await frames(1)
        """,
        members=LISTEN,
    )
    assert run["gaze"][0] > 0.9
    for mode in "01":
        moved = np.abs(Take(run["waving" + mode]).bones - Take(run["plain" + mode]).bones).max(axis=(0, 2))
        assert moved[:3].max() < 1e-4
        assert moved[3] > 0.03


def test_a_restored_state_replays_to_the_same_poses(stage):
    run = stage.play(
        """
        var matcher := stick_figure("hero", 1)
        var hero: Actor = actors.hero
        await hold(Vector3(1, 0, 1), 1)
        await physics_frame
        var saved := [matcher.save_state(), hero.transform, hero.model.transform]
        for lap in 2:
            check(matcher.restore_state(saved[0]))
            hero.transform = saved[1]
            hero.model.transform = saved[2]
            hero.frames.clear()
            hero.stick = Vector3(-2, 0, 1)
            check(matcher.excluded_clips.is_empty() and matcher.foot_lock, "its properties go back too")
            await frames(30)
            matcher.play_action("dodge", Vector3.LEFT)
            await frames(90)
            await physics_frame
            report("lap%d" % lap, hero.frames)
            matcher.excluded_clips = ["walk"]
            matcher.foot_lock = false
        check(not matcher.restore_state(PackedByteArray([1, 2, 3])))
        """,
        members=LISTEN,
        errors=["state"],
    )
    first, second = Take(run["lap0"]), Take(run["lap1"])
    assert any(clip.startswith("dodge") for clip in first.clips)
    assert np.array_equal(first.bones, second.bones)
