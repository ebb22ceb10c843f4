extends Control
## A round button that holds an input action while a finger is on it.
## A Button hears only one finger.

signal pressed

var _action: StringName
var _text: String
var _is_held := false


func _init(action: StringName, text: String) -> void:
	_action = action
	_text = text


func _exit_tree() -> void:
	_hold(false)


func _gui_input(event: InputEvent) -> void:
	if event is InputEventScreenTouch:
		_hold(event.is_pressed())
	accept_event()


func _draw() -> void:
	var font := get_theme_default_font()
	draw_circle(
		size / 2, size.x / 2, Color(0.08, 0.11, 0.15, 0.85 if _is_held else 0.55), true, -1, true
	)
	draw_string(font, Vector2(0, size.y / 2 + 6), _text, HORIZONTAL_ALIGNMENT_CENTER, size.x, 16)


func _hold(is_held: bool) -> void:
	if is_held == _is_held:
		return
	_is_held = is_held
	var event := InputEventAction.new()
	event.action = _action
	event.pressed = is_held
	Input.parse_input_event(event)
	queue_redraw()
	if is_held:
		pressed.emit()
