"""The demo, played through its input actions as a person would play it."""

import re
import shutil
from pathlib import Path

import numpy as np
import pytest

import motion_match as mm
from tests import mannequin as files
from tests.godot.harness import Project

ROOT = Path(__file__).parents[2]

PLAYING = """
    var player: CharacterBody3D
    var skeleton: Skeleton3D
    var toes: Array[Vector3] = [Vector3.ZERO, Vector3.ZERO]

    func open(at: Vector3) -> void:
        root.add_child(load("res://main.tscn").instantiate())
        player = root.find_child("Player", true, false)
        skeleton = player.find_child("Skeleton3D", true, false)
        skeleton.skeleton_updated.connect(func():
            for side in 2 if skeleton.is_inside_tree() else 0:
                var bone := skeleton.find_bone(["LeftToes", "RightToes"][side])
                var toe := skeleton.get_bone_global_pose(bone).origin
                toes[side] = skeleton.get_global_transform_interpolated() * toe)
        await physics_frame
        player.teleport(at)
        await frames(10)

    func press(code: Key) -> void:
        for pressed in [true, false]:
            var event := InputEventKey.new()
            event.physical_keycode = code
            event.pressed = pressed
            Input.parse_input_event(event)
            await frames(2)

    func hold(actions: Array, seconds: float) -> Dictionary:
        var trace := {clips = [], toes = [], places = []}
        for action in actions:
            Input.action_press(action)
        for frame in int(seconds * 60):
            await process_frame
            trace.clips.append(player.matcher.get_clip())
            trace.toes.append(toes.duplicate())
            trace.places.append(player.global_position)
        for action in actions:
            Input.action_release(action)
        return trace
"""


def copy_of_demo(godot, folder):
    project = Project(godot, folder)
    generated = shutil.ignore_patterns("addons", "characters", ".godot")
    shutil.copytree(ROOT / "demo_project", folder, ignore=generated, dirs_exist_ok=True)
    return project


@pytest.fixture(scope="module")
def demo(godot, tmp_path_factory):
    project = copy_of_demo(godot, tmp_path_factory.mktemp("demo") / "project")
    for name in ("mannequin", "three_loops"):
        mm.bake(ROOT / f"profiles/{name}.json").save(project.folder / f"characters/{name}.mmdb")
    # The database supplies the clips, and a model without them imports sooner.
    project.copy(files.glb(*files.BASIC, "Wave"), "characters/mannequin.glb")
    project.import_assets()
    return project


def play(demo, body):
    return demo.run(body, members=PLAYING)


def test_before_set_up_every_script_parses_and_the_command_is_shown(godot, tmp_path):
    project = copy_of_demo(godot, tmp_path / "project")
    shutil.rmtree(project.folder / "addons")
    shutil.rmtree(project.folder / ".godot")
    scripts = [path.relative_to(project.folder).as_posix() for path in project.folder.rglob("*.gd")]
    run = project.run(f"""
        for script in {scripts}:
            check(load("res://" + script).can_instantiate(), script)
        var main: Node = load("res://main.tscn").instantiate()
        root.add_child(main)
        report("shown", main.get_node("%Command").is_visible_in_tree())
    """)
    assert run["shown"]
    assert "python3 tools/dev.py demo" in run.log


def test_the_settings_are_as_the_editor_saves_them_when_it_opens(demo):
    demo.run("check(ProjectSettings.save() == OK)")
    assert (demo.folder / "project.godot").read_text() == (ROOT / "demo_project/project.godot").read_text()


def test_with_no_display_it_plays_fitting_clips_on_a_scripted_stick(demo):
    log = demo.launch("--fixed-fps", "60", "--quit-after", "900").log
    legs = {
        name: re.findall(r"  (\w+) from", text)
        for name, text in re.findall(r"stick: (\w+)\n((?:  .*\n)*)", log)
    }
    assert legs["idle"] == ["Idle"]
    assert legs["walk"][-1].startswith("Walk")
    assert "Run" in legs["run"][-1]
    assert any(re.match("Run(Turn|Pivot|Start|Circle|Arc)", clip) for clip in legs["turn"])
    assert any("Stop" in clip for clip in legs["stop"])
    assert legs["stop"][-1] == "Idle"


@pytest.mark.parametrize(
    ("x", "ground"),
    [
        (1.25, lambda z: np.clip(np.ceil((z - 5) / 0.375) * 0.15, 0, 1.2)),
        (4.75, lambda z: np.clip((z - 4) * 0.3, 0, 1.2)),
    ],
    ids=["stairs", "slope"],
)
def test_it_climbs_to_the_deck_with_its_feet_on_the_ground(demo, x, ground):
    climb = play(demo, f'await open(Vector3({x}, 0, 3))\nreport("climb", await hold(["move_forward"], 7.5))')[
        "climb"
    ]
    toes = np.array(climb["toes"])
    still = np.linalg.norm(np.diff(toes, axis=0), axis=-1) < 0.001
    above = (toes[..., 1] - ground(toes[..., 2]))[1:]
    assert climb["places"][-1][1] == pytest.approx(1.2, abs=0.01)
    assert still.any(axis=1).mean() > 0.7
    assert np.median(np.abs(above[still] - 0.025)) < 0.01


def test_it_stands_still_against_the_wall_and_on_the_moving_platform(demo):
    run = play(
        demo,
        """
        await open(Vector3(-1.25, 1.2, 9.5))
        report("ride", await hold([], 4.5))
        await physics_frame
        player.teleport(Vector3(6, 0, 1.5))
        report("wall", await hold(["move_left"], 4))
        """,
    )
    assert run["ride"]["places"][-1][0] < -4
    assert set(run["ride"]["clips"]) == {"Idle"}
    assert np.ptp(np.array(run["ride"]["toes"])[30:, 0] - run["ride"]["places"][30:], axis=0).max() < 0.05
    assert np.ptp(run["wall"]["toes"][-30:], axis=0).max() < 0.01


def test_it_crouches_under_the_roof_jumps_and_strafes(demo):
    run = play(
        demo,
        """
        await open(Vector3(-4.5, 0, 2))
        await press(KEY_C)
        report("crouch", await hold(["move_forward"], 2.4))
        await press(KEY_C)
        report("stuck", player.crouching)
        await press(KEY_R)
        await press(KEY_SPACE)
        report("jump", await hold([], 2.5))
        await press(KEY_F)
        report("strafe", await hold(["move_left"], 2.5))
        report("yaw", player.model.global_rotation.y)
        """,
    )
    assert all(clip.startswith("Crouch") for clip in run["crouch"]["clips"])
    assert run["crouch"]["places"][-1][2] > 3.5
    assert run["stuck"]
    assert max(place[1] for place in run["jump"]["places"]) == pytest.approx(4.2**2 / 2 / 9.8, abs=0.1)
    assert [run["jump"]["clips"][frame] for frame in (15, 60, -1)] == ["Jump", "Land", "Idle"]
    assert run["strafe"]["clips"][-1] in ("WalkLeft", "WalkStrafeStartLeft")
    assert run["yaw"] == pytest.approx(0, abs=0.01)


def test_each_number_key_steps_its_feature_while_it_walks_and_p_swaps_scenes(demo):
    run = play(
        demo,
        """
        await open(Vector3.ZERO)
        Input.action_press("move_back")
        var properties: Array = root.find_child("Features", true, false).PROPERTIES
        for index in properties.size():
            var values := []
            for step in 4:
                values.append(int(player.matcher.get(properties[index])))
                await press(KEY_1 + index)
                await frames(10)
            report(properties[index], values)
        report("walked", player.position.length())
        var scenes := []
        while scenes.size() < 9 and "Lab" not in scenes:
            await press(KEY_P)
            scenes.append(root.get_node("Main").get_child(-1).name)
        report("scenes", scenes)
        """,
    )
    assert run["playback"] == [0, 1, 0, 1]
    assert run["transition"] == run["movement"] == [0, 1, 2, 0]
    for switch in ("foot_lock", "ground_placement", "rate_warping", "stride_warping", "orientation_warping"):
        assert run[switch] == [1, 0, 1, 0]
    assert run["walked"] > 9
    assert run["scenes"] == ["Combat", "Playground", "Crowd", "Town", "Platformer", "Versus", "Lab"]


def test_a_combo_closes_in_on_the_dummy_and_the_dummy_hits_back(demo):
    run = play(
        demo,
        """
        await open(Vector3.ZERO)
        var dummy: Node3D = get_first_node_in_group("dummy")
        await physics_frame
        player.teleport(dummy.position + Vector3(0.4, 0, -1.7))
        var gaps := []
        player.matcher.event.connect(func(event):
            if event == &"hit":
                gaps.append(player.position.distance_to(dummy.position)))
        var clips := []
        for blow in 3:
            await press(KEY_J)
            clips += (await hold([], 0.4)).clips
        clips += (await hold([], 3.5)).clips
        await press(KEY_K)
        clips += (await hold([], 2)).clips
        report("fight", {clips = clips, gaps = gaps, hits = dummy.hits})
        """,
    )["fight"]
    moves = [clip for clip in dict.fromkeys(run["clips"]) if re.match("Attack|Hit|Dodge", clip)]
    assert moves == ["Attack1", "Attack2", "Attack3", "HitFront", "DodgeBack"]
    assert run["gaps"] == pytest.approx([1, 1, 1], abs=0.05)
    assert run["hits"] == 3
    assert run["clips"][-1] == "Idle"


def test_the_cycles_play_with_no_hands_and_let_go_afterwards(demo):
    run = play(
        demo,
        """
        await open(Vector3.ZERO)
        var cycle: OptionButton = root.find_child("Cycle", true, false)
        for index in range(1, cycle.item_count):
            await press(KEY_G)
            report(root.find_child("Cycles", true, false).playing, await hold([], 9.5))
        await press(KEY_G)
        report("after", await hold([], 4))
        """,
    )
    places = np.array(run["Each direction"]["places"])
    steps = places[[235, 430]] - places[[45, 240]]
    assert np.degrees(np.arctan2(steps[:, 0], steps[:, 2])) == pytest.approx([0, 45], abs=3)
    wanted = {
        "Strafes": "WalkForwardLeft",
        "Starts and stops": "WalkStop",
        "Turns": "WalkTurn",
        "Running turns": "Run",
        "Fight": "Attack3",
    }
    for cycle, clip in wanted.items():
        assert any(each.startswith(clip) for each in run[cycle]["clips"]), cycle
    assert run["Stairs and slope"]["places"][-1][1] == pytest.approx(1.2, abs=0.01)
    assert np.ptp(run["after"]["places"][-20:], axis=0).max() < 0.3


def test_sliders_tune_the_matcher_and_the_debugger_pauses_and_steps(demo):
    run = play(
        demo,
        """
        await open(Vector3.ZERO)
        root.find_child("turn_rate", true, false).value = 2
        root.find_child("trajectory_facing weight", true, false).value = 7
        await press(KEY_N)
        report("tuned", [player.matcher.turn_rate, player.matcher.weights])
        report("code", root.find_child("Tuning", true, false).as_code())
        await press(KEY_F3)
        await hold(["move_back"], 1)
        var debugger: Node = root.get_node("Main/Lab").debugger
        await press(KEY_V)
        var paused_at: float = debugger.get_report().seconds
        await press(KEY_COMMA)
        report("stepped", paused_at - debugger.get_report().seconds)
        report("still", (await hold(["move_back"], 0.2)).places)
        await press(KEY_P)
        report("paused", paused)
        """,
    )
    assert run["tuned"] == [2, {"trajectory_facing": 7}]
    assert run["code"].startswith("matcher.turn_rate = 2")
    assert run["stepped"] == pytest.approx(1 / 60)
    assert run["still"][0] == run["still"][-1]
    assert not run["paused"]


def test_a_file_dropped_on_the_window_is_baked_and_played_or_its_fault_is_shown(demo, tmp_path):
    shutil.copy(files.glb(*files.BASIC), tmp_path / "my hero.glb")
    (tmp_path / "broken.json").write_text('{"model": "nobody.glb"}')
    run = play(
        demo,
        f"""
        await open(Vector3.ZERO)
        var selector: OptionButton = root.find_child("Character", true, false)
        for file in ["broken.json", "my hero.glb"]:
            root.files_dropped.emit(PackedStringArray(["{tmp_path}/" + file]))
            while selector.is_processing():
                OS.delay_msec(50)
                await process_frame
            report(file, [selector.text, root.find_child("Notice", true, false).text])
        report("walk", (await hold(["move_back"], 2)).clips[-1])
        report("speeds", [player.walk_speed, player.run_speed])
        """,
    )
    shutil.rmtree(demo.folder / "characters/guests")
    assert run["broken.json"][0] == "Mannequin" and "nobody.glb" in run["broken.json"][1]
    assert run["my hero.glb"] == ["My Hero (yours)", ""]
    assert run["walk"] == "Walk"
    assert run["speeds"] == pytest.approx([1.4, 4], abs=0.05)


def test_the_playground_plays_every_act(demo):
    run = demo.run("""
        var playground: Node = load("res://playground/playground.tscn").instantiate()
        root.add_child(playground)
        var seen := {}
        playground.act_ended.connect(func(act: String) -> void:
            report(act, {clips = seen.keys(), end = playground.acts.hero.position})
            seen.clear()
            seen[act] = true)
        while "planet" not in seen:
            await process_frame
            seen[playground.acts.hero.matcher.get_clip()] = true
    """)
    assert {"Vault", "Mantle"} <= set(run["climb"]["clips"])
    assert run["climb"]["end"][1] == pytest.approx(2.7, abs=0.03)
    assert {"GetUpFront", "GetUpBack"} <= set(run["get_up"]["clips"])
    assert "Handshake" in run["handshake"]["clips"]
    assert run["avoid"]["end"][2] > 4.5
    assert run["planet"]["end"] == pytest.approx((0, 6.2, 0), abs=1.2)


def test_side_by_side_our_feet_slide_less_on_the_same_way(demo):
    run = demo.run("""
        var versus: Node = load("res://versus/versus.tscn").instantiate()
        root.add_child(versus)
        await frames(1200)
        for runner: Node in [versus.get_node("Tree"), versus.get_node("Matched")]:
            report(runner.name, [runner.slid / runner.planted_seconds, runner.position.z])
    """)
    assert run["Matched"][0] < run["Tree"][0] / 2
    assert run["Matched"][1] == pytest.approx(run["Tree"][1], abs=1)


def test_the_townspeople_keep_to_the_streets_and_the_hills(demo):
    run = demo.run(
        """
        var town: Node = load("res://town/town.tscn").instantiate()
        town.count = 300
        root.add_child(town)
        var before: PackedVector3Array = town.crowd.get_positions()
        await frames(900)
        report("places", [before, town.crowd.get_positions()])
        """,
        fps=30,
    )
    before, after = np.array(run["places"])
    x, y, z = after[np.abs(after[:, ::2]).max(axis=1) > 7].T
    assert y == pytest.approx(
        3 * np.sin(x / 19) * np.sin(z / 23) + 1.2 * np.sin(x / 9) * np.sin(z / 31), abs=0.15
    )
    from_a_house = np.maximum(*(np.abs(each - 21 * np.clip(np.round(each / 21), -3, 3)) for each in (x, z)))
    assert from_a_house.min() > 4.7
    assert np.median(np.linalg.norm(after - before, axis=1)) > 25
