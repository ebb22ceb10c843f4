import os
from pathlib import Path

import pytest

from tests.conftest import unavailable


@pytest.fixture(scope="session")
def template(godot):
    """Debian's lies beside its editor."""
    path = Path(os.environ.get("GODOT_RELEASE_TEMPLATE") or godot.with_name("godot-template-release"))
    return (
        path if path.is_file() else unavailable("needs Godot's release template: set GODOT_RELEASE_TEMPLATE")
    )
