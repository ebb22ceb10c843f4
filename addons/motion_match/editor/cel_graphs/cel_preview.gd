@tool
extends VBoxContainer
## Plays the graph as it is being edited, on a CelGraphNode of its own, with a field per driver.

const Look := preload("../widgets/look.gd")
const Form := preload("../widgets/form.gd")

var form := Form.new()
var play := Look.button("", "Pause", "Play or Pause", _show_playing)
var node: Node = ClassDB.instantiate("CelGraphNode")
## While this is set, the running game's values are shown instead.
var remote := {}
var _sprite := Sprite2D.new()
var _slices := Node2D.new()
var _stage := Panel.new()
var _caption := Look.label()
var _fields := []
var _chosen := {}
var _art := {}
var _remote_picture := TextureRect.new()
var _largest := Vector2.ONE


func _init() -> void:
	name = "Preview"
	play.toggle_mode = true
	play.button_pressed = true
	node.active = false
	_sprite.add_child(node)
	_stage.clip_contents = true
	_stage.custom_minimum_size.y = Look.px(100)
	_stage.add_theme_stylebox_override(
		"panel", EditorInterface.get_editor_theme().get_stylebox("panel", "Tree")
	)
	_stage.add_child(_sprite)
	_sprite.add_child(_slices)
	_slices.draw.connect(_draw_slices)
	_remote_picture.set_anchors_preset(PRESET_FULL_RECT)
	_remote_picture.expand_mode = TextureRect.EXPAND_IGNORE_SIZE
	_remote_picture.stretch_mode = TextureRect.STRETCH_KEEP_ASPECT_CENTERED
	_stage.add_child(_remote_picture)
	var step := Look.button("", "NextFrame", "Decide Once", func() -> void: node.resolve())
	var restart := Look.button("", "Reload", "Start Again", _restart)
	var tools := Look.filled(HBoxContainer.new(), [play, step, restart, _caption])
	Look.filled(self, [Look.expanding(_stage), tools, Look.expanding(form, 1.2)])
	form.edited.connect(_set_driver)


## `text` must be a sound graph, or empty. Art that is not in the atlas is taken from `user`.
func show_graph(path: String, text: String, outline: Dictionary, user: Node) -> void:
	node.graph = null
	_art = outline.get("art", {})
	_largest = Vector2.ONE
	_fields = []
	if text.is_empty():
		return
	_borrow_art(user, outline.has_atlas)
	var graph: Resource = ClassDB.instantiate("CelGraphResource")
	graph.source_path = path
	graph.text = text
	node.graph_name = outline.name
	node.graph = graph
	for property in node.get_property_list():
		if property.name.begins_with("drivers/"):
			_fields.append(_field(property))
	for driver: String in _chosen.keys():
		_set_driver(driver, _chosen[driver])


## Steps the preview, and gives the trace to light up.
func advance(delta: float) -> Array:
	if play.button_pressed and node.graph and not remote:
		node.tick(delta)
	var cel: String = remote.cel if remote else node.get_cel()
	_caption.text = cel
	_sprite.self_modulate.a = float(remote.is_empty())
	_remote_picture.texture = _art.get(cel) if remote else null
	_remote_picture.flip_h = remote.get("flip", false)
	_largest = _largest.max(_sprite.get_rect().size if _sprite.texture else Vector2.ONE)
	var fit := minf(_stage.size.x / _largest.x, _stage.size.y / _largest.y)
	_sprite.scale = Vector2.ONE * (floorf(fit) if fit > 1 else fit)
	_stage.texture_filter = TEXTURE_FILTER_NEAREST if fit > 1 else TEXTURE_FILTER_LINEAR
	_slices.queue_redraw()
	_sprite.position = _stage.size / 2
	if not Input.is_mouse_button_pressed(MOUSE_BUTTON_LEFT):
		_show_drivers(remote.drivers if remote else node.get_drivers())
	return remote.trace if remote else node.get_trace()


func _draw_slices() -> void:
	for slice: String in [] if remote or not node.graph else node.get_slice_names().slice(0, 8):
		var box: Rect2 = node.get_slice(slice)
		if box.has_area():
			_slices.draw_rect(box, Look.color("warning_color"), false)


func _show_drivers(values: Dictionary) -> void:
	for field: Array in _fields:
		if field[4].has("is_direction"):
			values[field[0]] = (
				remote.branches.get(field[0]) if remote else node.get_branch(field[0])
			)
		elif field[2] == "choice":
			values[field[0]] = field[4].choices[posmod(
				int(values.get(field[0], 0)), field[4].choices.size()
			)]
	if [_fields, values] != get_meta("shown", []):
		set_meta("shown", [_fields, values])
		form.show_fields(_fields, values)


## The same control as the inspector has for it.
func _field(property: Dictionary) -> Array:
	var driver: String = property.name.trim_prefix("drivers/")
	if property.hint == PROPERTY_HINT_ENUM:
		var choices := {"choices": Array(property.hint_string.split(",")), "needed": true}
		choices.merge({"is_direction": true} if property.type == TYPE_STRING else {})
		return [driver, driver, "choice", "", choices]
	var limits := [0, 1, 0.01] if property.hint == PROPERTY_HINT_RANGE else [-1000, 1000, 1]
	return [driver, driver, "number", "", {"range": limits, "needed": true}]


func _borrow_art(user: Node, has_atlas: bool) -> void:
	var sprite: Node = (user.sprite if user.sprite else user.get_parent()) if user else null
	node.textures = user.textures if user else {}
	node.sprite_frames = user.sprite_frames if user else null
	node.art = user.art if user else null
	var own: SpriteFrames = sprite.get("sprite_frames") if sprite else null
	if own and not node.sprite_frames and not has_atlas:
		var original: Variant = own.get_meta("_cel_graph", own)
		node.sprite_frames = original if original else null
	var is_a_grid: bool = sprite and sprite.get("hframes") and sprite.hframes * sprite.vframes > 1
	_sprite.texture = sprite.texture if is_a_grid else null
	_sprite.hframes = sprite.hframes if is_a_grid else 1
	_sprite.vframes = sprite.vframes if is_a_grid else 1


func _set_driver(driver: String, value: Variant) -> void:
	for field: Array in _fields:
		var choices: Array = field[4].get("choices", [])
		if field[0] == driver and node.graph and (value in choices if choices else value is float):
			_chosen[driver] = value
			var is_numbered: bool = choices and not field[4].has("is_direction")
			node.set_driver(driver, choices.find(value) if is_numbered else value)
			if not play.button_pressed:
				node.resolve()


func _restart() -> void:
	_chosen.clear()
	node.reset()


func _show_playing() -> void:
	play.icon = Look.icon("Pause" if play.button_pressed else "Play")
