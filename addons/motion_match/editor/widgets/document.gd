@tool
extends RefCounted
## An open JSON file. Each edit is a step of the editor's undo history.

signal changed

const Python := preload("../jobs/python.gd")

var path: String
## Change a copy of it, and give that to `edit`.
var data := {}
## Why the file cannot be read. It cannot be edited until it can.
var problem := ""
var _file: RefCounted = ClassDB.instantiate("MotionMatchDocument")
var _files := Python.files()
var _stamp := ""
## Steps from before a reload are ignored, or an undo would bring back the file as it was.
var _generation := 0


func _init(file := "") -> void:
	path = file
	reload()


func reload() -> void:
	_stamp = _files.stamp(ProjectSettings.globalize_path(path))
	var opened: Dictionary = _file.open(path)
	problem = opened.get("problem", "")
	data = opened.get("value", {})
	_generation += 1
	changed.emit()


func text() -> String:
	return "" if problem else _file.get_text()


func is_edited() -> bool:
	return not problem and _file.is_edited()


func is_in_conflict() -> bool:
	return is_edited() and _file.has_changed_on_disk()


func edit(action: String, new_data: Dictionary) -> void:
	var after: String = "" if problem else _file.text_for(new_data)
	if after.is_empty() or after == text():
		changed.emit()
		return
	var history := EditorInterface.get_editor_undo_redo()
	history.create_action(action, UndoRedo.MERGE_DISABLE, self, false, false)
	history.add_do_method(self, "_restore", after, _generation)
	history.add_undo_method(self, "_restore", text(), _generation)
	history.commit_action()


## The file is now at this path. Edits that were not saved go with it.
func move(to: String) -> void:
	var edited := text() if is_edited() else ""
	path = to
	reload()
	if edited and not problem:
		_restore(edited, _generation)


## A change that is saved at once, and is no step of the history. Returns why it could not be.
func replace(new_data: Dictionary) -> String:
	_generation += 1
	_restore(_file.text_for(new_data), _generation)
	return save()


## Takes up another program's change, unless there are edits to lose.
func follow_disk() -> void:
	var stamp: String = _files.stamp(ProjectSettings.globalize_path(path))
	if stamp != _stamp and not is_edited():
		_stamp = stamp
		if problem or _file.has_changed_on_disk():
			reload()


## Why it could not, or nothing.
func save(overwrite := false) -> String:
	var failure: String = _file.save(overwrite)
	if not failure and path.begins_with("res://"):
		EditorInterface.get_resource_filesystem().update_file(path)
	changed.emit()
	return failure


func _restore(new_text: String, generation: int) -> void:
	if generation == _generation:
		data = _file.set_text(new_text)
		changed.emit()
