"""Fixtures for every test. With MOTION_MATCH_TEST_STRICT set, what would skip fails instead."""

import os
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from motion_match.base.errors import MotionMatchError
from motion_match.godot import find_godot

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """The folders with the longest files go first, so that the workers finish together."""
    items.sort(key=lambda item: not item.nodeid.startswith(("tests/tools", "tests/godot", "tests/hardening")))


def unavailable(reason):
    (pytest.fail if os.environ.get("MOTION_MATCH_TEST_STRICT") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def data():
    folder = os.environ.get("MOTION_MATCH_TEST_DATA", "")
    if not folder or not Path(folder).is_dir():
        unavailable("needs the test data: set MOTION_MATCH_TEST_DATA to its folder")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def godot():
    try:
        return find_godot()
    except MotionMatchError as error:
        unavailable(f"needs Godot: {error}")


@pytest.fixture(scope="session")
def program():
    """Finds a program that a test needs, such as an emulator."""
    return lambda name: shutil.which(name) or unavailable(f"needs `{name}` on PATH")
