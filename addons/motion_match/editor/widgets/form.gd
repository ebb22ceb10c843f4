@tool
extends ScrollContainer
## Rows of fields, like the inspector's, for one JSON object.
##
## A field is [key, label, kind, tooltip, options]. The kinds are bool, number, choice, text, names,
## numbers, values and button. `options` may hold `default`, `choices`, and `range` as [least, most,
## step, unit]. A field that is not set shows its default dimmed.

## Null means that the field was cleared.
signal edited(key: String, value: Variant)
## A button's value is for someone else to ask for.
signal pressed(key: String)

const Look := preload("look.gd")
const Json := preload("json.gd")

var _grid := GridContainer.new()
var _fields: Array = []
var _values := {}
var _rows := {}
var _dragging := false


func _init() -> void:
	horizontal_scroll_mode = SCROLL_MODE_DISABLED
	follow_focus = true
	custom_minimum_size.x = Look.px(230)
	_grid.columns = 3
	_grid.add_theme_constant_override("v_separation", int(Look.px(2)))
	_grid.size_flags_horizontal = SIZE_EXPAND_FILL
	add_child(_grid)


func show_fields(fields: Array, values: Dictionary) -> void:
	_values = values
	if fields != _fields:
		_fields = fields
		_rows.clear()
		for child: Control in _grid.get_children():
			child.hide()
			child.queue_free()
		for field: Array in fields:
			_add_row(field[0], field[1], field[2], field[3], Json.at(field, [4], {}))
	for key: String in _rows:
		_refresh(key)


func _add_row(
	key: String, text: String, kind: String, tooltip: String, options: Dictionary
) -> void:
	var label := Look.label(text)
	label.tooltip_text = tooltip
	var control := _control(key, kind, options)
	control.size_flags_horizontal = SIZE_EXPAND_FILL
	control.size_flags_stretch_ratio = 1.3
	control.tooltip_text = tooltip
	control.accessibility_name = text
	var clear := Look.button("", "ReloadSmall", "Clear " + text, edited.emit.bind(key, null))
	Look.filled(_grid, [label, clear, control])
	_rows[key] = {
		"label": label, "control": control, "clear": clear, "kind": kind, "options": options
	}


func _control(key: String, kind: String, options: Dictionary) -> Control:
	match kind:
		"bool":
			var box := CheckBox.new()
			box.text = "On"
			box.toggled.connect(func(on: bool) -> void: edited.emit(key, on))
			return box
		"choice":
			var menu := OptionButton.new()
			menu.fit_to_longest_item = false
			menu.clip_text = true
			menu.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
			for choice: String in options.choices:
				menu.add_item(choice)
			menu.item_selected.connect(
				func(index: int) -> void: edited.emit(key, options.choices[index])
			)
			return menu
		"button":
			var button := Look.button("", "Search", "", pressed.emit.bind(key))
			button.theme_type_variation = &""
			button.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
			button.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
			button.alignment = HORIZONTAL_ALIGNMENT_LEFT
			return button
		"number":
			return _slider(key, options.range)
	var line := LineEdit.new()
	line.text_submitted.connect(_on_typed.bind(key, line).unbind(1))
	line.focus_exited.connect(_on_typed.bind(key, line))
	return line


func _slider(key: String, limits: Array) -> EditorSpinSlider:
	var slider := EditorSpinSlider.new()
	slider.min_value = limits[0]
	slider.max_value = limits[1]
	slider.step = limits[2]
	slider.suffix = Json.at(limits, [3], "")
	var finish := func() -> void: edited.emit(key, String.num(slider.value, 6).to_float())
	slider.grabbed.connect(func() -> void: _dragging = true)
	slider.ungrabbed.connect(
		func() -> void:
			_dragging = false
			if not is_equal_approx(slider.value, slider.get_meta("shown")):
				finish.call()
	)
	slider.value_changed.connect(
		func(_value: float) -> void:
			if not _dragging:
				finish.call()
	)
	return slider


func _refresh(key: String) -> void:
	var row: Dictionary = _rows[key]
	var is_set: bool = _values.get(key) != null
	var default: Variant = row.options.get("default")
	var value: Variant = _values[key] if is_set else default
	row.clear.disabled = not is_set or row.options.has("needed")
	row.clear.modulate.a = 0.0 if row.clear.disabled else 1.0
	row.label.modulate.a = 1.0 if is_set else 0.65
	match row.kind:
		"bool":
			row.control.set_pressed_no_signal(true if value else false)
		"choice":
			row.control.select(row.options.choices.find(value))
			if row.control.selected < 0:
				row.control.text = Json.text_of(value)
		"button":
			row.control.text = Json.text_of(value) if value else "Choose..."
		"number":
			row.control.set_value_no_signal(value if Json.is_number(value) else 0)
			row.control.set_meta("shown", row.control.value)
			row.control.queue_redraw()
		_:
			var text := Json.text_of(_values.get(key))
			row.control.placeholder_text = Json.text_of(default)
			if text != row.control.get_meta("shown", "") or not row.control.has_focus():
				row.control.text = text
			row.control.set_meta("shown", text)


func _on_typed(key: String, line: LineEdit) -> void:
	if line.is_queued_for_deletion() or not _rows.has(key) or _rows[key].control != line:
		return
	if line.text == line.get_meta("shown", ""):
		return
	var value: Variant = _parse(_rows[key].kind, line.text.strip_edges())
	if value == null and (line.text.strip_edges() or _rows[key].options.has("needed")):
		var example := {"numbers": "0, 0.5", "values": "hit = 1, state = run"}
		var advice: String = "Write it like this: " + example.get(_rows[key].kind, "a name")
		EditorInterface.get_editor_toaster().push_toast(advice, EditorToaster.SEVERITY_WARNING)
		line.text = line.get_meta("shown", "")
	else:
		line.set_meta("shown", line.text)
		edited.emit(key, value)


## Null if it is empty, or cannot be read.
func _parse(kind: String, text: String) -> Variant:
	if text.is_empty() or kind == "text":
		return text if text else null
	var parts := Array(text.split(",", false)).map(
		func(part: String) -> String: return part.strip_edges()
	)
	if kind == "names":
		return parts
	var numbers := []
	var values := {}
	for part: String in parts:
		var number := part.get_slice("=", 1).strip_edges()
		var is_a_name := kind == "values" and not number.is_empty() and not number.is_valid_float()
		if not (is_a_name or number.is_valid_float()) or (kind == "values") != ("=" in part):
			return null
		numbers.append(number.to_float())
		values[part.get_slice("=", 0).strip_edges()] = number if is_a_name else numbers[-1]
	return values if kind == "values" else numbers
