"""Runs GDScript in a real Godot, in a fresh project with the add-on installed."""

import json
import os
import re
import shutil
import subprocess
import textwrap
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from motion_match.base.bundled import bundled
from motion_match.godot.install import ADDON, install

_SETTINGS = """config_version=5

[application]
config/name="Test"

[rendering]
renderer/rendering_method="gl_compatibility"
"""

_RUNNER = """extends SceneTree

{members}

func _initialize() -> void:
	await process_frame
	await _test()
	print("@finished")
	quit()

func report(key: String, value: Variant) -> void:
	print("@report ", JSON.stringify([key, _plain(value)], "", false, true))

func check(condition: bool, message := "") -> void:
	if not condition:
		push_error("Check failed: " + message)

func frames(count: int) -> void:
	for i in count:
		await process_frame

func load_on_a_thread(path: String) -> Resource:
	ResourceLoader.load_threaded_request(path)
	while ResourceLoader.load_threaded_get_status(path) == ResourceLoader.THREAD_LOAD_IN_PROGRESS:
		OS.delay_msec(1)
	OS.delay_msec(300)  # Godot leaks a load that is collected before its thread has let go of it.
	return ResourceLoader.load_threaded_get(path)

func _plain(value: Variant) -> Variant:
	match typeof(value):
		TYPE_VECTOR2, TYPE_VECTOR2I:
			return [value.x, value.y]
		TYPE_OBJECT:
			return str(value) if value else null
		TYPE_VECTOR3:
			return [value.x, value.y, value.z]
		TYPE_QUATERNION:
			return [value.x, value.y, value.z, value.w]
		TYPE_DICTIONARY:
			var result := {{}}
			for key in value:
				result[key] = _plain(value[key])
			return result
	return Array(value).map(_plain) if typeof(value) >= TYPE_ARRAY else value

func _test() -> void:
{body}
"""

_FAULT = re.compile(
    r"^(?:\w+ )*(?:ERROR|WARNING): .*|^Traceback .*|^Leaked instance.*|^Orphan StringName.*|^handle_crash.*",
    re.MULTILINE,
)
# What a machine with no graphics card says, whatever the project.
_HARMLESS = re.compile(r"V-Sync|XDG_RUNTIME_DIR|input method|as `?root`?")
_NO_VULKAN = re.compile(r"ERROR: .*\n +at: .*rendering_context_driver_vulkan.*\n")


@dataclass
class Run:
    """What Godot printed. Index it by the keys that the script gave to `report`."""

    log: str

    def __post_init__(self):
        self.faults = [
            line for line in _FAULT.findall(_NO_VULKAN.sub("", self.log)) if not _HARMLESS.search(line)
        ]
        self.reports = dict(json.loads(line) for line in re.findall(r"^@report (.*)", self.log, re.MULTILINE))

    def __getitem__(self, key):
        return self.reports[key]


class Project:
    """A Godot project on disk. `settings` is added to its project.godot."""

    launcher = ()
    """A command that Godot is started through."""

    def __init__(self, godot, folder, settings="", installed=True):
        self.godot, self.folder = godot, Path(folder)
        self.write("project.godot", _SETTINGS + settings)
        self.addon = install(self.folder) if installed else self.folder / ADDON

    def write(self, name, contents):
        """Adds a file. Text is dedented."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents if isinstance(contents, bytes) else textwrap.dedent(contents).encode())
        return path

    def copy(self, source, name=None):
        """Adds a copy of a file. A model or an image needs `import_assets` before it can be loaded."""
        path = self.folder / (name or Path(source).name)
        path.parent.mkdir(parents=True, exist_ok=True)
        return Path(shutil.copyfile(source, path))

    def import_assets(self, **options):
        """Runs the editor's import, which takes several seconds."""
        return self.launch("--import", **options)

    def run(self, body, *, members="", fps=60, arguments=(), **options):
        """Runs `body` as a function of a SceneTree, which may await. `members` goes beside that function.

        The script has `report(key, value)`, `check(condition, message)` and `await frames(count)`.
        """
        script = _RUNNER.format(members=_tabs(members), body=textwrap.indent(_tabs(body), "\t"))
        self.write("test_runner.gd", script.encode())
        run = self.launch("--fixed-fps", str(fps), "-s", "test_runner.gd", *arguments, **options)
        assert "@finished" in run.log, run.log
        return run

    def launch(self, *arguments, errors=(), display=False, timeout=120):
        """Runs Godot with none of our environment variables, under Xvfb if `display` is set.

        Each pattern in `errors` must match a logged error or warning, and each of those must match a pattern.
        """
        home = self.folder.parent / f"{self.folder.name}-home"
        environment = {"PATH": os.defpath, "HOME": str(home), "LP_NUM_THREADS": "1"}
        command = [*self.launcher, self.godot, *([] if display else ["--headless"]), "--path", self.folder]
        command += ["--audio-driver", "Dummy", *arguments]
        # Killing xvfb-run would leave Godot running, so the limit goes inside it.
        command = ["timeout", "-s", "KILL", str(timeout), *command]
        command = [shutil.which("xvfb-run"), "-a", *command] if display else command
        done = subprocess.run(
            command,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        run = Run(re.sub(r"\x1b\[[\d;]*m", "", done.stdout.decode(errors="replace")))
        shown = re.sub(r"(?m)^(@report .{200}).*", r"\1...", run.log)[-8000:]
        assert done.returncode == 0, f"Godot ended with {done.returncode}:\n{shown}"
        unexpected = [line for line in run.faults if not any(re.search(wanted, line) for wanted in errors)]
        assert not unexpected, f"Godot logged {unexpected[0]}\n{shown}"
        for wanted in errors:
            assert any(re.search(wanted, line) for line in run.faults), f"No error like {wanted}:\n{shown}"
        return run


def _tabs(source):
    """GDScript written with spaces inside a Python string, indented as Godot's own."""
    return re.sub(r"(?m)^(?:    )+", lambda spaces: "\t" * (len(spaces[0]) // 4), textwrap.dedent(source))


def copy_kenney(project, data):
    """With a stand-in for the texture that it names."""
    project.copy(data / "game_characters/kenney_platformer.glb")
    (project.folder / "Textures").mkdir(exist_ok=True)
    Image.new("RGB", (4, 4), "orange").save(project.folder / "Textures/colormap.png")


def demo_input():
    """The demo's input actions, for another project's settings."""
    settings = bundled("demo_project/project.godot").read_text()
    return re.search(r"(?s)\[input\].*?(?=\n\[\w+\]\n|\Z)", settings)[0]
