"""What Godot's own import and AnimationPlayer make of a file."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np

from tests.pycore.assets.gltf_files import played

# The import's optimizers drop keys and tracks that barely move, which would blur the comparison.
_EXACT = """[remap]
importer="scene"
[params]
nodes/use_name_suffixes=false
animation/remove_immutable_tracks=false
meshes/generate_lods=false
meshes/create_shadow_meshes=false
gltf/embedded_image_handling=0
gltf/naming_version=2
fbx/naming_version=2
fbx/importer=0
_subresources={"nodes": {"PATH:AnimationPlayer": {"optimizer/enabled": false}}}
"""


def import_and_play(godot, project, files, settings=None):
    """By file name: the rest positions, and a few frames of every clip. Also returns the log."""
    (project / "project.godot").write_text("config_version=5\n")
    for file in files:
        if file.parent != project:
            shutil.copy(file, project)
        if file.suffix != ".bin":
            (project / f"{file.name}.import").write_text(_EXACT + (settings or {}).get(file.name, ""))
    script = shutil.copy(Path(__file__).with_name("play_imported.gd"), project)
    names = [file.name for file in files if file.suffix != ".bin"]
    homes = dict.fromkeys(["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"], str(project / ".home"))
    log = ""
    for arguments in (["--import"], ["--script", script, "--", *names]):
        command = [godot, "--headless", "--path", project, *arguments]
        done = subprocess.run(command, capture_output=True, text=True, timeout=300, env=os.environ | homes)
        log += done.stdout + done.stderr
    assert (project / "played.json").is_file(), log
    return json.loads((project / "played.json").read_text()), log


def assert_plays_alike(asset, in_godot, tolerance=1e-4):
    """The same clips, of the same lengths, put every joint where Godot puts it."""
    joints = np.array(asset.skeleton.names)[asset.skeleton.joints]
    assert {clip.name for clip in asset.clips} == set(in_godot["clips"])
    for index, clip in enumerate(asset.clips):
        expected = in_godot["clips"][clip.name]
        assert abs(clip.duration - expected["length"]) < 0.011
        found = played(asset, [frame["time"] for frame in expected["frames"]], index)
        for joint in joints:
            name = joint if joint in in_godot["rest"] else re.sub("[:.]", "_", joint)
            positions = [frame["positions"][name] for frame in expected["frames"]]
            np.testing.assert_allclose(
                found[joint], positions, atol=tolerance, err_msg=f"{clip.name}: {joint}"
            )
