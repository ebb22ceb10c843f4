@tool
extends RefCounted
## Keeps an export's folder as it was, while Godot goes on with an export that is bound to fail.

## What Godot writes beside the executable before it can be stopped.
const BESIDE := [".pck", ".console.exe", ".command"]
const ASIDE := ".before-export"

var _paths: Array[String] = []


func _init(executable: String) -> void:
	var paths := BESIDE.map(
		func(suffix: String) -> String: return executable.get_basename() + suffix
	)
	for path: String in paths + [executable]:
		if path in _paths or DirAccess.dir_exists_absolute(path) and path.get_extension() != "app":
			continue
		if not _exists(path) or DirAccess.rename_absolute(path, path + ASIDE) == OK:
			_paths.append(path)


func put_back() -> void:
	for path in _paths:
		_remove(path)
		if _exists(path + ASIDE):
			DirAccess.rename_absolute(path + ASIDE, path)


func _exists(path: String) -> bool:
	return FileAccess.file_exists(path) or DirAccess.dir_exists_absolute(path)


func _remove(path: String) -> void:
	var folder := DirAccess.open(path) if DirAccess.dir_exists_absolute(path) else null
	if folder:
		folder.include_hidden = true
		for name in folder.get_files() + folder.get_directories():
			if folder.is_link(name):
				folder.remove(name)
			else:
				_remove(path.path_join(name))
	if _exists(path):
		DirAccess.remove_absolute(path)
