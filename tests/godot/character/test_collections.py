"""A list or a dictionary that a script changes in place does what assigning it does."""

import json

import motion_match as mm
from tests import mannequin
from tests.godot.character.acting import Take


def test_each_collection_can_be_changed_in_place(stage):
    low = stage.copy(mannequin.glb("CrouchIdle", "CrouchWalk", with_mesh=False), "low.glb")
    mm.bake([low]).save(stage.folder / "low.mmdb")
    run = stage.play("""
        var values := {
            required_tags = ["crouch"], excluded_tags = ["walk"], favoured_tags = ["crouch"],
            excluded_clips = ["Walk"], weights = {trajectory_position = 0.0},
            context_databases = {low = load("res://low.mmdb")},
        }
        var m := {}
        for key: String in values.keys() + ["plain"]:
            for way in ["edited ", "assigned "]:
                var settings := {playback = 1, favoured_bonus = 500}
                m[way + key] = spawn(way + key, "res://man.glb", "res://plain.mmdb", settings).matcher
        var typed: MotionMatcherNode = m["edited required_tags"]
        var kept: PackedStringArray = m["edited excluded_tags"].excluded_tags
        await hold(Vector3.ZERO, 0.5)
        typed.required_tags.append("crouch")
        kept.append("walk")
        m["edited favoured_tags"].favoured_tags.push_back("crouch")
        m["edited excluded_clips"].excluded_clips.insert(0, "Walk")
        m["edited weights"].weights["trajectory_position"] = 0.0
        m["edited context_databases"].context_databases["low"] = values.context_databases.low
        for key: String in values:
            m["assigned " + key].set(key, values[key])
        for way in ["edited ", "assigned "]:
            m[way + "context_databases"].context = "low"
        await hold(Vector3(0, 0, 1.4), 0.5)
        for key: String in m:
            actors[key].frames[0].cost = m[key].get_cost()
        await hold(Vector3(0, 0, 1.4), 1.5)
        typed.required_tags.clear()
        m["assigned required_tags"].required_tags = []
        await hold(Vector3(0, 0, 1.4), 1)
    """)
    for key in [name.removeprefix("edited ") for name in run.reports if name.startswith("edited ")]:
        assert run[f"edited {key}"] == run[f"assigned {key}"], key
        assert (run[f"edited {key}"] == run["edited plain"]) == (key == "plain"), key
    take = Take(run["edited required_tags"])
    assert (take.clip_at(2.4), take.clips[-1]) == ("CrouchWalk", "Walk")


def test_tags_hold_in_any_spelling_and_through_every_other_change(stage):
    """The other database gives `crouch` another bit."""
    order = "CrouchWalk", "CrouchIdle", "Walk", "Idle"
    tags = [{"clip": clip, "tags": ["a", "b", "crouch"] if "Crouch" in clip else []} for clip in order]
    stage.write("other_clips.json", json.dumps({"clips": tags, "made_loops": False}))
    profile = stage.write("other.json", json.dumps({"model": "man.glb", "animations": "other_clips.json"}))
    other = mm.bake(profile)
    assert other.tags.index("crouch") != mm.load(stage.folder / "plain.mmdb").tags.index("crouch")
    other.save(stage.folder / "other.mmdb")
    run = stage.play(
        """
        var settings := {context_databases = {other = load("res://other.mmdb")}}
        var matcher := spawn("hero", "res://man.glb", "res://plain.mmdb", settings).matcher
        var clips := []
        for change in [
            ["required_tags", ["crouch"]], ["weights", {trajectory_position = 2}], ["context", "other"],
            ["playback", 1], ["required_tags", []], ["required_tags", [" Crouch", "swim"]], ["context", ""],
        ]:
            matcher.set(change[0], change[1])
            await hold(Vector3(0, 0, 1.2), 1)
            clips.append(matcher.get_clip())
        report("clips", clips)
        """,
        errors=['nothing carries the tag "swim"'],
    )
    assert run["clips"] == ["CrouchWalk"] * 4 + ["Walk"] + ["CrouchWalk"] * 2


def test_edits_are_saved_restored_copied_and_checked(stage):
    stage.play(
        """
        var matcher := spawn("hero", "res://man.glb", "res://man.mmdb").matcher
        var tags := matcher.required_tags
        await frames(2)
        tags.append("crouch")
        var crouching := matcher.save_state()
        tags.clear()
        matcher.restore_state(crouching)
        check(tags == PackedStringArray(["crouch"]), "what a script holds goes back too")

        matcher.required_tags = ["walk"]
        check(tags[0] == "crouch", "an assignment leaves the old list to its holder")
        matcher.weights.trajectory_position = 2
        var copy: MotionMatcherNode = matcher.duplicate()
        copy.weights.trajectory_position = 3
        copy.required_tags.append("crouch")
        check(matcher.weights == {"trajectory_position": 2} and matcher.required_tags.size() == 1, "apart")
        var scene := PackedScene.new()
        scene.pack(copy)
        var loaded: MotionMatcherNode = scene.instantiate()
        check(loaded.weights == {"trajectory_position": 3} and loaded.required_tags.size() == 2, "stored")
        loaded.free()
        copy.free()

        matcher.weights["velocty"] = 5
        await frames(2)
        """,
        errors=['there is no channel "velocty"'],
    )
