@tool
## The Python that `motion-match install` set this project up with.

const SETTINGS := "res://addons/motion_match/local.cfg"


static func executable() -> String:
	return _setting("python")


## The folder that holds the `motion_match` package.
static func import_path() -> String:
	return _setting("package").get_base_dir()


## False if the add-on could not start. The log then says what to run.
static func is_running() -> bool:
	return ClassDB.class_exists("MotionMatchFiles")


## The editor's helpers for files, from classes/files.py.
static func files() -> RefCounted:
	return ClassDB.instantiate("MotionMatchFiles")


static func _setting(key: String) -> String:
	for line in FileAccess.get_file_as_string(SETTINGS).split("\n"):
		if line.begins_with(key + "="):
			return line.trim_prefix(key + "=").trim_suffix("\r")
	return ""
