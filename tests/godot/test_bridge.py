from pathlib import Path

import pytest

from tests.godot.harness import Project
from tools import engine_api


@pytest.fixture(scope="module")
def probes(godot, tmp_path_factory):
    project = Project(godot, tmp_path_factory.mktemp("bridge") / "a prøject's folder")
    project.copy(Path(__file__).with_name("probe_nodes.py"), "addons/motion_match/nodes/probes.py")
    return project


def test_generated_declarations_are_what_godot_gives(godot):
    for path, text in engine_api.generate(godot).items():
        assert path.read_text(encoding="utf-8") == text, "run `python -m tools.engine_api`"


def test_values_come_back_as_they_went(probes):
    probes.run(
        """
        var probe := Probe.new()
        for value in [
            null, true, -(1 << 62), 0.1, "", "naïve 🎞", "é".repeat(500),
            &"name", ^"a/b:c", Vector2(1, 2), Vector2i(3, -4),
            Vector3(1, 2, 3), Rect2(1, 2, 3, 4), Quaternion(0, 1, 0, 0), Color.RED, Basis.FLIP_X, RID(),
            Transform3D(Basis(Vector3.UP, 1), Vector3.ONE), [1, ["a"]], {"a": {2: null}}, PackedByteArray(),
            PackedByteArray([0, 255]), PackedInt32Array([-1]), PackedFloat32Array([0.5, 2]), probe,
            Resource.new(), Note.new(), quit,
        ]:
            var back = probe.echo(value)
            check(typeof(back) == typeof(value) and back == value, str(value))
            check(probe.call("echo", value) == value, str(value))
        probe.free()
        """,
        arguments=["--verbose"],
    )


def test_members_work_from_typed_and_untyped_scripts(probes):
    run = probes.run(
        """
        var probe := Probe.new()
        var untyped = probe
        var rings := []
        probe.rang.connect(func(who, times): rings.append([who, times]))
        report("greetings", [probe.greet("a"), probe.greet("b", 1, &"?"), untyped.greet(&"c", 3.0)])
        report("rings", rings)
        probe.mood = Probe.MOOD_VERY_CROSS
        untyped.speed = 2
        probe.tags = ["x", "y"]
        probe.set("knobs/größe", 4.0)
        probe.note = probe.make_note("kept")
        root.add_child(probe)
        probe.make_timer().timeout.emit()
        report("values", [probe.mood, probe.speed, probe.tags, probe.get("knobs/größe"), probe.note.text])
        report("heard", probe.heard())
        report("engine", probe.ask_engine() + [Probe.LIMIT, probe.property_get_revert("knobs/größe")])
        probe.skeleton = Skeleton3D.new()
        probe.skeleton.free()
        check(probe.skeleton == null)
        probe.free()
        var loud := LoudProbe.new()
        report("loud", [loud.greet("a"), loud.volume, loud.speed])
        report("properties", loud.get_property_list().map(func(p): return [p.name, p.hint_string]))
        root.add_child(loud)
        await frames(30)
        report("age", loud.age)
        """
    )
    assert run["greetings"] == ["aa!", "b?", "ccc!"]
    assert run["rings"] == [["a", 2], ["b", 1], ["c", 3]]
    assert run["values"] == [3, 2.0, ["x", "y"], 4.0, "kept"]
    assert run["heard"] == ["speed 2.0", "parented", "ready", "parented"]
    assert run["engine"] == [False, True, 13, 7, 1.0]
    assert run["age"] == pytest.approx(0.5)
    assert run["loud"] == ["AA!", 11, 1.5]
    for expected in ["speed", "0,10,0.1,suffix:m/s"], ["mood", "Calm:0,Very Cross:3"], ["Motion", ""]:
        assert expected in run["properties"]
    assert run["properties"].count(["knobs/größe", ""]) == 1


def test_a_scene_keeps_its_properties_and_loads_on_a_thread(probes):
    probes.write("a.note.json", "hello")
    run = probes.run(
        """
        var probe := Probe.new()
        probe.note = load("res://a.note.json")
        probe.heading = Vector3.UP
        probe.set("knobs/größe", 3.0)
        var scene := PackedScene.new()
        scene.pack(probe)
        ResourceSaver.save(scene, "res://probe.tscn")
        probe.free()
        scene = null
        check(not ResourceLoader.has_cached("res://a.note.json"), "the note is freed with its node")
        probe = load_on_a_thread("res://probe.tscn").instantiate()
        report("values", [probe.note.text, probe.heading, probe.get("knobs/größe")])
        root.add_child(probe)
        """
    )
    assert run["values"] == ["hello", [0, 1, 0], 3.0]
    assert "speed" not in (probes.folder / "probe.tscn").read_text()


def test_exceptions_are_logged_once_and_the_game_goes_on(probes):
    probes.write("empty.note.json", "")
    run = probes.run(
        """
        var probe := Probe.new()
        for i in 3:
            probe.fail()
        probe.leave()
        probe.set("mood", 2)
        probe.set("note", Resource.new())
        report("kept", [probe.mood, probe.note, load("res://empty.note.json")])
        probe.free()
        """,
        errors=[
            "ZeroDivisionError",
            "SystemExit",
            "2 is not one of MOOD_CALM, MOOD_VERY_CROSS",
            "needs a Note, not a Resource",
            r"empty\.note\.json",
        ],
    )
    assert run.log.count("ERROR: ZeroDivisionError") == 1
    assert run.log.count("Traceback") == 2
    assert "1 // 0" in run.log
    assert run["kept"] == [0, None, None]


def test_a_users_script_does_not_replace_our_callbacks(probes):
    probes.write("mine.gd", "extends Probe\nfunc _ready():\n\tspeed = 9\n")
    run = probes.run(
        """
        var probe: Probe = load("res://mine.gd").new()
        root.add_child(probe)
        report("heard", probe.heard())
        """
    )
    assert sorted(run["heard"]) == ["parented", "ready", "speed 9.0"]
