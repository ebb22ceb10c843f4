@tool
extends Node
## What a test's script extends. It works the editor with the mouse and keys, as a user would.

var motion: Node
var cels: Node


func find_plugins() -> void:
	motion = _scripted("motion_plugin.gd")
	cels = _scripted("cel_plugin.gd")


func report(key: String, value: Variant) -> void:
	print("@report ", JSON.stringify([key, value]))


func frames(count := 2) -> void:
	for i in count:
		await get_tree().process_frame


func until(condition: Callable, what: String, seconds := 100.0) -> void:
	var deadline := Time.get_ticks_msec() + seconds * 1000
	while not condition.call():
		if Time.get_ticks_msec() > deadline:
			await shot("timed_out")
			push_error("Timed out waiting for " + what)
			get_tree().quit()
			await get_tree().create_timer(60).timeout
		await get_tree().process_frame


## Until nothing is being scanned or imported.
func idle() -> void:
	var showing := get_tree().root.find_children("*", "ProgressDialog", true, false)
	var quiet := 0
	while quiet < 5:
		await get_tree().create_timer(0.05).timeout
		var busy := showing.any(func(dialog: Node) -> bool: return dialog.visible)
		quiet = 0 if busy or EditorInterface.get_resource_filesystem().is_scanning() else quiet + 1


func baked() -> void:
	await idle()
	motion.baker.look_for_changes()
	await until(func() -> bool: return not motion.baker.is_busy(), "the bake")
	await frames()


## The visible control with this text, or this name for a screen reader.
func control(under: Node, text: String) -> Control:
	for node: Control in under.find_children("*", "Control", true, false):
		var named: bool = node.accessibility_name == text or (node is Button and node.text == text)
		if named and node.is_visible_in_tree():
			return node
	push_error("There is no control called " + text)
	return null


func click(target: Control, at := Vector2.INF, button := MOUSE_BUTTON_LEFT) -> void:
	await frames()
	at = at if at.is_finite() else target.size / 2
	_move(target, at, Vector2.ZERO, 0)
	_press(target, at, true, button)
	_press(target, at, false, button)
	await frames()


func drag(target: Control, from: Vector2, to: Vector2) -> void:
	await frames()
	_move(target, from, Vector2.ZERO, 0)
	_press(target, from, true, MOUSE_BUTTON_LEFT)
	for step in 3:
		_move(target, from.lerp(to, (step + 1) / 3.0), (to - from) / 3, MOUSE_BUTTON_MASK_LEFT)
	_press(target, to, false, MOUSE_BUTTON_LEFT)
	await frames()


func key(code: Key, control_held := false, shift := false) -> void:
	for pressed: bool in [true, false]:
		var event := InputEventKey.new()
		event.keycode = code
		event.ctrl_pressed = control_held
		event.shift_pressed = shift
		event.pressed = pressed
		get_tree().root.push_input(event)
	await frames()


func type(field: LineEdit, text: String) -> void:
	field.text = text
	field.text_submitted.emit(text)
	await frames()


func choose(menu: PopupMenu, text: String) -> void:
	for index in menu.item_count:
		if menu.get_item_text(index) == text:
			menu.hide()
			menu.index_pressed.emit(index)
			await frames()
			return
	push_error("There is no menu item called " + text)


func select(node: Node) -> void:
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(node)
	EditorInterface.edit_node(node)
	await frames()


## Godot 4.6 keeps a pointer to the selected node when its scene is freed, with or without a plugin.
func deselect() -> void:
	EditorInterface.get_selection().clear()
	EditorInterface.inspect_object(null)
	await frames()


func write(path: String, text: String) -> void:
	FileAccess.open(path, FileAccess.WRITE).store_string(text)


func read(path: String) -> String:
	return FileAccess.get_file_as_string(path)


## Only if the project has a folder called `shots`.
func shot(file: String) -> void:
	if DirAccess.dir_exists_absolute("res://shots"):
		await frames(4)
		for i in 2:
			RenderingServer.force_draw()
			await frames()
		get_tree().root.get_texture().get_image().save_png("res://shots/%s.png" % file)


func _place(target: Control, at: Vector2) -> Vector2:
	var window := target.get_window()
	var corner := Vector2(window.position) if window != get_tree().root else Vector2.ZERO
	return corner + target.get_global_transform() * at


func _move(target: Control, at: Vector2, by: Vector2, mask: int) -> void:
	var event := InputEventMouseMotion.new()
	event.position = _place(target, at)
	event.global_position = event.position
	event.relative = by
	event.button_mask = mask
	get_tree().root.push_input(event)


func _press(target: Control, at: Vector2, pressed: bool, button: MouseButton) -> void:
	var event := InputEventMouseButton.new()
	event.position = _place(target, at)
	event.global_position = event.position
	event.button_index = button
	event.button_mask = 1 << (button - 1) if pressed else 0
	event.pressed = pressed
	get_tree().root.push_input(event)


func _scripted(file: String) -> Node:
	for node in get_tree().root.find_children("*", "EditorPlugin", true, false):
		if node.get_script() and node.get_script().resource_path.get_file() == file:
			return node
	return null
