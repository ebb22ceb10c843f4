import itertools

import numpy as np
import pytest

import motion_match as mm
from motion_match.runtime.settings import SETTINGS
from tests import mannequin as files
from tests import walker
from tests.godot.character.acting import Take
from tools import mannequin


def test_a_bad_database_gets_a_warning_and_one_error_and_the_game_plays_on(stage):
    good = (stage.folder / "man.mmdb").read_bytes()
    stage.write("damaged.mmdb", good[:-200] + bytes(200 * [7]))
    stage.write("newer.mmdb", good[:8] + (99).to_bytes(4, "little") + good[12:])
    walker.database(*walker.gaits()).save(stage.folder / "other.mmdb")
    problems = {
        "missing": "missing.mmdb: no such file",
        "damaged": "damaged.mmdb.*damaged",
        "newer": "newer.mmdb.*(newer|version)",
        "other": "other.mmdb was baked for another skeleton",
        "none": "There is no database",
        "boneless": "There is no Skeleton3D",
    }
    run = stage.play(
        """
        for key in ["missing", "damaged", "newer", "other"]:
            spawn(key, "res://man.glb", "res://%s.mmdb" % key)
        spawn("none", "res://man.glb", "res://man.mmdb", {"database": null})
        spawn("boneless", "res://man.glb", "res://man.mmdb").skeleton.free()
        await hold(Vector3(0, 0, 1), 2)
        for key in actors:
            report(key + " says", [actors[key].matcher.get_problems(), actors[key].position.z])
        actors.missing.matcher.database = load("res://man.mmdb")
        await frames(60)
        report("mended", [actors.missing.matcher.get_problems(), actors.missing.matcher.get_clip()])
        """,
        errors=problems.values(),
    )
    assert len(run.faults) == len(problems)
    for key in problems:
        (warning,), walked = run[f"{key} says"]
        assert sum(warning in fault for fault in run.faults) == 1
        assert walked == pytest.approx(2, abs=0.05)
    assert run["mended"][0] == [] and run["mended"][1].startswith("Walk")


def test_every_setting_is_a_property_with_the_same_default(stage):
    run = stage.run("""
        var matcher := MotionMatcherNode.new()
        for property in matcher.get_property_list():
            report(property.name, matcher.get(property.name))
        matcher.free()
    """)
    for name, setting in SETTINGS.items():
        assert run[name] == setting.to_c(setting.default)


def test_tags_contexts_and_databases_change_while_it_walks(stage):
    crouched = mm.bake([files.glb("CrouchIdle", "CrouchWalk", with_mesh=False)])
    crouched.save(stage.folder / "crouched.mmdb")
    run = stage.play(
        """
        var contexts := {"context_databases": {"low": load("res://crouched.mmdb")}}
        for mode in 2:
            for key in ["tag", "context", "swap", "unknown", "excluded"]:
                var settings := contexts.merged({"playback": mode})
                spawn(key + str(mode), "res://man.glb", "res://plain.mmdb", settings)
        await hold(Vector3(0, 0, 1), 2)
        for mode in "01":
            actors["tag" + mode].matcher.required_tags = ["crouch"]
            actors["context" + mode].matcher.context = "low"
            check(actors["context" + mode].matcher.get_clip() == "Walk", "until the context has chosen")
            actors["swap" + mode].matcher.database = load("res://crouched.mmdb")
            actors["unknown" + mode].matcher.required_tags = ["swim"]
            actors["unknown" + mode].matcher.context = "lwo"
            actors["unknown" + mode].matcher.weights = {"velocty": 2}
            actors["excluded" + mode].matcher.excluded_clips = ["Idle", "Run"]
            actors["excluded" + mode].matcher.required_tags = ["run"]
        await frames(90)
        """,
        errors=[
            'nothing carries the tag "swim"',
            'Did you mean "low"',
            'no channel "velocty"',
            "leave nothing to play",
        ],
    )
    for key, frames in run.reports.items():
        take = Take(frames)
        assert take.clip_at(1.9) == "Walk"
        assert take.clips[-1].startswith("Crouch") == (key[:-1] not in ("unknown", "excluded")), key
        assert take.largest_step(1.9, 3.5) < 0.09, key
        assert take.velocity(2, 2.2) == pytest.approx([0, 0, 1], abs=0.02), key


def test_signals_tell_of_clips_and_footsteps(stage):
    run = stage.play("""
        var hero := spawn("hero", "res://man.glb", "res://plain.mmdb")
        var clips := []
        var steps := []
        hero.matcher.clip_changed.connect(func(clip: String): clips.append(clip))
        await hold(Vector3.ZERO, 0.5)
        await hold(Vector3(0, 0, 1.4), 2)
        hero.matcher.event.connect(func(name: StringName): steps.append(name))
        await frames(192)
        report("heard", [clips, steps])
    """)
    clips, steps = run["heard"]
    assert clips == ["Idle", "Walk"]
    assert len(steps) == round(2 * 3.2 / mannequin.take("Walk").duration)
    assert {*itertools.pairwise(steps)} == {
        ("footstep_left", "footstep_right"),
        ("footstep_right", "footstep_left"),
    }


def test_characters_may_be_moved_copied_swapped_and_freed_at_any_moment(stage):
    run = stage.play(
        """
        var counts := []
        for lap in 3:
            for key in ["moved", "body", "in_signal", "model", "player", "mode", "late"]:
                spawn(key, "res://man.glb", "res://man.mmdb")
            var late: Actor = actors.late
            late.remove_child(late.model)
            await frames(3)
            late.add_child(late.model)
            actors.in_signal.matcher.event.connect(func(_name): actors.in_signal.queue_free())
            await hold(Vector3(0, 0, 1.4), 0.1)
            await frames(90)
            actors.erase("in_signal")
            var holder := Node3D.new()
            root.add_child(holder)
            actors.moved.reparent(holder)
            var copy: Node = actors.moved.duplicate(Node.DUPLICATE_GROUPS)
            root.add_child(copy)
            actors.body.free()
            actors.erase("body")
            actors.player.player.free()
            actors.mode.matcher.playback = MotionMatcherNode.PLAYBACK_DIRECT
            var swapped: Actor = actors.model
            swapped.model.free()
            swapped.model = swapped._load_model("")
            swapped.add_child(swapped.model)
            await frames(60)
            for key in actors:
                check(actors[key].matcher.get_clip() == "Walk", key)
            check(copy.find_children("*", "MotionMatcherNode", false, false)[0].get_clip() == "Idle", "copy")
            if lap == 2:
                report("takes", [actors.moved.frames, actors.mode.frames, actors.player.frames])
            for node in actors.values() + [holder, copy]:
                node.queue_free()
            actors.clear()
            await frames(2)
            counts.append(Performance.get_monitor(Performance.OBJECT_COUNT))
        report("counts", counts)
        check(not ResourceLoader.has_cached("res://man.mmdb"), "the database is freed with its last user")
    """,
        errors=["There is no Skeleton3D"],
    )
    assert len(set(run["counts"])) == 1
    for frames in run["takes"]:
        assert Take(frames).largest_step(1, 2.6) < 0.09
        assert Take(frames).slide(2, 2.6) < 0.05


@pytest.mark.parametrize("wait", [0, 5])
def test_a_matchers_own_reader_is_right_when_it_is_first_asked(stage, wait):
    run = stage.play(f"""
        var readers := {{}}
        for key in ["playing", "stopped"]:
            var actor := spawn(key, "res://man.glb", "res://man.mmdb")
            actor.model.scale = Vector3.ONE * 2
            readers[key] = PoseReader.new()
            actor.add_child(readers[key])
        await hold(Vector3(0, 0, 2.8), 1.5)
        await hold(Vector3(2.8, 0, 0), 0.3)
        actors.stopped.matcher.active = false
        await frames({wait})
        var rows := []
        for i in 3:
            for key: String in ["playing", "stopped"]:
                for bone in ["left_toe", "right_hand"]:
                    var both := [actors[key].matcher.pose_reader, readers[key]]
                    rows.append(both.map(func(reader): return reader.get_bone_velocity(bone)))
            await frames(1)
        report("rows", rows)
    """)
    # A reader that was following also sees the step with which the hand-over sets the feet.
    own, followed = np.delete(run["rows"], [] if wait else [6, 7], axis=0).swapaxes(0, 1)
    assert np.abs(followed[:4]).max() > 1
    assert own == pytest.approx(followed, abs=0.02)


def test_a_pose_reader_works_on_any_skeleton(stage):
    run = stage.play(
        """
        var actor := Actor.new("res://man.glb", "res://man.mmdb")
        var model := actor.model
        actor.remove_child(model)
        actor.free()
        var reader := PoseReader.new()
        model.add_child(reader)
        model.position.x = 5
        root.add_child(model)
        var player: AnimationPlayer = model.get_node("AnimationPlayer")
        player.play("Walk")
        var rows := []
        await frames(3)
        for i in 40:
            await process_frame
            var toe := reader.get_bone_position("left_toe")
            check(toe == reader.get_bone_position("LeftToes"), "a role or a name")
            rows.append([player.current_animation_position, toe, reader.get_bone_velocity("left_toe")])
        report("rows", rows)
        reader.get_bone_position("left_fot")
        reader.get_bone_position("left_fot")
        """,
        errors=['Did you mean "left_foot"'],
    )
    assert len(run.faults) == 1
    truth = mannequin.take("Walk").positions("LeftToes")
    for time, position, velocity in run["rows"]:
        frame = round(time * 60)
        assert position == pytest.approx(np.add(truth[frame], (5, 0, 0)), abs=1e-3)
        assert velocity == pytest.approx((truth[frame] - truth[frame - 1]) * 60, abs=0.02)
