"""Fixtures for tests in a real Godot."""

import pytest

from tests.godot.harness import Project


@pytest.fixture
def project(godot, tmp_path):
    """An empty project with the add-on installed."""
    return Project(godot, tmp_path / "project")
