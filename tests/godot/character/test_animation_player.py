import itertools
import json

import numpy as np
import pytest

import motion_match as mm
from tests.godot.character.acting import Take
from tests.mannequin import glb as glb_of
from tools import mannequin

# Gives each clip a method key at its start and another halfway, and a sound.
KEYS = """
var calls := []

class Listener extends Node:
    var calls: Array
    var matcher: MotionMatcherNode
    func ring(clip: String, time: float) -> void:
        calls.append([clip, time, matcher.get_clip(), matcher.get_time(), Engine.get_process_frames()])

func keyed(key: String, source: String, database: String, properties := {}) -> Actor:
    var actor := Actor.new(source, database, properties)
    var listener := Listener.new()
    listener.name = "Listener"
    listener.calls = calls
    listener.matcher = actor.matcher
    actor.model.add_child(listener)
    for clip in actor.player.get_animation_list():
        var animation := actor.player.get_animation(clip)
        var track := animation.add_track(Animation.TYPE_METHOD)
        animation.track_set_path(track, "Listener")
        for time in [0.0, animation.length / 2]:
            animation.track_insert_key(track, time, {"method": &"ring", "args": [clip, time]})
    actors[key] = actor
    root.add_child(actor)
    return actor
"""


def test_it_plays_the_users_clips_where_it_can_and_alters_none(stage):
    run = stage.play(
        """
        for name in ["in_place", "man"]:
            var actor := Actor.new("res://%s.glb" % name, "res://%s.mmdb" % name)
            var before := var_to_str(actor.player.get_animation_library("").get("_data"))
            actors[name] = actor
            root.add_child(actor)
            await hold(Vector3(0, 0, 1.4), 3)
            var player := actor.player
            report(name + " plays", player.current_animation)
            check(absf(player.current_animation_position - actor.matcher.get_time()) < 0.001, "in time")
            actor.matcher.free()
            check(var_to_str(player.get_animation_library("").get("_data")) == before, "unaltered")
            check(player.get_animation_library_list() == [&""], "no library is left")
            check(player.callback_mode_process == AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_IDLE, "mode")
            actor.free()
            actors.clear()
        """
    )
    assert run["in_place plays"] == "Walk"
    assert run["man plays"] == "motion_match/Walk"


@pytest.mark.parametrize("transition", [0, 2], ids=["inertialization", "crossfade"])
@pytest.mark.parametrize("name", ["in_place", "man"])
def test_method_keys_fire_once_each_time_that_they_are_passed(stage, name, transition):
    run = stage.play(
        f"""
        var settings := {{"transition": {transition}, "blend_time": 0.6}}
        keyed("hero", "res://{name}.glb", "res://{name}.mmdb", settings)
        for speed in [0, 1.4, 4, 1.4, 4, 0]:
            await hold(Vector3(0, 0, speed), 2.5)
        report("calls", calls)
        """,
        members=KEYS,
    )
    clips = {clip.name: clip for clip in mm.load(stage.folder / f"{name}.mmdb").clips}

    def past(key, clip, time):
        """Seconds since a key of the clip's source. A made loop has those keys at its own pace."""
        origin, duration = clips[clip].origin, mannequin.take(clips[clip].origin.clip).duration
        return (origin.start + time * origin.speed - key + 1e-4) % duration / origin.speed - 1e-4

    expected = []
    for before, frame in itertools.pairwise(run["hero"]):
        clip = clips[frame["clip"]]
        step = (frame["time"] - before["time"]) % clip.duration
        for key in 0, mannequin.take(clip.origin.clip).duration / 2:
            if (
                frame["switches"] == before["switches"]
                and 2e-4 < past(key, clip.name, frame["time"]) < step - 2e-4
            ):
                expected.append((clip.origin.clip, pytest.approx(key, abs=1e-3), frame["number"]))
    calls = [(clip, key, number) for clip, key, _, _, number in run["calls"]]
    assert len(expected) > 15
    assert [call for call in expected if calls.count(call) != 1] == []
    for clip, key, playing, time, _ in run["calls"]:
        assert clip == clips[playing].origin.clip
        assert past(key, playing, time + 1e-3) < 0.04, "it fires only as it is passed"


def test_a_clip_on_a_layer_plays_its_other_tracks(stage):
    stage.copy(glb_of("Idle", "Walk", "Run", "CrouchIdle", with_mesh=False), "layered.glb")
    actions = {"duck": {"clips": "CrouchIdle", "layer": "upper"}}
    clips = {"clips": ["Idle", "Walk", "Run"], "layers": {"upper": {"bones": "spine"}}, "actions": actions}
    stage.write("layered_clips.json", json.dumps(clips))
    profile = stage.write("layered.json", '{"model": "layered.glb", "animations": "layered_clips.json"}')
    mm.bake(profile).save(stage.folder / "layered.mmdb")
    run = stage.play(
        """
        var actor := keyed("hero", "res://layered.glb", "res://layered.mmdb")
        await hold(Vector3(0, 0, 1.4), 1)
        var starts := []
        for seconds in [1.75, 2.25]:
            starts.append(Engine.get_process_frames())
            actor.matcher.force_clip("CrouchIdle")
            await hold(Vector3(0, 0, 1.4), seconds)
            actor.matcher.cancel_action()
            await frames(40)
        report("starts", starts)
        report("calls", calls.filter(func(call): return call[0] == "CrouchIdle"))
        """,
        members=KEYS,
    )
    first, second = run["starts"]
    assert [call[1:3] for call in run["calls"]] == [[0, "Walk"], [0, "Walk"], [2, "Walk"]]
    assert [call[4] for call in run["calls"]] == pytest.approx([first, second, second + 120], abs=1)


def test_a_supplied_clip_keeps_the_originals_sounds(stage):
    run = stage.play("""
        var actor := Actor.new("res://man.glb", "res://man.mmdb")
        var speaker := AudioStreamPlayer.new()
        speaker.name = "Speaker"
        actor.model.add_child(speaker)
        var sound := AudioStreamWAV.new()
        sound.data = PackedByteArray(range(40000))
        var walk := actor.player.get_animation("Walk")
        var track := walk.add_track(Animation.TYPE_AUDIO)
        walk.track_set_path(track, "Speaker")
        walk.audio_track_insert_key(track, 0.3, sound)
        actors.hero = actor
        root.add_child(actor)
        await hold(Vector3.ZERO, 1)
        var heard := [speaker.playing]
        await hold(Vector3(0, 0, 1.4), 2)
        report("heard", heard + [speaker.playing])
        actor.free()
        OS.delay_msec(200)  # The mixer lets go of a sound on its own thread.
        await frames(2)
    """)
    assert run["heard"] == [False, True]


def test_the_player_crossfades_between_clips_and_within_one(stage, data):
    mm.bake([data / "o3de_locomotion_bvh/WalkStopTurn1.bvh"]).save(stage.folder / "one_take.mmdb")
    run = stage.play(
        """
        var plain := {"transition": 2, "foot_lock": false, "ground_placement": false, "stride_warping": false}
        for blend in [0.25, 0.0]:
            var settings := plain.merged({"blend_time": blend})
            spawn("clips %s" % blend, "res://in_place.glb", "res://in_place.mmdb", settings)
            keyed("keys %s" % blend, "res://in_place.glb", "res://in_place.mmdb", settings)
            settings.bones = ["L_toe_JNT", "R_toe_JNT", "C_pelvis_JNT"]
            spawn("times %s" % blend, "", "res://one_take.mmdb", settings)
        for stick in [Vector3.ZERO, Vector3.BACK, Vector3.LEFT, Vector3.ZERO, Vector3.BACK]:
            await hold(1.4 * stick, 1.5)
    """,
        members=KEYS,
    )
    for kind in "clips", "keys", "times":
        faded, cut = Take(run[f"{kind} 0.25"]), Take(run[f"{kind} 0.0"])
        assert np.ptp(faded.switches) >= 3
        assert faded.pop(0, 7.5) < 0.4 * cut.pop(0, 7.5)


def test_a_copy_of_a_playing_character_has_a_player_that_works(stage):
    run = stage.play("""
        var actor := Actor.new("res://man.glb", "res://man.mmdb")
        actor.matcher.reparent(actor.model, false)
        actor.matcher.name = "Matcher"
        actor.matcher.owner = actor.model
        actor.player.root_motion_track = ^"Marker"
        root.add_child(actor)
        await frames(10)
        var scene := PackedScene.new()
        scene.pack(actor.model)
        var copies := [actor.model.duplicate(), scene.instantiate(), actor.model.duplicate(), actor.model]
        copies[2].get_node("Matcher").free()
        for copy: Node in copies.slice(0, 3):
            root.add_child(copy)
        await frames(10)
        var players := copies.map(func(copy): return copy.get_node(NodePath(actor.player.name)))
        for i in 4:
            players[i].play("CrouchIdle")
            if i != 2:
                copies[i].get_node("Matcher").active = false
                check(players[i].root_motion_track == ^"Marker", "its own root motion track")
        await frames(30)
        report("times", players.map(func(player): return player.current_animation_position))
    """)
    assert run["times"] == pytest.approx([0.5] * 4, abs=0.04)


def test_active_hands_the_skeleton_over_and_blends_back(stage):
    run = stage.play(
        """
        for mode in 2:
            spawn("cutscene%d" % mode, "res://man.glb", "res://man.mmdb", {"playback": mode})
            spawn("tree%d" % mode, "res://man.glb", "res://man.mmdb", {"playback": mode})
            spawn("modifier%d" % mode, "res://man.glb", "res://man.mmdb", {"playback": mode})
        await hold(Vector3.ZERO, 1)
        var takers := []
        for key: String in actors:
            var actor: Actor = actors[key]
            actor.matcher.active = false
            if key.begins_with("cutscene"):
                actor.player.play("CrouchIdle")
            elif key.begins_with("tree"):
                var tree := AnimationTree.new()
                tree.tree_root = AnimationNodeAnimation.new()
                tree.tree_root.animation = "CrouchIdle"
                actor.model.add_child(tree)
                tree.anim_player = tree.get_path_to(actor.player)
                takers.append(tree)
            else:
                takers.append(Slump.new())
                actor.skeleton.add_child(takers[-1])
        await hold(Vector3.ZERO, 1)
        for taker in takers:
            taker.active = false
        for actor in actors.values():
            actor.matcher.active = true
        await hold(Vector3.ZERO, 1.5)
    """,
        members="""
        class Slump extends SkeletonModifier3D:
            func _process_modification_with_delta(_delta: float) -> void:
                get_skeleton().set_bone_pose_position(get_skeleton().find_bone("Hips"), Vector3(0, 0.5, 0))
    """,
    )
    for key, frames in run.reports.items():
        take = Take(frames)
        standing, taken, back = take.bones[[55, 115, -1], 2, 1]
        assert taken < standing - 0.15, key
        assert back == pytest.approx(standing, abs=0.02), key
        assert take.largest_step(1.9, 3.5) < 0.06, key
