"""The manual's links lead somewhere, and its tables agree with the product."""

import configparser
import re
import tomllib
from urllib.parse import unquote, urlsplit

import pytest
from click.testing import CliRunner

from motion_match.cli.main import main
from motion_match.godot.install import install
from motion_match.runtime.settings import SETTINGS
from tests.manual.pages import GUIDE, PAGES, ROOT, blocks
from tools.building.wheel_hook import bundled_files


@pytest.mark.parametrize("page", PAGES.values(), ids=str)
def test_relative_links_and_their_anchors_resolve(page):
    by_path = {other.path: other for other in PAGES.values()}

    def resolves(link):
        target = (page.path.parent / unquote(link.path)).resolve() if link.path else page.path
        return target.exists() and (not link.fragment or link.fragment in by_path[target].anchors())

    links = map(urlsplit, page.links)
    assert [link.geturl() for link in links if not link.scheme and not resolves(link)] == []


def test_the_readme_lists_every_page():
    table = "".join(line for line in PAGES["README.md"].text.splitlines() if line.startswith("|"))
    assert [name for name in PAGES if name != "README.md" and f"]({name})" not in table] == []


def test_the_guide_is_in_the_wheel_and_the_installed_add_on_and_the_help_names_it(tmp_path):
    assert GUIDE in bundled_files(ROOT)
    (tmp_path / "project.godot").touch()
    install(tmp_path)
    assert (tmp_path / GUIDE).read_text(encoding="utf-8") == PAGES[GUIDE].text
    assert str(ROOT / GUIDE) in CliRunner().invoke(main, ["--help"]).output


def test_the_guide_links_to_nothing_that_stays_behind_when_it_ships():
    assert [link for link in PAGES[GUIDE].links if not urlsplit(link).scheme] == []


def test_no_block_escapes_the_tests_under_another_name():
    known = {"", "sh", "python", "json", "jsonc", "gdscript", "c", "text"}
    assert [f"{block}: {block.language}" for block in blocks() if block.language not in known] == []


def test_the_table_of_settings_has_each_with_its_default():
    section = PAGES["docs/matching.md"].text.split("## Settings")[1].split("\n#")[0]
    listed = dict(re.findall(r"^\| `(\w+)` \| `?([\w.]+)", section, re.MULTILINE))
    assert listed == {name: str(setting.default) for name, setting in SETTINGS.items()}


def test_the_package_and_the_plugin_have_one_version():
    plugin = configparser.ConfigParser()
    plugin.read(ROOT / "addons/motion_match/plugin.cfg")
    package = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    assert plugin["plugin"]["version"].strip('"') == package["project"]["version"]
