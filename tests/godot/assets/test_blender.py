"""A real Blender's file, against Godot's own import of it."""

import os
import subprocess
import sys

from motion_match import assets
from tests import mannequin
from tests.godot.assets.imported import assert_plays_alike, import_and_play

# With a control bone, a constraint and a script that runs if the file is trusted.
MAKE = """
import bpy, numpy, sys
numpy.bool = bool  # Debian 12's Blender reads glTF by a name that its numpy has dropped.
source, target, ran = sys.argv[-3:]
bpy.ops.wm.read_homefile(use_empty=True)
bpy.context.scene.render.fps = 30
bpy.ops.import_scene.gltf(filepath=source)
rig = next(each for each in bpy.data.objects if each.type == "ARMATURE")
bpy.context.view_layer.objects.active = rig
bpy.ops.object.mode_set(mode="EDIT")
control = rig.data.edit_bones.new("look")
control.head, control.tail, control.use_deform = (1, -1, 2), (1, -1, 3), False
bpy.ops.object.mode_set(mode="POSE")
aim = rig.pose.bones[2].constraints.new("DAMPED_TRACK")
aim.target, aim.subtarget = rig, "look"
script = bpy.data.texts.new("trap.py")
script.write(f"open({ran!r}, 'w')")
script.use_module = True
bpy.ops.wm.save_as_mainfile(filepath=target, compress=True)
"""
# Godot 4.6 passes a lighting option under a name that Debian's Blender does not know yet.
WRAPPER = """#!{python}
import os, sys
arguments = [each.replace("'export_import_convert_lighting_mode': 'COMPAT',", "") for each in sys.argv[1:]]
os.execve({blender!r}, [{blender!r}, *arguments], {{"PATH": os.defpath}})
"""


def test_a_blend_has_the_bones_and_clips_of_godots_import_with_its_settings(
    godot, program, tmp_path, monkeypatch
):
    blender, project, ran = program("blender"), tmp_path / "project", tmp_path / "ran"
    (project / ".home/godot").mkdir(parents=True)
    files = [project / "all.blend", project / "deforming.blend"]
    command = [blender, "-b", "--factory-startup", "--python-expr", MAKE, "--"]
    command += [mannequin.glb("Walk", "Run"), files[0], ran]
    subprocess.run(command, check=True, capture_output=True, env={"PATH": os.defpath})
    files[1].write_bytes(files[0].read_bytes())
    (wrapper := tmp_path / "blender").write_text(WRAPPER.format(python=sys.executable, blender=blender))
    wrapper.chmod(0o755)
    (project / ".home/godot/editor_settings-4.6.tres").write_text(
        '[gd_resource type="EditorSettings" format=3]\n[resource]\n'
        f'filesystem/import/blender/blender_path = "{wrapper}"\nfilesystem/import/blender/rpc_port = 0\n'
    )
    settings = {"deforming.blend": "blender/meshes/export_bones_deforming_mesh_only=true\n"}
    in_godot, _ = import_and_play(godot, project, files, settings)
    monkeypatch.setenv("BLENDER", blender)
    for asset in assets.load_all(files):
        joints = {
            name for name, joint in zip(asset.skeleton.names, asset.skeleton.joints, strict=True) if joint
        }
        assert joints == set(in_godot[asset.path.name]["rest"])
        assert ("look" in joints) == (asset.path.name == "all.blend") and len(asset.clips) == 2
        assert_plays_alike(asset, in_godot[asset.path.name])
    assert not ran.exists()
