import pytest

from tools.c_layers import faults

CALLS_B, CALLS_A = "int a(void) {\n    return b();\n}\n", "int b(void) {\n    return a();\n}\n"


@pytest.mark.parametrize(
    ("files", "fault"),
    [
        (
            {"core/src/pose/a.c": '#include "mm/crowd/b.h"', "core/include/mm/crowd/b.h": ""},
            "pose/a.c may not",
        ),
        (
            {"core/src/base/a.c": CALLS_B, "core/src/cels/b.c": "int b(void) {\n}"},
            "base/a.c may not use cels/b.c",
        ),
        ({"core/src/pose/a.c": CALLS_B, "core/src/pose/b.c": CALLS_A}, "A circle"),
        ({"addon/cels/a.c": CALLS_B, "addon/cels/b.c": CALLS_A}, "A circle"),
        ({"addon/scene/a.c": CALLS_B, "addon/cels/b.c": "int b(void) {\n}"}, "scene/a.c may not use cels"),
        ({"addon/crowd/a.c": '#include "cels/b.h"', "addon/cels/b.h": ""}, "crowd/a.c may not use cels"),
        ({"addon/cels/a.c": '#include "pose/b.h"', "core/src/pose/b.h": ""}, "sees only"),
    ],
)
def test_each_kind_of_fault_is_found(tmp_path, files, fault):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    [found] = faults(tmp_path / "core", tmp_path / "addon")
    assert fault in found
