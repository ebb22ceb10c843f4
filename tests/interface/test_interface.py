"""The public interface is what interface.txt says. docs/architecture.md has the rules."""

import pytest

from tests.godot.harness import Project
from tests.interface import listing, surface


def check(section, lines):
    if complaint := listing.complaint(listing.read()[section], set(lines)):
        pytest.fail(complaint, pytrace=False)


def test_the_package_is_as_promised():
    check("python", surface.python_lines())


def test_the_bridge_is_as_promised():
    check("bridge", surface.bridge_lines())


def test_the_commands_are_as_promised():
    check("commands", surface.command_lines())


def test_the_godot_classes_are_as_promised(godot, tmp_path):
    check("godot", surface.godot_lines(Project(godot, tmp_path / "project")))


def test_only_an_addition_is_answered_with_the_command_that_updates_the_listing():
    assert listing.UPDATE in listing.complaint({"f(a)"}, {"f(a)", "g()"})
    changed = listing.complaint({"f(a)"}, {"f(b)"})
    assert "- f(a)\n+ f(b)" in changed
    assert listing.UPDATE not in changed
