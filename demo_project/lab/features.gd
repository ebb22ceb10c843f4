extends VBoxContainer
## A button and a number key for each of the matcher's features, to see it on and off.

const PROPERTIES: Array[String] = [
	"playback",
	"transition",
	"foot_lock",
	"ground_placement",
	"rate_warping",
	"stride_warping",
	"orientation_warping",
	"movement",
]

var _matcher: Node
var _chosen: Dictionary[String, Variant] = {}
var _buttons: Array[Button] = []


func _ready() -> void:
	for property in PROPERTIES:
		var button := Button.new()
		button.alignment = HORIZONTAL_ALIGNMENT_LEFT
		button.focus_mode = Control.FOCUS_NONE
		button.pressed.connect(_cycle.bind(property))
		add_child(button)
		_buttons.append(button)


## Takes charge of a matcher, and gives it the choices made so far.
func control(matcher: Node) -> void:
	_matcher = matcher
	for property in _chosen:
		matcher.set(property, _chosen[property])
	_refresh()


func _unhandled_key_input(event: InputEvent) -> void:
	var index: int = (event as InputEventKey).physical_keycode - KEY_1
	if event.is_pressed() and not event.is_echo() and index >= 0 and index < PROPERTIES.size():
		_cycle(PROPERTIES[index])


func _cycle(property: String) -> void:
	var value: Variant = _matcher.get(property)
	var next := (int(value) + 1) % _value_names(property).size()
	_chosen[property] = type_convert(next, typeof(value))
	_matcher.set(property, _chosen[property])
	_refresh()


func _value_names(property: String) -> PackedStringArray:
	for entry in _matcher.get_property_list():
		if entry.name == property and entry.hint == PROPERTY_HINT_ENUM:
			return (entry.hint_string as String).split(",")
	return ["Off", "On"]


func _refresh() -> void:
	for index in PROPERTIES.size():
		var property := PROPERTIES[index]
		var value := _value_names(property)[int(_matcher.get(property))].get_slice(":", 0)
		_buttons[index].text = "%d   %s: %s" % [index + 1, property.capitalize(), value]
		_buttons[index].modulate.a = 0.55 if value == "Off" else 1.0
