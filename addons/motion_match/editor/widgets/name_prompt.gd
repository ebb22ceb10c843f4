@tool
extends ConfirmationDialog
## Asks for a line of text.

var line := LineEdit.new()
var _then: Callable


func _init() -> void:
	add_child(line)
	register_text_enter(line)
	confirmed.connect(func() -> void: _then.call(line.text.strip_edges()))


func ask(heading: String, example: String, then: Callable) -> void:
	title = heading
	line.text = ""
	line.placeholder_text = example
	_then = then
	popup_centered(Vector2(340, 0) * EditorInterface.get_editor_scale())
	line.grab_focus()
