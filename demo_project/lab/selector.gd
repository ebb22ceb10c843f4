extends OptionButton
## Lists the characters, and bakes a new one from a file that is opened or dropped on the window.

signal chosen(character: String)
## What to tell the player, or "" when there is no more to say.
signal noticed(text: String)

const Cast := preload("res://lab/cast.gd")
const INSTALLED := "res://addons/motion_match/local.cfg"
const RUN := """
import sys
sys.path.insert(0, sys.argv.pop(1))
from motion_match.cli.main import main
main()
"""

## It outlives the scene, so that every scene shows the same character.
static var current := ""

var _characters := PackedStringArray()
var _bake := {}
var _output := ""
var _errors := ""


func _ready() -> void:
	item_selected.connect(_on_selected)
	get_window().files_dropped.connect(_on_dropped)
	set_process(false)


func _exit_tree() -> void:
	if _bake and OS.is_process_running(_bake.pid):
		OS.kill(_bake.pid)


func _process(_delta: float) -> void:
	var running := OS.is_process_running(_bake.pid)
	_output += (_bake.stdio as FileAccess).get_buffer(65536).get_string_from_utf8()
	_errors += (_bake.stderr as FileAccess).get_buffer(65536).get_string_from_utf8()
	if running:
		return
	var failed := OS.get_process_exit_code(_bake.pid) != 0
	_bake = {}
	set_process(false)
	noticed.emit(_errors.strip_edges().trim_prefix("Error: ") if failed else "")
	if failed:
		print(_errors)
	else:
		choose(_output.strip_edges())


## Takes the first if there is no such character.
func choose(character: String) -> void:
	_characters = Cast.baked()
	clear()
	for each in _characters:
		add_item(each.get_file().capitalize() + (" (yours)" if each.get_base_dir() else ""))
	if _installed("python"):
		add_item("Open a profile or a model...")
	select(maxi(_characters.find(character), 0))
	current = _characters[selected]
	chosen.emit(current)


func choose_next() -> void:
	choose(_characters[(_characters.find(current) + 1) % _characters.size()])


## Bakes a profile, an animation file or a folder in the background, and then chooses it.
func open(path: String) -> void:
	if _bake or not _installed("python"):
		return
	var project := ProjectSettings.globalize_path("res://")
	var arguments := ["-c", RUN, _installed("package").get_base_dir(), "demo"]
	arguments += ["--profile=" + path, "--add-to=" + project]
	if not OS.has_environment("GODOT"):
		OS.set_environment("GODOT", OS.get_executable_path())  # It reads FBX files for the bake.
	_bake = OS.execute_with_pipe(_installed("python"), arguments, false)
	_output = ""
	_errors = ""
	noticed.emit("Baking %s..." % path.get_file() if _bake else "Python did not start.")
	set_process(not _bake.is_empty())


func _installed(key: String) -> String:
	if FileAccess.file_exists(INSTALLED):
		for line in FileAccess.get_file_as_string(INSTALLED).split("\n"):
			if line.begins_with(key + "="):
				return line.trim_prefix(key + "=").strip_edges()
	return ""


func _on_dropped(paths: PackedStringArray) -> void:
	open(paths[0])


func _on_selected(index: int) -> void:
	noticed.emit("")
	if index < _characters.size():
		choose(_characters[index])
		return
	select(_characters.find(current))
	var dialog := FileDialog.new()
	dialog.access = FileDialog.ACCESS_FILESYSTEM
	dialog.file_mode = FileDialog.FILE_MODE_OPEN_ANY
	dialog.use_native_dialog = true
	dialog.add_filter("*.json, *.glb, *.gltf, *.fbx, *.bvh", "Profiles and animation files")
	dialog.file_selected.connect(open)
	dialog.dir_selected.connect(open)
	add_child(dialog)
	dialog.popup_file_dialog()
	dialog.visibility_changed.connect(dialog.queue_free)
