"""Godots that were built with `deprecated=no` or `precision=double`, as far as an ordinary one can show."""

import json
import re
import subprocess

import pytest

from motion_match.base.errors import MotionMatchError
from motion_match.godot import find_godot
from tests.godot.harness import Project
from tools.engine_api import ADDON


@pytest.fixture(scope="module")
def dumps(godot, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dumps")
    command = [godot, "--headless", "--dump-gdextension-interface-json", "--dump-extension-api"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return [
        json.loads((folder / f"{n}.json").read_bytes()) for n in ("gdextension_interface", "extension_api")
    ]


@pytest.fixture(scope="module")
def sources():
    return "\n".join(
        path.read_text("utf-8") for path in ADDON.rglob("*") if path.suffix in (".c", ".h", ".py")
    )


def test_nothing_that_the_interface_calls_deprecated_is_used(dumps, sources):
    deprecated = {each["name"] for each in dumps[0]["interface"] + dumps[0]["types"] if "deprecated" in each}
    assert "classdb_register_extension_class4" in deprecated
    assert not deprecated & set(re.findall(r"\w+", sources))


def test_every_method_is_found_by_its_present_hash_and_not_one_kept_for_compatibility(dumps, sources):
    present = {
        f"{owner['name']}_{method['name']}": method["hash"]
        for owner in dumps[1]["classes"] + dumps[1]["builtin_classes"]
        for method in owner.get("methods", [])
    }
    used = dict(re.findall(r"#define GD_HASH_(\w+) (\d+)", sources))
    for name, number in re.findall(r"\b(\w+)_HASH = (\d+)", sources):
        used |= {f"{array}_{name.lower()}": number for array in ("PackedVector3Array", "PackedFloat32Array")}
    assert {"Object_call", "PackedVector3Array_resize"} <= used.keys()
    assert {name: present[name] for name in used} == {name: int(number) for name, number in used.items()}


def test_a_godot_that_says_it_has_double_precision_is_refused_with_one_error(godot, tmp_path, monkeypatch):
    """Such a build has `.double` in its version (core/version.h). This copy differs only in that."""
    double = tmp_path / "godot"
    double.write_bytes(re.sub(rb"(4\.\d+(?:\.\d+)?)\.stable\.", rb"\1.double.", godot.read_bytes()))
    double.chmod(0o755)
    run = Project(double, tmp_path / "project").run(
        'report("known", ClassDB.class_exists("MotionMatcherNode"))',
        errors=["precision=double. Use an editor"],
    )
    assert (len(run.faults), run["known"]) == (1, False)
    monkeypatch.setenv("GODOT", str(double))
    with pytest.raises(MotionMatchError, match="precision=double"):
        find_godot()
    double.unlink()
