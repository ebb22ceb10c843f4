import pytest

from tests.godot.soak import Soak


@pytest.fixture(scope="session")
def soak(godot, tmp_path_factory):
    return Soak(godot, tmp_path_factory.mktemp("soak") / "project")
