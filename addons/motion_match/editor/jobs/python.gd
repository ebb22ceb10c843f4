@tool
## The Python that `motion-match install` set this project up with, or that came in the add-on.

const SETTINGS := "res://addons/motion_match/local.cfg"
const NOT_STARTED := "Python did not start. Run `motion-match doctor`."
const STOPPED := "Python stopped unexpectedly.\n"
const CHUNK := 65536


## Runs code that may import `motion_match`, and gives what OS.execute_with_pipe does. Like the
## Python inside Godot, it ignores PYTHONHOME and PYTHONPATH.
static func start(code: String, arguments: PackedStringArray) -> Dictionary:
	var script := "import sys; sys.path.insert(0, sys.argv.pop(1)); " + code
	var options := PackedStringArray(["-E", "-P", "-X", "utf8", "-c", script, import_path()])
	return OS.execute_with_pipe(_executable(), options + arguments, false)


## What it has written so far, without waiting for more. On Windows, `get_length` would log an error
## once the process has ended.
static func drain(pipe: FileAccess) -> PackedByteArray:
	var written := PackedByteArray()
	var more := pipe.get_buffer(CHUNK)
	while more:
		written.append_array(more)
		more = pipe.get_buffer(CHUNK)
	return written


## The folder that holds the `motion_match` package.
static func import_path() -> String:
	if FileAccess.file_exists(SETTINGS):
		return _setting("package").get_base_dir()
	return _bundled("packages")


## False if the add-on could not start. The log then says what to run.
static func is_running() -> bool:
	return ClassDB.class_exists("MotionMatchFiles")


## The editor's helpers for files, from classes/files.py.
static func files() -> RefCounted:
	return ClassDB.instantiate("MotionMatchFiles")


static func _executable() -> String:
	if FileAccess.file_exists(SETTINGS):
		return _setting("python")
	return _bundled("python.exe" if OS.has_feature("windows") else "python")


static func _bundled(name: String) -> String:
	var platform := "%s-%s" % [OS.get_name().to_lower(), Engine.get_architecture_name()]
	var addon := ProjectSettings.globalize_path(SETTINGS.get_base_dir())
	return "%s/platforms/%s/%s" % [addon, platform, name]


static func _setting(key: String) -> String:
	for line in FileAccess.get_file_as_string(SETTINGS).split("\n"):
		if line.begins_with(key + "="):
			return line.trim_prefix(key + "=").trim_suffix("\r")
	return ""
