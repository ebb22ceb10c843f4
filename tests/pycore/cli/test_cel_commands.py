import json

import pytest
from click.testing import CliRunner
from PIL import Image

from motion_match.base.bundled import bundled
from motion_match.cli.main import main
from tests import sprite_sheets

FOX = bundled("demo_project/platformer/characters.cels.json")


def command(*arguments, status=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


@pytest.mark.parametrize("exporter", sprite_sheets.EXPORTERS)
def test_a_draft_saved_elsewhere_validates_and_is_not_overwritten(exporter, tmp_path):
    art, output = sprite_sheets.EXPORTERS[exporter](tmp_path), tmp_path / "graphs/hero.cels.json"
    assert len(json.loads(command("init", art, "-o", output, "--json"))["states"]) == 3
    assert command("validate", output, "--strict").endswith("no problems.\n")
    assert "--force" in command("init", art, "-o", output, status=1)


def test_the_art_is_never_replaced_by_its_draft(tmp_path):
    art = sprite_sheets.aseprite(tmp_path)
    assert "being read" in command("init", art, "-o", art, "--force", status=1)


def test_a_grid_can_be_given(tmp_path):
    sheet, output = sprite_sheets.grid(tmp_path), tmp_path / "a.cels.json"
    command("init", sheet, "-o", output, "--grid", "24x20+0+0")
    assert json.loads(output.read_text())["atlas"] == {"image": "sheet.png", "cell": [24, 20]}
    assert "does not fit" in command("init", sheet, "-o", output, "--grid", "99", status=1)


def test_validate_lists_every_problem_with_its_path(tmp_path):
    graph = {
        "root": {
            "driver": "x",
            "nodes": [["idle_0", "idle_1"], {"ref": "loop"}, {"cel": "jmup", "mirorr": True}],
        },
        "defs": {"loop": {"driver": "y", "nodes": ["jump", {"ref": "loop"}], "colour": 1}},
    }
    path = tmp_path / "hero.json"
    path.write_text(json.dumps(graph))
    report = json.loads(
        command("validate", path, "--atlas", sprite_sheets.starling(tmp_path), "--json", status=1)
    )
    assert {(problem["severity"], problem["place"]) for problem in report["problems"]} == {
        ("error", "root.nodes[2]"),
        ("error", "root.nodes[2].mirorr"),
        ("warning", "root.nodes[0][1]"),
        ("warning", "defs.loop.nodes[1]"),
        ("warning", "defs.loop.colour"),
    }
    assert 'Did you mean "jump"' in report["problems"][1]["message"]


def test_validate_sees_an_atlas_that_outgrew_its_image(tmp_path):
    atlas = sprite_sheets.starling(tmp_path)
    Image.new("RGBA", (100, 24)).save(tmp_path / "sheet.png")
    assert '"jump" lies outside' in command("validate", atlas, status=1)


def test_the_demo_graph_is_sound():
    assert "no problems" in command("validate", FOX, "--strict")


def test_inspect_lights_the_trace(tmp_path):
    arguments = (
        "inspect",
        FOX,
        "--set",
        "running=1",
        "--set",
        "facing=left",
        "--set",
        "weapon=hammer",
        "--steps",
        3,
    )
    text = command(*arguments, "--plot", tmp_path / "fox.png")
    lit = [line for line in text.splitlines() if line.startswith("*")]
    trace = json.loads(command(*arguments, "--json"))["trace"]
    assert len(lit) == sum(step["type"] != "ref" for step in trace) + 1 == 8  # And the mirror.
    assert "hammer_run_1 <hammer_run_2> hammer_run_3" in "".join(lit)
    assert "It shows hammer_run_2, flipped." in text
    assert (217, 72, 15, 255) in {colour for _, colour in Image.open(tmp_path / "fox.png").getcolors(1 << 24)}
    assert 'Did you mean "running"' in command("inspect", FOX, "--set", "runing=1", status=1)


def test_huge_graphs_are_drawn_in_part(tmp_path):
    deep, doubling = tmp_path / "deep.json", tmp_path / "doubling.json"
    deep.write_text('{"root": ' + '{"nodes": [' * 10_000 + '"a"' + "]}" * 10_000 + "}")
    defs = {f"n{i}": {"driver": f"d{i}", "nodes": [{"ref": f"n{i + 1}"}] * 2} for i in range(60)}
    doubling.write_text(json.dumps({"root": {"ref": "n0"}, "defs": defs | {"n60": "a"}}))
    for path in (deep, doubling):
        assert "no problems" in command("validate", path)
        assert "too large to draw" in command("inspect", path)


@pytest.mark.parametrize("inspected", ["hero.cels.json", "sheet.json"])
def test_a_plot_never_replaces_the_sheet_that_it_shows(inspected, tmp_path):
    command("init", sprite_sheets.aseprite(tmp_path), "-o", tmp_path / "hero.cels.json")
    sheet = tmp_path / "sheet.png"
    before = sheet.read_bytes()
    assert "sheet.png: the file exists" in command("inspect", tmp_path / inspected, "--plot", sheet, status=1)
    assert sheet.read_bytes() == before


def test_a_draft_goes_into_a_folder_that_is_named(tmp_path):
    (tmp_path / "graphs").mkdir()
    command("init", sprite_sheets.aseprite(tmp_path), "-o", tmp_path / "graphs")
    assert "no problems" in command("validate", tmp_path / "graphs/sheet.cels.json")


def test_a_graph_that_is_not_json_is_reported_as_json(tmp_path):
    (path := tmp_path / "hero.cels.json").write_text('{"root":\n oops}')
    (problem,) = json.loads(command("validate", path, "--json", status=1))["problems"]
    assert "line 2, column 2" in problem["message"]


@pytest.mark.parametrize("name", ["init", "validate", "inspect"])
def test_any_name_can_be_printed_to_a_windows_pipe(name, tmp_path):
    art = sprite_sheets.aseprite(tmp_path, [{"name": "歩く", "from": 0, "to": 1}])
    command("init", art, "-o", graph := tmp_path / "歩く.cels.json")
    arguments = [str(art), "--force", "-o", str(graph)] if name == "init" else [str(graph)]
    result = CliRunner("cp1252").invoke(main, [name, *arguments], catch_exceptions=False)
    assert (result.exit_code, r"\u6b69\u304f" in result.stdout) == (0, True)


def test_a_name_with_half_a_character_is_drawn_as_it_is_spelt(tmp_path):
    (path := tmp_path / "hero.cels.json").write_text(r'{"root": "a\ud800"}')
    command("inspect", path, "--plot", tmp_path / "plot.svg")
    assert r"a\ud800" in (tmp_path / "plot.svg").read_text(encoding="utf-8")
