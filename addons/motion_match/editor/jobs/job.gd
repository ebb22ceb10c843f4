@tool
extends Node
## One request to motion_match.project.editor, in a process of its own. It starts when it enters the
## tree, and frees itself.

signal progressed(stage: String, done: int, total: int)
## `outcome` holds `result`, `error` or `cancelled`.
signal ended(outcome: Dictionary)

const Python := preload("python.gd")
const START := (
	"import base64, os; os.environ.setdefault('GODOT', sys.argv[1]); "
	+ "from motion_match.project.editor.worker import main; "
	+ "main(base64.b64decode(sys.argv[2]).decode())"
)

var request: Dictionary
var _child := {}
var _output := PackedByteArray()
var _errors := PackedByteArray()


## A path for a file that the editor can do without, named after what it is about.
static func scratch(subject: String, suffix: String) -> String:
	var folder := EditorInterface.get_editor_paths().get_project_settings_dir()
	folder = ProjectSettings.globalize_path(folder.path_join("motion_match"))
	DirAccess.make_dir_recursive_absolute(folder)
	return folder.path_join(subject.md5_text() + suffix)


func _init(wanted := {}) -> void:
	request = wanted


func _ready() -> void:
	# Not every system passes quotes on in an argument.
	var encoded := Marshalls.utf8_to_base64(JSON.stringify(request))
	_child = Python.start(START, [OS.get_executable_path(), encoded])


func _process(_delta: float) -> void:
	if _child.is_empty():
		_end({"error": Python.NOT_STARTED})
		return
	var running := OS.is_process_running(_child.pid)
	_output.append_array(Python.drain(_child.stdio))
	_errors.append_array(Python.drain(_child.stderr))
	var outcome := _take_messages()
	if not running:
		_child = {}
		var said := _errors.get_string_from_utf8().strip_edges().right(2000)
		_end(outcome if outcome else {"error": Python.STOPPED + said})
	elif outcome:
		_end(outcome)


func _exit_tree() -> void:
	_stop()


func cancel() -> void:
	_end({"cancelled": true})


## Returns once `ended` has been emitted.
func wait() -> void:
	while not is_queued_for_deletion():
		OS.delay_msec(20)
		_process(0)


func _take_messages() -> Dictionary:
	var end := _output.find(10)
	while end >= 0:
		var json := JSON.new()
		var line := _output.slice(0, end).get_string_from_utf8()
		_output = _output.slice(end + 1)
		end = _output.find(10)
		if json.parse(line) != OK or json.data is not Dictionary:
			continue
		if not json.data.has("progress"):
			return json.data
		progressed.emit(json.data.progress[0], json.data.progress[1], json.data.progress[2])
	return {}


func _stop() -> void:
	if _child and OS.is_process_running(_child.pid):
		OS.kill(_child.pid)
	_child = {}


func _end(outcome: Dictionary) -> void:
	if not is_queued_for_deletion():
		_stop()
		queue_free()
		ended.emit(outcome)
