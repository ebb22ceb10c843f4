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
	_borrow_art(user)
	var graph: Resource = ClassDB.instantiate("CelGraphResource")
	graph.source_path = path
	graph.text = text
	node.graph_name = outline.name
	node.graph = graph
	for property in node.get_property_list():
		if property.name.begins_with("drivers/"):
			_fields.append(_field(property))
	node.set_drivers(_chosen)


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
	_sprite.scale = Vector2.ONE * (floorf(fit) if fit > 2 else fit)
	_sprite.texture_filter = TEXTURE_FILTER_NEAREST if fit > 2 else TEXTURE_FILTER_LINEAR
	_sprite.position = _stage.size / 2
	if not Input.is_mouse_button_pressed(MOUSE_BUTTON_LEFT):
		_show_drivers(remote.drivers if remote else node.get_drivers())
	return remote.trace if remote else node.get_trace()


func _show_drivers(values: Dictionary) -> void:
	for field: Array in _fields:
		if field[2] == "choice":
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
		return [driver, driver, "choice", "", choices]
	var limits := [0, 1, 0.01] if property.hint == PROPERTY_HINT_RANGE else [-1000, 1000, 1]
	return [driver, driver, "number", "", {"range": limits, "needed": true}]


func _borrow_art(user: Node) -> void:
	var sprite: Node = (user.sprite if user.sprite else user.get_parent()) if user else null
	node.textures = user.textures if user else {}
	node.sprite_frames = user.sprite_frames if user else null
	if sprite and not node.sprite_frames and _art.is_empty():
		node.sprite_frames = sprite.get("sprite_frames")
	var is_a_grid: bool = sprite and sprite.get("hframes") and sprite.hframes * sprite.vframes > 1
	_sprite.texture = sprite.texture if is_a_grid else null
	_sprite.hframes = sprite.hframes if is_a_grid else 1
	_sprite.vframes = sprite.vframes if is_a_grid else 1


func _set_driver(driver: String, value: Variant) -> void:
	for field: Array in _fields:
		if field[0] == driver and node.graph:
			_chosen[driver] = float(field[4].choices.find(value)) if value is String else value
			node.set_driver(driver, _chosen[driver])
			if not play.button_pressed:
				node.resolve()


func _restart() -> void:
	_chosen.clear()
	node.reset()


func _show_playing() -> void:
	play.icon = Look.icon("Pause" if play.button_pressed else "Play")
