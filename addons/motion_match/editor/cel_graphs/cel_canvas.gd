@tool
extends GraphEdit
## Draws a graph's outline, and turns what is done to it into calls of edits.py.

signal change_wanted(action: String, change: String, arguments: Array)
signal selection_changed
signal cel_clicked(box: CelBox, index: int)

const Look := preload("../widgets/look.gd")
const Json := preload("../widgets/json.gd")
const NamePrompt := preload("../widgets/name_prompt.gd")
const CelBox := preload("cel_box.gd")
const ROOT := "(root)"
const HINT := "Or right-click, or drag from a port. Right-click a wire to cut it."
const KINDS := ["switch", "direction", "anim", "cel", "swap", "termination"]

## By their places in the file.
var boxes: Dictionary[String, CelBox] = {}
var menu := PopupMenu.new()
var _prompt := NamePrompt.new()
var _new_at := Vector2.ZERO
var _new_slot := []
var _lit_wires: Array[Array] = []
var _moved_from := {}


func _init() -> void:
	minimap_enabled = false
	show_arrange_button = false
	show_grid_buttons = false
	show_minimap_button = false
	snapping_distance = 10
	add_theme_color_override("activity", Look.color("accent_color"))
	grid_pattern = GRID_PATTERN_DOTS
	for kind: String in KINDS:
		menu.add_icon_item(Look.icon(CelBox.ICONS[kind]), kind.capitalize())
	menu.index_pressed.connect(_add_node)
	add_child(menu)
	add_child(_prompt)
	var add := Look.button("Add Node", "Add", HINT, _offer_in_middle)
	var tidy := Look.button("", "GridLayout", "Arrange the Nodes", _forget_positions)
	Look.filled(get_menu_hbox(), [add, tidy])
	connection_request.connect(_on_connected)
	connection_to_empty.connect(_on_dropped)
	popup_request.connect(_on_right_click)
	delete_nodes_request.connect(_on_deleted)
	begin_node_move.connect(_on_move_begun)
	end_node_move.connect(_on_moved)
	node_selected.connect(selection_changed.emit.unbind(1))
	node_deselected.connect(selection_changed.emit.unbind(1))


func show_outline(outline: Dictionary, document: Dictionary) -> void:
	var was_selected := selected()
	clear_connections()
	_lit_wires.clear()
	for box: CelBox in boxes.values():
		remove_child(box)
		box.queue_free()
	boxes.clear()
	if not outline.get("root"):
		return
	var root := {"place": ROOT, "path": [], "kind": "root", "title": "", "ports": [outline.root]}
	root.merge({"driver": "", "mode": "plain", "mirror": false, "writes": {}, "cels": []})
	root.merge({"tag": "", "play": ""})
	for about: Dictionary in [root] + outline.boxes:
		_add_box(about, outline.art)
	for box: CelBox in boxes.values():
		for index: int in box.about.ports.size():
			if boxes.has(box.about.ports[index].target):
				connect_node(box.name, index, boxes[box.about.ports[index].target].name, 0)
	_lay_out(document)
	if was_selected and boxes.has(was_selected.about.place):
		boxes[was_selected.about.place].selected = true


## Null unless just one node is.
func selected() -> CelBox:
	var all := boxes.values().filter(func(box: CelBox) -> bool: return box.selected)
	return all[0] if all.size() == 1 and all[0].about.place != ROOT else null


## Takes what `CelGraphNode.get_trace` gives.
func light(trace: Array) -> void:
	var steps := {ROOT: {"choice": 0}} if trace else {}
	for step: Dictionary in trace:
		steps[step.path] = step
	var wires: Array[Array] = []
	for place in boxes:
		var port := boxes[place].light(steps.get(place, {}), steps)
		var target: String = boxes[place].about.ports[port].target if port >= 0 else ""
		if boxes.has(target):
			wires.append([boxes[place].name, port, boxes[target].name, 0])
	if wires != _lit_wires:
		for wire in _lit_wires + wires:
			set_connection_activity.callv(wire + [1.0 if wire in wires else 0.0])
		_lit_wires = wires


func offer_nodes(at: Vector2, slot: Array) -> void:
	_new_at = (at + scroll_offset) / zoom
	_new_slot = slot
	menu.popup(Rect2i(get_screen_position() + at, Vector2i.ZERO))


func show_start() -> void:
	zoom = 0.8
	await get_tree().process_frame
	scroll_offset = Vector2.ZERO


func _add_box(about: Dictionary, art: Dictionary) -> void:
	var box := CelBox.new()
	box.name = "Box%d" % boxes.size()
	box.show_box(about, art)
	box.draggable = about.place != ROOT
	box.port_wanted.connect(_add_port.bind(about.path))
	box.cel_clicked.connect(func(index: int) -> void: cel_clicked.emit(box, index))
	box.port_unwanted.connect(
		func(slot: Array) -> void: _ask("Remove Branch", "remove_port", [about.path, slot])
	)
	boxes[about.place] = box
	add_child(box)


## Each node stands in a column by its depth, level with its parent if there is room. One that has
## been moved stays where it was put.
func _lay_out(document: Dictionary) -> void:
	var parents := {}
	var columns: Array[Array] = []
	for start in boxes:
		var level: Array = [] if parents.has(start) else [start]
		var depth := int(start != ROOT)
		parents.get_or_add(start, "")
		while level:
			columns.resize(maxi(columns.size(), depth + 1))
			columns[depth] = columns[depth] + level
			level = _children_of(level, parents)
			depth += 1
	var x := Look.px(20)
	for column in columns:
		var y := Look.px(64)
		var width := 0.0
		for place: String in column:
			var box := boxes[place]
			y = maxf(y, boxes[parents[place]].get_meta("level") if parents[place] else 0.0)
			box.set_meta("level", y)
			box.position_offset = Vector2(x, y)
			var given: Array = Json.at(document, box.about.path + ["editor", "position"], [])
			if given.size() == 2 and given.all(Json.is_number) and place != ROOT:
				box.position_offset = Vector2(given[0], given[1]) * Look.px(1)
			y += box.get_combined_minimum_size().y + Look.px(14)
			width = maxf(width, box.get_combined_minimum_size().x)
		x += width + Look.px(50)


func _children_of(places: Array, parents: Dictionary) -> Array:
	var found := []
	for place: String in places:
		for port: Dictionary in boxes[place].about.ports:
			if boxes.has(port.target) and not parents.has(port.target):
				parents[port.target] = place
				found.append(port.target)
	return found


## The boxes are rebuilt by an edit, which must wait until GraphEdit has done with them.
func _ask(action: String, change: String, arguments: Array) -> void:
	change_wanted.emit.call_deferred(action, change, arguments)


func _about(box: StringName) -> Dictionary:
	return get_node(NodePath(box)).about


func _plain(at: Vector2) -> Array:
	return [roundi(at.x / Look.px(1)), roundi(at.y / Look.px(1))]


func _offer_in_middle() -> void:
	offer_nodes(size / 2, [])


func _add_node(index: int) -> void:
	_ask("Add Node", "add", [KINDS[index], _plain(_new_at), _new_slot])


func _add_port(kind: String, path: Array) -> void:
	var add := func(key: String) -> void:
		if key or kind != "replacement":
			_ask("Add " + kind.capitalize(), "add_port", [path, kind, key])
	if kind == "replacement":
		_prompt.ask("Add Replacement", "The node or the cel to replace", add)
	else:
		add.call("")


func _on_connected(from: StringName, port: int, to: StringName, _to_port: int) -> void:
	_ask("Connect Nodes", "connect", [_about(from).ports[port].slot, _about(to).path])


## On a wire, it cuts the wire.
func _on_right_click(at: Vector2) -> void:
	var wire := get_closest_connection_at_point(at, Look.px(6))
	if wire and not _about(wire.from_node).ports[wire.from_port].mirrored:
		_ask("Disconnect Nodes", "disconnect", [_about(wire.from_node).ports[wire.from_port].slot])
	else:
		offer_nodes(at, [])


func _on_dropped(from: StringName, port: int, at: Vector2) -> void:
	offer_nodes(at, _about(from).ports[port].slot)


func _on_deleted(names: Array[StringName]) -> void:
	var paths := Array(names).map(func(box: StringName) -> Array: return _about(box).path)
	_ask(
		"Delete Nodes",
		"delete",
		[paths.filter(func(path: Array) -> bool: return not path.is_empty())]
	)


func _on_move_begun() -> void:
	_moved_from.clear()
	for box: CelBox in boxes.values():
		_moved_from[box] = box.position_offset


func _on_moved() -> void:
	var moves := []
	for box: CelBox in boxes.values():
		if box.draggable and box.position_offset != _moved_from.get(box):
			moves.append([box.about.path, _plain(box.position_offset)])
	_ask("Move Nodes", "move", [moves])


func _forget_positions() -> void:
	var moves := boxes.values().map(func(box: CelBox) -> Array: return [box.about.path, []])
	_ask("Arrange Nodes", "move", [moves.slice(1)])
