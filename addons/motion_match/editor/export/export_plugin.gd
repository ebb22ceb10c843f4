@tool
extends EditorExportPlugin
## Gives an exported game its Python, and leaves out what only the editor uses.

const Python := preload("../jobs/python.gd")
const Baker := preload("../jobs/baker.gd")
const Choice := preload("choice.gd")
const EarlierExport := preload("earlier_export.gd")
const Licenses := preload("licenses.gd")
const ADDON := "res://addons/motion_match/"
const START := (
	"from motion_match.project.editor.exporting import main; " + "main(*sys.argv[1:], bakes=%d)"
)
const EXTENSION_LIST := "res://.godot/extension_list.cfg"
const SOURCES := ["aseprite", "ase", "tres", "tscn"]
const TITLE := "Motion Match"

var _added_files: Dictionary[String, bool] = {}
var _added_art: Dictionary[String, bool] = {}
var _replacements := {}
## Only while an export is failing.
var _earlier: EarlierExport


## Plugins see a file in the order of their names, and this one must be before GDExtension's and
## GDScript's.
func _get_name() -> String:
	return "Add Motion Match"


func _export_begin(features: PackedStringArray, _debug: bool, path: String, _flags: int) -> void:
	_added_files.clear()
	_added_art.clear()
	var report := _stage(features)
	_replacements = report.get("replacements", {})
	var platform := get_export_platform()
	report.errors.append_array(_add_unchosen_files())
	for text: String in report.get("warnings", []):
		platform.add_message(EditorExportPlatform.EXPORT_MESSAGE_WARNING, TITLE, text)
	for text: String in report.errors:
		platform.add_message(EditorExportPlatform.EXPORT_MESSAGE_ERROR, TITLE, text)
	if report.errors:
		# A plugin cannot fail an export, but a missing library does.
		add_shared_object("res://Motion Match stopped this export, for the reason above", [], "")
		# An export of the pack alone takes no library, and so succeeds. A failed one makes no zip.
		if path and path.get_extension() not in ["pck", "zip"]:
			_earlier = EarlierExport.new(path)
		return
	for text: String in report.notes:
		platform.add_message(EditorExportPlatform.EXPORT_MESSAGE_INFO, TITLE, text)
	for packed: String in report.packed:
		add_file(packed, FileAccess.get_file_as_bytes(report.packed[packed]), false)
	if report.licenses and path.get_extension() not in ["", "pck", "zip"]:
		# Godot would have the browser load a shared object as a library.
		_write_licenses(path.get_basename() + ".licenses.txt", report.licenses)
	for library: String in report.libraries:
		add_shared_object(library, [], "")
	for folder: String in report.folders:
		_write_licenses(folder.path_join("licenses/Godot.txt"), "")
		if "macos" in features:
			_add_to_bundle(folder, "Contents/Resources")
		else:
			add_shared_object(folder, [], "")


func _export_end() -> void:
	if _earlier:
		_earlier.put_back()
	_earlier = null


func _export_file(path: String, type: String, _features: PackedStringArray) -> void:
	if path in _replacements:
		_add(path)
	if path.begins_with(ADDON + "editor/") or path in _added_files:
		skip()
	if type == "CelArt":
		_add_art(path)
		skip()
	elif type == "CelGraphResource":
		# The game reads these as they are saved, which is not how Godot packs them, if it does.
		for used in ResourceLoader.get_dependencies(path):
			if used.get_extension().to_lower() in SOURCES:
				_add_art(used)
			elif FileAccess.file_exists(used) and not ResourceLoader.exists(used):
				_add(used)


func _write_licenses(path: String, ours: String) -> void:
	var failure := Licenses.write(path, ours)
	if failure:
		get_export_platform().add_message(EditorExportPlatform.EXPORT_MESSAGE_ERROR, TITLE, failure)


func _add_art(path: String) -> void:
	if path in _added_art or not FileAccess.file_exists(path):
		return
	_added_art[path] = true
	var packed: Dictionary = ClassDB.instantiate("MotionMatchCelEditing").art_for_export(path)
	if packed.has("problem"):
		var warning := EditorExportPlatform.EXPORT_MESSAGE_WARNING
		get_export_platform().add_message(warning, TITLE, packed.problem)
	else:
		add_file(path, packed.data, false)


## The add-on goes along whichever files the preset chooses. Returns errors.
func _add_unchosen_files() -> Array[String]:
	var preset := get_export_preset()
	for path in _scripts_under(ADDON):
		if not Choice.has(preset, path):
			_add(path)
	var extensions := Array(GDExtensionManager.get_loaded_extensions())
	var ours := extensions.filter(func(path: String) -> bool: return path.begins_with(ADDON))
	var chosen := extensions.filter(func(path: String) -> bool: return Choice.has(preset, path))
	for path: String in ours:
		# Left to Godot, this would also add a library from the project, where only the editor's is.
		_add(path)
		if chosen.is_empty():
			add_file(EXTENSION_LIST, (path + "\n").to_utf8_buffer(), false)
		elif path not in chosen:
			return ["The preset leaves out %s. Add it under Resources." % path]
	return []


func _scripts_under(folder: String) -> Array[String]:
	var paths: Array[String] = []
	for file in DirAccess.get_files_at(folder):
		if file.get_extension() in ["gd", "gdshader", "tscn"]:
			paths.append(folder.path_join(file))
	for inner in DirAccess.get_directories_at(folder):
		if inner not in ["editor", "platforms"]:
			paths.append_array(_scripts_under(folder.path_join(inner)))
	return paths


func _add(path: String) -> void:
	if path not in _added_files:
		_added_files[path] = true
		add_file(path, FileAccess.get_file_as_bytes(_replacements.get(path, path)), false)


## File by file, because Godot takes a folder for a framework.
func _add_to_bundle(folder: String, parent: String) -> void:
	var target := parent.path_join(folder.get_file())
	for file in DirAccess.get_files_at(folder):
		add_shared_object(folder.path_join(file), [], target)
	for inner in DirAccess.get_directories_at(folder):
		_add_to_bundle(folder.path_join(inner), target)


## Returns the Report of motion_match.godot.shipping.game.
func _stage(features: PackedStringArray) -> Dictionary:
	if not Python.is_running():
		return {"errors": ["The add-on did not start. The first error in the log says what to do."]}
	var project := ProjectSettings.globalize_path("res://").trim_suffix("/")
	var settings := EditorInterface.get_editor_settings()
	var bakes: bool = not settings.has_setting(Baker.AUTOMATIC) or settings.get(Baker.AUTOMATIC)
	var child := Python.start(START % int(bakes), PackedStringArray([project]) + features)
	if child.is_empty():
		return {"errors": [Python.NOT_STARTED]}
	var output := PackedByteArray()
	var errors := PackedByteArray()
	var is_running := true
	while is_running:
		OS.delay_msec(20)
		is_running = OS.is_process_running(child.pid)
		output.append_array(Python.drain(child.stdio))
		errors.append_array(Python.drain(child.stderr))
	var json := JSON.new()
	if json.parse(output.get_string_from_utf8()) != OK or json.data is not Dictionary:
		return {"errors": [Python.STOPPED + errors.get_string_from_utf8()]}
	return json.data
