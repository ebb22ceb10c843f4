@tool
extends ConfirmationDialog
## Takes a character through set-up: it shows the bake, adds the nodes, and offers a controller.

signal character_added(matcher: Node)

const Python := preload("../jobs/python.gd")
const Job := preload("../jobs/job.gd")
const Character := preload("character.gd")
const Snapshot := preload("snapshot.gd")
const Rigging := preload("rigging.gd")
const Controller := preload("controller.gd")
const AnimationFiles := preload("../widgets/animation_files.gd")

const HOME := "res://motion"

var chooser := AnimationFiles.new()

var _more := add_button("Add Animation Files...")
var _message := Label.new()
var _progress := ProgressBar.new()
var _stage := CheckBox.new()
var _job: Job
var _character: Character
var _rigging: Rigging
var _folder: String
var _baked: Dictionary
var _files := Python.files()


func _init() -> void:
	title = "Set Up Motion Matching"
	dialog_hide_on_ok = false
	var column := VBoxContainer.new()
	_message.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	_message.custom_minimum_size.x = 440 * EditorInterface.get_editor_scale()
	_message.size.x = _message.custom_minimum_size.x
	_stage.text = "Also add a floor, a light and a camera to try it with"
	for control: Control in [_message, _progress, _stage]:
		column.add_child(control)
	add_child(column)
	add_child(chooser)
	_more.pressed.connect(chooser.popup_file_dialog)
	chooser.files_selected.connect(_bake)
	confirmed.connect(func() -> void: (_bake if _more.visible else _add_controller).call())
	canceled.connect(_cancel)


func start(character: Character) -> void:
	if _job:
		return
	if not character:
		_tell("Select one character: an animated model, or the body that holds it.")
	elif character.matcher():
		_tell("%s has a MotionMatcherNode already." % character.top().name)
	elif character.obstacle():
		_tell(character.obstacle())
	else:
		_character = character
		if character.lacks_a_gait():
			var text := "%s has no walk of its own. Add the files that hold its animations."
			_tell(text % character.model.name, "Go On Without" if character.player else "")
			_stage.hide()
			_more.show()
		else:
			_bake()


func _bake(files := PackedStringArray()) -> void:
	if not _is_still_there():
		_tell("The character is no longer in the open scene.")
		return
	var snapshot := Snapshot.new(_character)
	_folder = _folder_for(snapshot)
	var request := {"job": "set_up", "name": _folder.get_file(), "dump": Job.scratch("", ".dump")}
	request.files = Array(files)
	# A new folder appears only when all of it is ready.
	request.folder = ProjectSettings.globalize_path(_folder)
	if not DirAccess.dir_exists_absolute(_folder):
		request.folder = Job.scratch("", ".set_up")
		_files.remove_folder(request.folder)
	snapshot.save(request.dump, request.name)
	_job = Job.new(request)
	_job.progressed.connect(_show_progress)
	_job.ended.connect(_on_baked)
	add_child(_job)
	_tell("Baking %s from its skeleton and animations." % _character.model.name, "", "Cancel")


## One that an earlier set-up of the same character made is used again, with its profile.
func _folder_for(snapshot: Snapshot) -> String:
	var stem := HOME.path_join(_character.title().to_snake_case().validate_filename())
	var folder := stem
	var number := 1
	while DirAccess.dir_exists_absolute(folder):
		if Snapshot.record_in(folder).get("fingerprint") == snapshot.fingerprint:
			break
		number += 1
		folder = "%s_%d" % [stem, number]
	return folder


func _show_progress(stage: String, done: int, total: int) -> void:
	_progress.indeterminate = total <= 1
	_progress.value = 100.0 * done / maxi(total, 1)
	_progress.tooltip_text = stage


func _on_baked(outcome: Dictionary) -> void:
	var staged: String = _job.request.folder
	var folder := ProjectSettings.globalize_path(_folder)
	var problem: String = outcome.get("error", "").replace(staged + "/", "")
	DirAccess.remove_absolute(_job.request.dump)
	_job = null
	if outcome.has("result") and not _is_still_there():
		problem = "The character is no longer in the open scene."
	if staged != folder:
		if outcome.has("result") and not problem:
			problem = _files.move(staged, folder)
		_files.remove_folder(staged)
	if problem:
		_tell("The character was not set up.\n\n" + problem)
	elif outcome.has("result"):
		_baked = outcome.result
		_add_nodes()
		_offer_controller()


func _is_still_there() -> bool:
	var root := EditorInterface.get_edited_scene_root()
	return (
		root
		and is_instance_valid(_character.skeleton)
		and (root == _character.skeleton or root.is_ancestor_of(_character.skeleton))
	)


func _add_nodes() -> void:
	var path := _folder.path_join(_folder.get_file() + ".mmdb")
	EditorInterface.get_resource_filesystem().scan()
	var database := ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_REPLACE)
	_rigging = Rigging.new(_character, database, _character.height(_baked.height))
	var history := EditorInterface.get_editor_undo_redo()
	history.create_action(title, UndoRedo.MERGE_DISABLE, EditorInterface.get_edited_scene_root())
	history.force_fixed_history()
	history.add_do_method(_rigging, "apply")
	history.add_undo_method(_rigging, "revert")
	history.commit_action()
	character_added.emit(_rigging.matcher)


func _offer_controller() -> void:
	var text := (
		"%s is set up with %d of its clips, and %d loops made from them. "
		% [_character.model.name, _baked.clips, _baked.made]
	)
	text += "Its profile and database are in %s.\n\n" % _folder
	if _has_script():
		text += "%s has a script already, which stays. " % _rigging.script_holder().name
		_tell(
			text + "Write a controller beside the profile, to copy from?",
			"Write Example",
			"Not Now"
		)
	else:
		text += "Add a controller script? The arrow keys will move it, and Shift will run."
		if _rigging.gets_a_body() and not _character.body:
			text += " The model goes into a new CharacterBody3D."
		elif _rigging.pinned_by:
			text += " It will move without physics: putting the model in a body would break "
			text += _rigging.pinned_by + "."
		_tell(text, "Add Controller", "Not Now")


func _has_script() -> bool:
	return _rigging.script_holder() and _rigging.script_holder().get_script()


func _add_controller() -> void:
	hide()
	if _rigging and _rigging.is_applied():
		var model_name := String(_character.model.name) if _rigging.gets_a_body() else ""
		var text := Controller.source(model_name, _baked.walk, _baked.run)
		var script := Controller.save(_folder.path_join(_folder.get_file() + "_controller"), text)
		if not script:
			_tell(
				"The script cannot be written in %s. Check the folder and the free space." % _folder
			)
		elif _has_script():
			EditorInterface.edit_script(script)
			EditorInterface.set_main_screen_editor("Script")
		else:
			_rigging.extend(script, _stage.button_pressed)
			EditorInterface.mark_scene_as_unsaved()
	_rigging = null


func _cancel() -> void:
	_rigging = null
	if _job:
		_job.cancel()


func _tell(text: String, accept := "", decline := "Close") -> void:
	var root := EditorInterface.get_edited_scene_root()
	_message.text = text
	_more.hide()
	_progress.visible = _job != null
	_stage.visible = accept and not _has_script()
	_stage.button_pressed = _stage.visible and not root.find_children("*", "Camera3D", true, false)
	get_ok_button().visible = not accept.is_empty()
	ok_button_text = accept
	cancel_button_text = decline
	reset_size()
	popup_centered()
	if accept:
		get_ok_button().grab_focus()
