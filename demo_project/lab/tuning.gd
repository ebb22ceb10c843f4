extends VBoxContainer
## A slider for each of the main settings and each channel's weight. They act at once.

## With the most that its slider goes to.
const SETTINGS: Dictionary[String, float] = {
	"acceleration_halflife": 1.0,
	"braking_halflife": 1.0,
	"turn_halflife": 1.0,
	"turn_rate": 20.0,
	"search_interval": 0.5,
	"min_switch_interval": 1.0,
	"improvement_margin": 10.0,
	"blend_halflife": 0.5,
	"blend_time": 1.0,
}
const MOST_WEIGHT := 10.0

var _matcher: Node
var _settings: Dictionary[String, float] = {}
var _weights: Dictionary[String, float] = {}
var _sliders := VBoxContainer.new()


func _ready() -> void:
	var scroll := ScrollContainer.new()
	scroll.size_flags_vertical = SIZE_EXPAND_FILL
	scroll.horizontal_scroll_mode = ScrollContainer.SCROLL_MODE_DISABLED
	_sliders.size_flags_horizontal = SIZE_EXPAND_FILL
	_sliders.add_theme_constant_override("separation", 0)
	scroll.add_child(_sliders)
	add_child(scroll)
	var buttons := HBoxContainer.new()
	buttons.add_child(_button("Reset", _reset))
	buttons.add_child(_button("Copy as GDScript", _copy))
	add_child(buttons)


## Takes charge of a matcher, and gives it the values chosen so far.
func control(matcher: Node) -> void:
	_matcher = matcher
	for row in _sliders.get_children():
		row.free()
	for setting in SETTINGS:
		var value: float = _settings.get(setting, _default(setting))
		matcher.set(setting, value)
		_add_slider(setting, value, SETTINGS[setting], _tune.bind(setting))
	var baked: Dictionary = matcher.database.get_weights()
	for channel: String in _weights.keys():
		if channel not in baked:
			_weights.erase(channel)
	matcher.weights = _weights
	for channel: String in baked:
		var weight: float = _weights.get(channel, baked[channel])
		var most := maxf(MOST_WEIGHT, 2 * baked[channel])
		_add_slider(channel + " weight", weight, most, _weigh.bind(channel))


## The changes, as lines for a game's script.
func as_code() -> String:
	var lines := PackedStringArray()
	for setting in _settings:
		lines.append("matcher.%s = %s" % [setting, _settings[setting]])
	if _weights:
		lines.append("matcher.weights = " + JSON.stringify(_weights))
	return "\n".join(lines)


func _default(setting: String) -> float:
	return ClassDB.class_get_property_default_value(_matcher.get_class(), setting)


func _button(text: String, pressed: Callable) -> Button:
	var button := Button.new()
	button.text = text
	button.focus_mode = FOCUS_NONE
	button.size_flags_horizontal = SIZE_EXPAND_FILL
	button.pressed.connect(pressed)
	return button


func _add_slider(title: String, value: float, most: float, changed: Callable) -> void:
	var caption := Label.new()
	caption.text = title.replace("_", " ")
	caption.theme_type_variation = &"Caption"
	caption.size_flags_horizontal = SIZE_EXPAND_FILL
	caption.clip_text = true
	var number := Label.new()
	number.text = "%.2f" % value
	var heading := HBoxContainer.new()
	heading.add_child(caption)
	heading.add_child(number)
	var slider := HSlider.new()
	slider.name = title.validate_node_name()
	slider.step = 0.01
	slider.min_value = 0.0 if title.ends_with(" weight") else slider.step
	slider.max_value = most
	slider.value = value
	slider.scrollable = false
	slider.focus_mode = FOCUS_NONE
	slider.value_changed.connect(changed)
	slider.value_changed.connect(func(now: float) -> void: number.text = "%.2f" % now)
	_sliders.add_child(heading)
	_sliders.add_child(slider)


func _tune(value: float, setting: String) -> void:
	_settings[setting] = value
	_matcher.set(setting, value)


func _weigh(value: float, channel: String) -> void:
	_weights[channel] = value
	_matcher.weights = _weights


func _reset() -> void:
	_settings.clear()
	_weights.clear()
	control(_matcher)


func _copy() -> void:
	DisplayServer.clipboard_set(as_code())
