from pathlib import Path

from motion_match._native.layout import layout_of
from motion_match.runtime.settings import SETTINGS


def row(setting):
    default = f"`{setting.default}`" if setting.choices else f"{setting.default} {setting.unit}".strip()
    choices = " " + ", ".join(f"`{choice}`" for choice in setting.choices) + "." if setting.choices else ""
    return f"| `{setting.name}` | {default} | {setting.help}{choices} |"


def test_the_table_and_the_c_struct_have_the_same_fields():
    assert sorted(SETTINGS) == sorted(name for name, _, _ in layout_of("mm_settings"))


def test_the_manual_lists_every_setting_as_it_is():
    manual = (Path(__file__).parents[3] / "docs" / "matching.md").read_text(encoding="utf-8")
    assert "\n".join(map(row, SETTINGS.values())) in manual
