"""Such a project gets only the modules that the nodes can reach."""

import ast
import shutil
import sys
import zipfile

import pytest

from motion_match.godot.platforms import this_platform
from motion_match.godot.shipping.game_code import game_sources
from motion_match.godot.shipping.trees import contents
from tests.godot.export import games
from tests.godot.harness import Project
from tests.web.games import add_game

RUNTIME = f"motion_match.{this_platform().name}"


@pytest.fixture(scope="module")
def source(godot, tmp_path_factory):
    project = Project(godot, tmp_path_factory.mktemp("source") / "game")
    add_game(project)
    shutil.rmtree(project.folder / "python")
    project.import_assets()
    return project


@pytest.fixture(scope="module")
def game(source, template, tmp_path_factory):
    games.write_preset(source, template, processor=this_platform().processor)
    status, run = games.export(source, game := tmp_path_factory.mktemp("out") / "game/game.bin")
    assert (status, run.faults) == (0, []), run.log
    return game


def test_every_kind_of_node_and_atlas_plays_as_in_the_project(game, source):
    played = games.play(game, folder=game.parent)
    assert played.faults == []
    assert played.reports == source.launch("--fixed-fps", "60").reports
    assert played["threads"] == [True, ["attack"]]


def test_it_has_each_standard_module_that_its_code_names_anywhere(game, source):
    def modules(archive):
        names = zipfile.ZipFile(game.with_name(RUNTIME) / archive).namelist()
        return {name.removesuffix(".pyc").removesuffix("/__init__") for name in names}

    shipped, named = modules("game.zip"), set()
    for name, file in game_sources(source.folder).items():
        if name.removeprefix("res://").removesuffix(".py").removesuffix("/__init__") in shipped:
            for node in ast.walk(ast.parse(contents(file))):
                named |= {alias.name for alias in node.names} if isinstance(node, ast.Import) else set()
                named |= {node.module} if isinstance(node, ast.ImportFrom) else set()
    present = {name.replace("/", ".") for name in modules("stdlib.zip")} | set(sys.builtin_module_names)
    present |= {path.name.partition(".")[0] for path in game.with_name(RUNTIME).glob("extensions/*")}
    standard = {name for name in named if name.partition(".")[0] in sys.stdlib_module_names}
    assert {"difflib", "unicodedata", "traceback"} <= standard <= present
    assert not present & {"asyncio", "email", "encodings.shift_jis", "_codecs_jp"}


def test_it_adds_at_most_12_mb(game):
    assert games.added_bytes(game) <= 12e6
