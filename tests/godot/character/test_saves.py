"""A state that a game saved is restored after the game has been patched."""

import numpy as np
import pytest

import motion_match as mm
from tests import mannequin
from tests.godot.character.acting import Take

_CLIPS = "Idle", "Walk", "Run", "CrouchIdle", "CrouchWalk"


@pytest.mark.parametrize("playback", [0, 1], ids=["player", "direct"])
def test_a_state_outlives_a_new_bake(stage, playback):
    bakes = {
        "shipped": mannequin.glb(*_CLIPS, with_mesh=False),
        "dressed": mannequin.glb(*_CLIPS),
        "changed": mannequin.glb("CrouchWalk", "CrouchIdle", "Walk", "Idle", with_mesh=False),
    }
    for name, glb in bakes.items():
        (stage.folder / name).mkdir(exist_ok=True)
        mm.bake([stage.copy(glb, f"{name}/hero.glb")]).save(stage.folder / name / "hero.mmdb")
    run = stage.play(
        f"""
        var settings := {{playback = {playback}}}
        var hero := spawn("first", "res://shipped/hero.glb", "res://shipped/hero.mmdb", settings)
        hero.matcher.required_tags = ["crouch"]
        hero.matcher.excluded_clips = ["Run"]
        hero.matcher.turn_rate = 3
        await hold(Vector3(0.8, 0, 0), 2)
        await physics_frame
        var saved := [hero.matcher.save_state(), hero.transform, hero.model.transform]
        hero.free()
        for key in ["shipped", "dressed", "changed"]:
            hero = spawn(key, "res://%s/hero.glb" % key, "res://%s/hero.mmdb" % key, settings)
            check(hero.matcher.restore_state(saved[0]), key)
            hero.transform = saved[1]
            hero.model.transform = saved[2]
            hero.stick = Vector3(0.8, 0, 0)
            check(hero.matcher.required_tags == PackedStringArray(["crouch"]), key + " tags")
            check(hero.matcher.turn_rate == 3, key + " settings")
            check(hero.matcher.excluded_clips.size() == int(key != "changed"), key + " clips")
        await frames(60)
        """
    )
    assert run["dressed"] == run["shipped"]
    exact, afresh = Take(run["shipped"]), Take(run["changed"])
    assert set(exact.clips) == set(afresh.clips[1:]) == {"CrouchWalk"}
    assert afresh.velocity(0, 0.1) == pytest.approx((0.8, 0, 0), abs=0.02)
    assert np.abs(afresh.positions - exact.positions).max() < 0.01
    assert np.abs(afresh.bones - exact.bones)[1:, 2, 1].max() < 0.05, "it does not stand up first"
