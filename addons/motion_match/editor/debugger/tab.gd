@tool
extends VBoxContainer
## The editor's view of one character of the running game.

signal sent(message: String, data: Array)

const ReportPanel := preload("res://addons/motion_match/debugging/report_panel.gd")
const NO_GAME := "Run a scene that has a MotionMatcherNode, and its characters are listed here."
const NO_CHOICE := "Choose a character to record it, and see why it plays what it does."

var _choice := OptionButton.new()
var _lines := CheckBox.new()
var _panel := ReportPanel.new(true)
var _dialog := EditorFileDialog.new()
var _watched := 0
var _watched_path := ""


func _init() -> void:
	name = "Motion Match"
	_choice.fit_to_longest_item = false
	_choice.clip_text = true
	_choice.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	_choice.custom_minimum_size.x = 200 * EditorInterface.get_editor_scale()
	_choice.item_selected.connect(_choose)
	_choice.button_down.connect(sent.emit.bind("list", []))
	_panel.bar.add_child(_choice)
	_panel.bar.move_child(_choice, 0)
	_lines.text = "Lines"
	_lines.tooltip_text = "Draw trajectories, contacts and locks in the game"
	_lines.button_pressed = true
	_lines.toggled.connect(func(on: bool) -> void: _command("show_lines", on))
	_panel.bar.add_child(_lines)
	_panel.add_button("Save...", "Save it for motion-match replay", _dialog.popup_file_dialog)
	_panel.commanded.connect(_command)
	_dialog.access = EditorFileDialog.ACCESS_FILESYSTEM
	_dialog.file_mode = EditorFileDialog.FILE_MODE_SAVE_FILE
	_dialog.add_filter("*.mmrec", "Motion Match recording")
	_dialog.current_file = "run.mmrec"
	_dialog.file_selected.connect(func(path: String) -> void: _command("save", path))
	add_child(_panel)
	add_child(_dialog)
	forget_game()


## Returns whether it knew the message.
func receive(message: String, data: Array) -> bool:
	match message:
		"matchers":
			_list(data[0])
		"report":
			if _watched:
				_panel.show_report(data[0])
		"notice":
			_panel.show_notice(data[0])
		_:
			return false
	return true


func forget_game() -> void:
	_watched = 0
	_choice.clear()
	_choice.add_item("No game")
	_choice.disabled = true
	_show_hint(NO_GAME)


func _list(paths: Dictionary) -> void:
	_choice.clear()
	_choice.disabled = false
	_choice.add_item("Off")
	_choice.set_item_metadata(0, 0)
	var again := 0
	for id: int in paths:
		_choice.add_item(paths[id])
		_choice.set_item_metadata(-1, id)
		if id == _watched or (paths[id] == _watched_path and _watched not in paths):
			again = _choice.item_count - 1
	# The character that was watched in the last run is watched from the start of this one.
	_choice.select(again)
	if again:
		_choose(again)
	else:
		_watched = 0
		_show_hint(NO_CHOICE)


func _choose(index: int) -> void:
	var id: int = _choice.get_item_metadata(index)
	_watched_path = _choice.get_item_text(index) if id else ""
	if id == _watched:
		return
	_watched = id
	_show_hint("" if id else NO_CHOICE)
	sent.emit("watch", [id])
	_command("show_lines", _lines.button_pressed)


func _show_hint(hint: String) -> void:
	_panel.show_report("")
	_panel.show_notice(hint)
	for control in _panel.bar.get_children():
		if control is BaseButton and control != _choice:
			control.disabled = not _watched


func _command(command: String, value: Variant) -> void:
	sent.emit("command", [command, value])
