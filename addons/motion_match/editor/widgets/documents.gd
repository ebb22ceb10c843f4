@tool
extends Node
## The files that one dock has open. It asks before it overwrites one that changed on disk.

signal changed
signal saved(document: Document)

const Document := preload("document.gd")

var question := ConfirmationDialog.new()
var _open: Dictionary[String, Document] = {}
var _contested: Document


func _init() -> void:
	question.title = "File Changed on Disk"
	question.ok_button_text = "Overwrite"
	question.add_button("Reload", false, "reload")
	question.confirmed.connect(_settle.bind(true))
	question.custom_action.connect(_settle.bind(false).unbind(1))
	question.canceled.connect(func() -> void: _contested = null)
	add_child(question)
	var timer := Timer.new()
	timer.autostart = true
	timer.timeout.connect(follow_disk)
	add_child(timer)


func open(path: String) -> Document:
	if not _open.has(path):
		_open[path] = Document.new(path)
		_open[path].changed.connect(changed.emit)
	return _open[path]


func move(from: String, to: String) -> void:
	if _open.has(from):
		_open[to] = _open[from]
		_open.erase(from)
		_open[to].move(to)


func follow_disk() -> void:
	for document: Document in _open.values():
		document.follow_disk()


func unsaved() -> PackedStringArray:
	return _open.keys().filter(func(path: String) -> bool: return _open[path].is_edited())


## Whether everything is saved.
func save() -> bool:
	for path in unsaved():
		if not _open[path].is_in_conflict():
			_save(_open[path], false)
		elif not question.visible:
			_ask_about(_open[path])
	return unsaved().is_empty()


## If the editor closes with the question unanswered, the edits are kept beside their files.
func _exit_tree() -> void:
	for path in unsaved() if _contested else PackedStringArray():
		var copy := "%s.%d.unsaved" % [path, Time.get_unix_time_from_system()]
		var file := FileAccess.open(copy, FileAccess.WRITE)
		if file and file.store_string(_open[path].text()):
			print("%s changed on disk, so your edits to it are in %s." % [path, copy])


func _save(document: Document, overwrite: bool) -> void:
	var failure := document.save(overwrite)
	if failure:
		EditorInterface.get_editor_toaster().push_toast(failure, EditorToaster.SEVERITY_ERROR)
	else:
		saved.emit(document)


func _ask_about(document: Document) -> void:
	_contested = document
	question.dialog_text = (
		"Another program has changed %s since it was opened here.\n" % document.path
		+ "Overwrite it with your edits, or reload it and lose them?"
	)
	# Another dialog may be up, such as Project Settings or the one that asks before quitting.
	question.exclusive = false
	question.popup_centered()
	question.get_cancel_button().grab_focus()


func _settle(overwrite: bool) -> void:
	question.hide()
	if overwrite:
		_save(_contested, true)
	else:
		_contested.reload()
	_contested = null
	save()
