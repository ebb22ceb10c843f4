"""Binding a database to skeletons that differ from the one that it was baked on."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

import motion_match as mm
from addons.motion_match.nodes.skeleton import rest_pose
from addons.motion_match.nodes.skeleton.bone_matching import match_bones
from motion_match.base import geometry
from tests import mannequin as files
from tests.godot.character.acting import Take


@pytest.fixture(scope="module")
def skeleton():
    return mm.bake([files.glb(*files.BASIC, in_place=True, with_mesh=False)]).skeleton


@given(seed=st.integers(0, 2**32 - 1), scale=st.floats(0.01, 100))
def test_bones_are_found_by_shape_whatever_their_order_names_axes_and_size(skeleton, seed, scale):
    random, ours = np.random.default_rng(seed), rest_pose.of_database(skeleton)
    order = random.permutation(len(ours.names)).tolist()
    turn = Rotation.random(rng=random)
    theirs = rest_pose.RestPose(
        tuple(
            ours.names[b] if ours.names[b] in ("Hips", "LeftFoot", "RightFoot") else f"j{b}" for b in order
        ),
        tuple(order.index(ours.parents[b]) if ours.parents[b] >= 0 else -1 for b in order),
        tuple(map(tuple, turn.apply(np.array(ours.positions)[order]) * scale + random.normal(size=3))),
        tuple(map(tuple, Rotation.random(len(order), rng=random).as_quat())),
        (1.0,) * len(order),
    )
    found, fit = match_bones(ours, skeleton.roles, theirs, 1.0)
    assert found == {bone: index for index, bone in enumerate(order)}
    assert abs(geometry.dot(fit.rotation, turn.inv().as_quat())) == pytest.approx(1)
    assert fit.scale == pytest.approx(1 / scale)


def test_a_skeleton_with_a_bone_more_or_less_shows_the_same_joints(stage):
    run = stage.play(
        """
        spawn("plain", "", "res://man.mmdb")
        for mode in 2:
            for change in ["extra", "rootless"]:
                var actor := Actor.new("", "res://man.mmdb", {"playback": mode})
                var bones := actor.skeleton
                var hips := bones.find_bone("Hips")
                var rest := bones.get_bone_global_rest(hips)
                if change == "extra":
                    var extra := bones.add_bone("Extra")
                    bones.set_bone_parent(extra, bones.get_bone_parent(hips))
                    bones.set_bone_rest(extra, Transform3D(Basis(Vector3.RIGHT, 1), Vector3(0.1, 0.2, 0)))
                    bones.set_bone_parent(hips, extra)
                    bones.set_bone_rest(hips, bones.get_bone_global_rest(extra).inverse() * rest)
                else:
                    bones.set_bone_parent(hips, -1)
                    bones.set_bone_rest(hips, rest)
                    bones.set_bone_name(bones.find_bone("Root"), "Unrelated")
                bones.reset_bone_poses()
                actors[change + str(mode)] = actor
                root.add_child(actor)
        await hold(Vector3(1, 0, 1), 3)
        """
    )
    for key, frames in run.reports.items():
        assert np.abs(Take(frames).bones - Take(run["plain"]).bones).max() < 0.002, key


def test_baked_feet_are_where_godots_own_playback_puts_them(stage, knight):
    database = mm.load(knight[1])
    stage.copy(knight[0])
    clips = [clip for clip in database.clips if clip.origin.as_authored and clip.loop]
    run = stage.run(f"""
        var document := GLTFDocument.new()
        var state := GLTFState.new()
        document.append_from_file("res://Knight.glb", state)
        var model := document.generate_scene(state, 30.0, false, false)
        var reader := PoseReader.new()
        model.add_child(reader)
        root.add_child(model)
        var player: AnimationPlayer = model.get_node("AnimationPlayer")
        for clip in {[clip.origin.clip for clip in clips]}:
            player.play(clip)
            var rows := []
            for i in 20:
                player.seek(player.current_animation_length * i / 20, true)
                rows.append([reader.get_bone_position("left_foot"), reader.get_bone_position("right_toe")])
            report(clip, rows)
    """)
    assert len(clips) >= 4
    for clip in clips:
        poses = [database.sample(clip.name, clip.duration * i / 20) for i in range(20)]
        baked = [[pose.bone_position(role) for role in ("left_foot", "right_toe")] for pose in poses]
        assert np.linalg.norm(np.subtract(baked, run[clip.origin.clip]), axis=-1).max() < 0.005, clip.name
