@tool
extends GraphNode
## One node of a cel graph: its driver, its cels, and a port for each branch.

signal port_wanted(kind: String)
signal port_unwanted(slot: Array)
signal cel_clicked(index: int)

const Look := preload("../widgets/look.gd")
const Json := preload("../widgets/json.gd")
const Thumbnail := preload("thumbnail.gd")
const ICONS := {
	"root": "MainPlay",
	"switch": "AnimationTree",
	"direction": "ToolMove",
	"anim": "SpriteFrames",
	"cel": "Sprite2D",
	"swap": "MirrorY",
	"ref": "Instance",
	"termination": "Stop",
}
const DIRECTIONS := [
	"down", "down_right", "right", "up_right", "up", "up_left", "left", "down_left"
]
const PLAYS := {"loop": "loops", "once": "plays once", "hold": "holds its last cel"}
const WIRE := Color("808080")
const MOST_PICTURES := 12

## See outline.py.
var about := {}
var _pictures: Array[Control] = []
var _labels: Array[Label] = []
var _lit := {}


func show_box(box: Dictionary, art: Dictionary) -> void:
	about = box
	title = box.title if box.title else box.kind.capitalize()
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	custom_minimum_size.x = Look.px(120)
	var icon := TextureRect.new()
	icon.texture = Look.icon(ICONS[box.kind])
	icon.stretch_mode = TextureRect.STRETCH_KEEP_CENTERED
	get_titlebar_hbox().add_child(icon)
	get_titlebar_hbox().move_child(icon, 0)
	_add_menu()
	var summary := _summary()
	if summary or not (box.ports or box.cels):
		var label := Label.new()
		label.text = summary
		label.modulate.a = 0.7
		add_child(label)
	if box.cels:
		_add_pictures(art)
	for port: Dictionary in box.ports:
		_add_port(port)
	set_slot_enabled_left(0, box.kind != "root")
	set_slot_color_left(0, WIRE)


## `step` is this node's part of the trace, or empty. Returns the port that was taken, or -1.
func light(step: Dictionary, places: Dictionary) -> int:
	var taken := -1
	for index: int in about.ports.size() if step else 0:
		var port: Dictionary = about.ports[index]
		var chosen: bool = about.kind not in ["switch", "direction"] or _is_chosen(index, step)
		if chosen and places.has(port.via) and not port.has("swap"):
			taken = index
	var state := {"on": not step.is_empty(), "port": taken, "cel": step.get("choice")}
	if state != _lit:
		_lit = state
		_paint()
	return taken


func _is_chosen(index: int, step: Dictionary) -> bool:
	var port: Dictionary = about.ports[index]
	if step.transition != null:
		return port.has("transition") and port.transition[-1] == int(step.transition)
	return step.choice != null and index == int(step.choice)


func _paint() -> void:
	var accent := Look.color("accent_color")
	for style: String in ["titlebar", "titlebar_selected"]:
		remove_theme_stylebox_override(style)
		var box := get_theme_stylebox(style).duplicate() as StyleBoxFlat
		if _lit.on and box:
			box.bg_color = box.bg_color.lerp(accent, 0.55)
			add_theme_stylebox_override(style, box)
	for index in _labels.size():
		_labels[index].self_modulate = accent.lightened(0.5) if index == _lit.port else Color.WHITE
	for index in _pictures.size():
		var shown: bool = not _lit.on or _lit.cel == null or index == int(_lit.cel)
		_pictures[index].modulate.a = 1.0 if shown else 0.35


func _summary() -> String:
	var lines := PackedStringArray()
	if about.tag and about.tag != title:
		lines.append("tag " + about.tag)
	if about.play:
		lines.append(PLAYS[about.play])
	if about.driver or (about.mode == "auto" and not (about.tag or about.play)):
		var mode: String = " (%s)" % about.mode if about.mode in ["auto", "percentage"] else ""
		lines.append((about.driver if about.driver else "counter") + mode)
	if about.mirror:
		lines.append("mirrored")
	if about.writes:
		lines.append("sets " + Json.text_of(about.writes))
	return "\n".join(lines)


func _add_menu() -> void:
	var kinds: Array = {"switch": ["branch", "transition"], "swap": ["replacement"]}.get(
		about.kind, []
	)
	if about.kind == "direction":
		var drawn: Array = about.ports.filter(_is_drawn).map(
			func(port: Dictionary) -> String: return port.label
		)
		kinds = (
			DIRECTIONS.filter(func(way: String) -> bool: return way not in drawn) + ["transition"]
		)
	if kinds.is_empty():
		return
	var menu := MenuButton.new()
	menu.icon = Look.icon("Add")
	menu.accessibility_name = "Add a Port"
	for kind: String in kinds:
		menu.get_popup().add_item("Add " + kind.capitalize())
	menu.get_popup().index_pressed.connect(func(index: int) -> void: port_wanted.emit(kinds[index]))
	get_titlebar_hbox().add_child(menu)


func _add_pictures(art: Dictionary) -> void:
	var strip := GridContainer.new()
	strip.columns = 4 if art else 1
	strip.add_theme_constant_override("h_separation", 0)
	for index in mini(about.cels.size(), MOST_PICTURES):
		var cel: String = about.cels[index]
		var picture: Control = (
			Thumbnail.new(art[cel], about.events[index]) if art.has(cel) else Label.new()
		)
		if picture is Label:
			picture.text = cel
		picture.tooltip_text = cel
		picture.mouse_filter = MOUSE_FILTER_PASS
		picture.gui_input.connect(_on_picture_input.bind(index))
		_pictures.append(picture)
		strip.add_child(picture)
	add_child(strip)
	if about.cels.size() > MOST_PICTURES:
		add_child(Look.label("and %d more" % (about.cels.size() - MOST_PICTURES)))


func _on_picture_input(event: InputEvent, index: int) -> void:
	if (
		event is InputEventMouseButton
		and event.button_index == MOUSE_BUTTON_LEFT
		and not event.pressed
	):
		cel_clicked.emit(index)


func _is_drawn(port: Dictionary) -> bool:
	return not port.mirrored


func _add_port(port: Dictionary) -> void:
	var row := HBoxContainer.new()
	if (about.kind in ["switch", "direction"] or port.has("swap")) and _is_drawn(port):
		var remove := TextureButton.new()
		remove.texture_normal = Look.icon("GuiClose")
		remove.stretch_mode = TextureButton.STRETCH_KEEP_CENTERED
		remove.modulate.a = 0.5
		remove.tooltip_text = "Remove"
		remove.accessibility_name = "Remove " + port.label
		remove.pressed.connect(port_unwanted.emit.bind(port.slot))
		row.add_child(remove)
	var label := Label.new()
	label.text = port.label + ("" if _is_drawn(port) else " (mirrored)")
	label.horizontal_alignment = HORIZONTAL_ALIGNMENT_RIGHT
	label.size_flags_horizontal = SIZE_EXPAND_FILL
	label.add_theme_stylebox_override("normal", StyleBoxEmpty.new())
	row.add_child(label)
	_labels.append(label)
	add_child(row)
	set_slot_enabled_right(row.get_index(), true)
	var special := Color("b8954f") if port.has("transition") else Color("8f6fae")
	var plain := not port.has("transition") and not port.has("swap")
	set_slot_color_right(row.get_index(), WIRE if plain else special)
