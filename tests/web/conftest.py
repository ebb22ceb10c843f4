"""Fixtures for tests in a real browser. Screenshots are left in build/screenshots."""

import contextlib

import pytest

from motion_match.base.errors import MotionMatchError
from motion_match.godot.shipping.web.runtime import find_runtime
from tests.conftest import unavailable
from tools import browser


@contextlib.contextmanager
def _needed():
    try:
        yield
    except MotionMatchError as error:
        unavailable(str(error))


@pytest.fixture(scope="session")
def runtime():
    with _needed():
        return find_runtime()


@pytest.fixture(scope="session")
def web_template(runtime):
    with _needed():
        return browser.find_template()


@pytest.fixture(scope="module")
def chromium(program):
    program("chromium")
    with browser.chromium() as opened:
        yield opened


@pytest.fixture(scope="session")
def screenshots(pytestconfig):
    return pytestconfig.rootpath / "build/screenshots"
