"""Enabling the plugin in a project.godot."""

import pytest

from motion_match.godot.project_settings import enable_plugin

LINE = 'enabled=PackedStringArray("res://a.cfg")'


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("config_version=5", f"config_version=5\n\n[editor_plugins]\n\n{LINE}\n"),
        ("[b]\r\nenabled=true\r\n", f"[b]\r\nenabled=true\r\n\r\n[editor_plugins]\r\n\r\n{LINE}\r\n"),
        ("[editor_plugins]\n\n[b]\nenabled=[]\n", f"[editor_plugins]\n\n{LINE}\n\n[b]\nenabled=[]\n"),
        ("[editor_plugins]\nenabled=PackedStringArray()\n", f"[editor_plugins]\n{LINE}\n"),
        (
            '[editor_plugins]\nenabled=PackedStringArray("res://é (2).cfg")\n',
            '[editor_plugins]\nenabled=PackedStringArray("res://a.cfg", "res://é (2).cfg")\n',
        ),
    ],
)
def test_it_is_added_once_and_nothing_else_changes(tmp_path, before, after):
    (tmp_path / "project.godot").write_bytes(before.encode())
    for _ in range(2):
        enable_plugin(tmp_path, "res://a.cfg")
        assert (tmp_path / "project.godot").read_bytes() == after.encode()
