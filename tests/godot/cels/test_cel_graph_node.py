"""CelGraphNode in a running game."""

import json

import pytest

from tests import sprite_sheets

GRAPH = {
    "atlas": "sheet.json",
    "fps": 10,
    "temporary": ["frame", "step"],
    "mirrorDriver": "left",
    "root": {
        "driver": "state",
        "nodes": [
            {"cels": ["idle_0", "idle_1"], "driver": "frame", "auto": True},
            {"cels": ["run_1", {"cel": "run_2", "drivers": {"step": 1}}], "driver": "frame", "auto": True},
            None,
        ],
    },
}

MEMBERS = """
func make(sprite: Node = null, path := "res://hero.cels.json") -> CelGraphNode:
    var cels := CelGraphNode.new()
    cels.graph = load(path)
    sprite = sprite if sprite else Sprite2D.new()
    sprite.add_child(cels)
    root.add_child(sprite)
    return cels

func record(cels: CelGraphNode, count: int) -> Array:
    var seen := []
    for i in count:
        await process_frame
        seen.append(cels.get_cel())
    return seen
"""


@pytest.fixture
def game(project):
    sprite_sheets.texture_packer(project.folder)
    project.write("hero.cels.json", json.dumps(GRAPH))
    return lambda body, **options: project.run(body, members=MEMBERS, **options)


def test_it_plays_flips_hides_and_signals(game):
    run = game("""
        var cels := make()
        var sprite: Sprite2D = cels.get_parent()
        var heard := []
        var touches := [0]
        cels.cel_changed.connect(func(cel): heard.append(cel))
        cels.driver_written.connect(func(driver, value): if driver == &"step": heard.append(value))
        sprite.item_rect_changed.connect(func(): touches[0] += 1)
        report("idle", await record(cels, 13))
        cels.set_driver("state", 1)
        cels.set_driver("left", 1)
        await frames(12)
        report("run", [cels.get_cel(), cels.is_flipped(), sprite.flip_h, cels.get_driver("step")])
        report("trace", cels.get_trace().map(func(step): return [step.path, step.text]))
        cels.set_drivers({"state": 2, "score": 3})
        report("hidden", [cels.resolve(), sprite.visible, cels.get_driver("score"), cels.get_driver("never")])
        cels.reset({"state": 1})
        await frames(1)
        report("reset", [sprite.visible, sprite.flip_h, cels.get_drivers()])
        report("heard", heard)
        report("touches", touches[0])
        report("children", root.get_child_count())
    """)
    assert run["idle"] == ["idle_0"] * 6 + ["idle_1"] * 6 + ["idle_0"]
    assert run["run"] == ["run_2", True, True, 1]
    assert run["trace"] == [["root", "switch: state = 1 -> 1"], ["root.nodes[1]", "anim: frame = 1 -> 1"]]
    assert run["hidden"] == ["", False, 3, 0]
    assert run["reset"] == [True, False, {"frame": 1, "left": 0, "state": 1, "step": 0}]
    assert run["heard"] == ["idle_0", "idle_1", "idle_0", "run_1", "run_2", 1, "", "run_1"]
    assert (run["touches"], run["children"]) == (7, 1)  # the sheet once, and six regions


def test_it_follows_pause_speed_saves_and_an_animation_player(game):
    run = game("""
        var nodes := [make(), make(), make(), make(), make()]
        nodes[1].speed_scale = 0.5
        nodes[2].active = false
        nodes[3].get_parent().process_mode = Node.PROCESS_MODE_DISABLED
        nodes[4].process_mode = Node.PROCESS_MODE_ALWAYS
        await frames(61)
        paused = true
        await frames(60)
        paused = false
        report("counts", nodes.map(func(node): return node.get_driver("frame")))
        report("manual", [nodes[2].tick(0), nodes[2].tick(0.05), nodes[2].tick(0.05), nodes[2].get_cel()])

        nodes[0].set_driver("state", 1)
        await frames(15)
        var saved := JSON.stringify(nodes[0].save_state(), "", true, true)
        var first := await record(nodes[0], 20)
        var other := make()
        check(other.restore_state(JSON.parse_string(saved)) and other.get_parent().texture != null)
        report("same", first == await record(other, 20))

        var animation := Animation.new()
        var track := animation.add_track(Animation.TYPE_VALUE)
        animation.track_set_path(track, ".:drivers/state")
        animation.value_track_set_update_mode(track, Animation.UPDATE_DISCRETE)
        animation.track_insert_key(track, 0.0, 0.0)
        animation.track_insert_key(track, 0.25, 1.0)
        var player := AnimationPlayer.new()
        player.add_animation_library("", AnimationLibrary.new())
        player.get_animation_library("").add_animation("go", animation)
        var keyed := make()
        keyed.add_child(player)
        player.play("go")
        report("keyed", await record(keyed, 19))
    """)
    assert run["counts"] == [11, 6, 0, 0, 21]
    assert run["manual"] == [True, False, True, "idle_1"]
    assert run["same"]
    assert run["keyed"][-2:] == ["idle_0", "run_1"]


def test_textures_can_be_changed_in_place(game, project):
    project.write("still.cels.json", '{"root": {"driver": "x", "nodes": ["jump"]}}')
    run = game("""
        var pictures := [PlaceholderTexture2D.new(), PlaceholderTexture2D.new(), PlaceholderTexture2D.new()]
        var sprite := Sprite2D.new()
        var cels := make(sprite, "res://still.cels.json")
        cels.textures = {"jump": pictures[0]}
        await frames(5)
        var shown := [pictures.find(sprite.texture)]
        cels.textures["jump"] = pictures[1]
        var kept := cels.textures
        await frames(5)
        shown.append(pictures.find(sprite.texture))
        kept["jump"] = pictures[2]
        await frames(1)
        report("shown", shown + [pictures.find(sprite.texture)])
    """)
    assert run["shown"] == [0, 1, 2]


def test_cels_map_to_textures_frames_and_cells(game, project):
    project.write("plain.cels.json", '{"root": {"driver": "x", "nodes": ["jump", "run_1", "run0"]}}')
    project.write("cells.cels.json", '{"root": {"driver": "x", "cels": [3, 5]}}')
    run = game("""
        var pictures := [PlaceholderTexture2D.new(), PlaceholderTexture2D.new(), PlaceholderTexture2D.new()]
        var library := SpriteFrames.new()
        library.add_animation("jump")
        library.add_frame("jump", pictures[0])
        library.add_animation("run")
        library.add_frame("run", pictures[2])
        library.add_frame("run", pictures[1])
        for sprite in [AnimatedSprite2D.new(), AnimatedSprite3D.new(), Sprite2D.new(), Sprite3D.new()]:
            var cels := make(sprite, "res://plain.cels.json")
            if sprite is Sprite2D:
                cels.textures = {"jump": pictures[0], &"run_1": pictures[1], "run0": pictures[2]}
            elif sprite is Sprite3D:
                cels.sprite_frames = library
            else:
                sprite.sprite_frames = library
                sprite.play("run")
            for x in 3:
                cels.set_driver("x", x)
                await frames(15)
                if "texture" in sprite:
                    check(sprite.texture == pictures[x], str(sprite))
                else:
                    check(sprite.sprite_frames == library)
                    check(library.get_frame_texture(sprite.animation, sprite.frame) == pictures[x])

        var body := Node2D.new()
        var sheet := Sprite2D.new()
        sheet.hframes = 6
        root.add_child(body)
        var beside := CelGraphNode.new()
        beside.set_driver("x", 1)
        body.add_child(beside)
        body.add_child(sheet)
        beside.graph = load("res://cells.cels.json")
        await frames(1)
        report("cell", sheet.frame)
    """)
    assert run["cell"] == 5


def test_catching_up_signals_every_step_and_handlers_may_do_anything(game, project):
    project.write("late.cels.json", json.dumps(GRAPH | {"catchUp": True, "drivers": {"state": 1}}))
    run = game(
        """
        var cels := make(null, "res://late.cels.json")
        var steps := [0]
        cels.driver_written.connect(func(driver, _value): steps[0] += int(driver == &"step"))
        await frames(2)
        report("steps", steps[0])

        var nodes := range(6).map(func(_i): return make(null, "res://late.cels.json"))
        nodes[0].cel_changed.connect(func(_cel): if is_instance_valid(nodes[1]): nodes[1].get_parent().free())
        nodes[2].cel_changed.connect(func(_cel): nodes[2].graph = null)
        nodes[3].driver_written.connect(func(_driver, _value): nodes[3].graph = load("res://hero.cels.json"))
        nodes[4].get_parent().texture_changed.connect(func(): if is_instance_valid(nodes[4]): nodes[4].free())
        nodes[5].cel_changed.connect(func(_cel): make().set_driver("state", 1))
        await frames(3)
        var orphan := make()
        var target := Sprite2D.new()
        orphan.sprite = target
        await frames(1)
        target.free()
        await frames(2)
        report("alive", [nodes[2].get_cel(), nodes[5].get_cel().left(3), orphan.get_cel().left(4)])
        """,
        fps=1,
    )
    assert run["steps"] == 5
    assert run["alive"] == ["", "run", "idle"]


def test_faults_are_logged_once_and_the_game_goes_on(game, project):
    project.write("bad.cels.json", '{"root": "a", "fps": -1}')
    project.write("artless.cels.json", '{"atlas": "sheet.json", "root": "nowhere"}')
    project.write(
        "two.cels.json", '{"atlas": "gone.xml", "graphs": {"a": {"root": "x"}, "b": {"root": "y"}}}'
    )
    errors = [
        r"bad\.cels\.json: fps: must be more than 0",
        "no art for nowhere",
        r"gone\.xml: no such file",
        'there is no graph "c"',
        'driver "state" was given NaN',
        "not a saved cel state",
        "delta is -1",
    ]
    run = game(
        """
        var bad := make(null, "res://bad.cels.json")
        var artless := [make(null, "res://artless.cels.json"), make(null, "res://artless.cels.json")]
        var two := make(null, "res://two.cels.json")
        var good := make()
        root.add_child(CelGraphNode.new())
        await frames(2)
        report("first", [two.get_cel(), two.graph.get_graph_names()])
        two.graph_name = "c"
        two.graph_name = "b"
        good.set_driver("state", NAN)
        good.tick(-1)
        check(not good.restore_state({}))
        check(artless[0].restore_state(two.save_state()))
        bad.set_driver("state", 1)
        report("bad", bad.get_cel())
        bad.graph.text = FileAccess.get_file_as_string("res://hero.cels.json")
        report("cels", [bad.get_cel(), artless[1].get_cel(), two.get_cel(), good.get_cel()])
        """,
        errors=errors,
    )
    assert len(run.faults) == len(errors) + 1  # the missing atlas, for each of its two graphs
    assert (run["first"], run["bad"]) == (["x", ["a", "b"]], "")
    assert run["cels"] == ["run_1", "nowhere", "y", "idle_0"]


def test_nodes_can_be_copied_packed_moved_and_loaded_on_a_thread(game):
    run = game("""
        var cels := CelGraphNode.new()
        cels.set("drivers/state", 1)
        cels.graph = load("res://hero.cels.json")
        var sprite := Sprite2D.new()
        sprite.add_child(cels)
        cels.owner = sprite
        var scene := PackedScene.new()
        scene.pack(sprite)
        ResourceSaver.save(scene, "res://saved.tscn")
        sprite.free()
        sprite = load_on_a_thread("res://saved.tscn").instantiate()
        root.add_child(sprite)
        sprite.get_child(0).set_driver("left", 1)
        await frames(1)
        var copy := sprite.duplicate()
        root.add_child(copy)
        var other := Sprite2D.new()
        root.add_child(other)
        sprite.get_child(0).reparent(other)
        await frames(7)
        report("cels", [copy.get_child(0).get_cel(), other.get_child(0).get_cel()])
        report("flips", [copy.flip_h, other.flip_h, other.region_rect == copy.region_rect])

        make()
        await frames(1)
        var objects := Performance.get_monitor(Performance.OBJECT_COUNT)
        for i in 50:
            make().get_parent().queue_free()
            await frames(1)
        await frames(1)
        report("grown", Performance.get_monitor(Performance.OBJECT_COUNT) - objects)
    """)
    assert run["cels"] == ["run_2", "run_2"]
    assert run["flips"] == [False, True, True]
    assert run["grown"] <= 0


def test_the_shared_clock_does_what_ticking_by_hand_does(game, project):
    slow = {"cels": [{"cel": "jump", "duration": 0.31}, "run_10"], "auto": True}
    root = GRAPH["root"] | {"nodes": [*GRAPH["root"]["nodes"], slow]}
    project.write("timed.cels.json", json.dumps(GRAPH | {"responsive": True, "catchUp": True, "root": root}))
    run = game("""
        seed(1)
        var shared := make(null, "res://timed.cels.json")
        var manual := make(null, "res://timed.cels.json")
        manual.active = false
        var seen := {}
        for frame in 2000:
            var value := randi() % 4
            var change := randi() % 40
            for cels in [shared, manual]:
                match change:
                    0: cels.set_driver("state", value)
                    1: cels.set_drivers({"left": value % 2})
                    2: cels.set("drivers/state", value)
                    3: cels.resolve()
                    4: cels.speed_scale = [0.37, 1.0, 1.0, 9.0][value]
                    5: cels.restore_state(cels.save_state())
                    6: cels.process_mode = Node.PROCESS_MODE_INHERIT if value else Node.PROCESS_MODE_DISABLED
                    7: if value == 0: cels.reset()
            if manual.can_process():
                manual.tick(manual.speed_scale / 60)
            await process_frame
            var pair := [shared, manual].map(func(cels): return cels.get_parent().region_rect)
            check(pair[0] == pair[1] and shared.get_drivers() == manual.get_drivers(), str(frame))
            seen[pair[0]] = true
        report("seen", seen.size())
    """)
    assert run["seen"] == 6
