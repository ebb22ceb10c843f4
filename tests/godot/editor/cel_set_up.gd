@tool
extends "driver.gd"
## From an Aseprite file to a character, with no JSON typed. Then the art is changed and moved.

var dock: Node
var files: FileSystemDock


func run() -> void:
	dock = cels.dock
	files = EditorInterface.get_file_system_dock()
	await from_a_file()
	await add_an_event()
	await add_an_anim()
	await change_the_art()
	await move_the_art()
	await from_sprites()
	await deselect()


func from_a_file() -> void:
	files.navigate_to_path("res://art/broken.ase")
	await choose(await file_menu(), "Set Up Cel Graph")
	await until(func() -> bool: return cels.dialog.cancel_button_text == "Close", "the refusal")
	report("refusal", cels.dialog.find_children("*", "Label", true, false)[-1].text)
	cels.dialog.hide()
	EditorInterface.add_root_node(Node3D.new())
	EditorInterface.save_scene_as("res://level.tscn", false)
	await select(EditorInterface.get_edited_scene_root())
	EditorInterface.edit_resource(load("res://art/hero.aseprite"))
	await frames(4)
	await click(control(EditorInterface.get_inspector(), "Set Up Cel Graph"))
	await accept("Add Controller")
	await frames(10)
	report("in_2d", EditorInterface.get_editor_viewport_2d().get_parent().is_visible_in_tree())
	EditorInterface.save_scene()
	await idle()
	await select(EditorInterface.get_edited_scene_root().find_child("CelGraphNode"))
	await shot("cel_character")


func add_an_event() -> void:
	var box: GraphNode = await show("root.nodes[2].directions.right")
	await click(box.find_children("*", "TextureRect", true, false)[-1])
	await type(control(dock.form, "Drivers"), "recover = 1")
	await shot("cel_event")


func add_an_anim() -> void:
	var root: GraphNode = await show("root")
	await choose(control(root, "Add a Port").get_popup(), "Add Branch")
	dock.canvas.offer_nodes(Vector2(200, 200), ["root", "nodes", 3])
	await choose(dock.canvas.menu, "Anim")
	await click(await show("root.nodes[3]"), Vector2(70, 12))
	await type(control(dock.form, "Name"), "spin")
	await click(control(dock.form, "Cels"))
	for index: int in [0, 2, 4]:
		await click(dock.picker.offered, dock.picker.offered.get_item_rect(index).get_center())
	await shot("cel_picker")
	await click(dock.picker.get_ok_button())
	await click(control(dock, "Save"))
	report("edited", read("res://art/hero.cels.json"))


func change_the_art() -> void:
	EditorInterface.play_current_scene()
	await frames()
	dock.make_visible()
	await until(func() -> bool: return not dock.live.answer.is_empty(), "the game")
	cels.watcher.look()
	DirAccess.copy_absolute("res://later/hero.aseprite", "res://art/hero.aseprite")
	var place := "root.nodes[2].directions.right"
	await until(
		func() -> bool: return dock.canvas.boxes[place].about.cels.size() == 4, "the new frame"
	)
	report("events", dock.canvas.boxes[place].about.events)
	await until(func() -> bool: return dock.live.answer.get("cel") == "idle_down_2", "the game's")
	EditorInterface.stop_playing_scene()
	var picture: TextureRect = (
		dock.canvas.boxes[place].find_children("*", "TextureRect", true, false)[-1]
	)
	report("sharp", picture.texture_filter == CanvasItem.TEXTURE_FILTER_NEAREST)


func move_the_art() -> void:
	await rename("res://art/hero.aseprite", "knight.aseprite")
	await rename("res://art/", "drawings")
	await rename("res://sheets/sheet.png", "packed.png")
	var node := EditorInterface.get_edited_scene_root().find_child("CelGraphNode")
	await select(node)
	report("moved", [node.get_cel(), node.get_parent().texture != null, dock.notice.text])


func from_sprites() -> void:
	await deselect()
	EditorInterface.open_scene_from_path("res://sprites.tscn")
	await idle()
	var root := EditorInterface.get_edited_scene_root()
	var shown := []
	for sprite in root.get_children():
		await select(sprite)
		await click(cels.buttons[0])
		await until(func() -> bool: return sprite.get_child_count() > 0, "the node")
		await click(cels.dialog.get_cancel_button())
		shown.append(
			[
				sprite.get_child(0).graph.resource_path,
				sprite.get_child(0).get_cel(),
				dock.notice.text
			]
		)
	report("sprites", shown)
	await key(KEY_Z, true)
	report(
		"undone",
		root.get_children().map(func(sprite: Node) -> int: return sprite.get_child_count())
	)
	EditorInterface.save_scene()


func accept(text: String) -> void:
	await until(func() -> bool: return cels.dialog.ok_button_text == text, text)
	await idle()
	await shot("cel_set_up")
	await click(cels.dialog.get_ok_button())


func show(place: String) -> GraphNode:
	await frames(4)
	var box: GraphNode = dock.canvas.boxes[place]
	dock.canvas.scroll_offset = box.position_offset * dock.canvas.zoom - Vector2(500, 120)
	await frames()
	return box


func file_tree() -> Tree:
	var trees := files.find_children("*", "Tree", true, false)
	return trees.filter(func(tree: Tree) -> bool: return tree.is_visible_in_tree())[0]


func file_menu() -> PopupMenu:
	await frames(4)
	var tree := file_tree()
	var item := tree.get_item_area_rect(tree.get_selected())
	tree.item_mouse_selected.emit(item.get_center(), MOUSE_BUTTON_RIGHT)
	await frames()
	var menus := files.find_children("*", "PopupMenu", true, false)
	return menus.filter(func(menu: PopupMenu) -> bool: return menu.visible)[0]


func choose(menu: PopupMenu, text: String) -> void:
	for index in menu.item_count:
		if menu.get_item_text(index) == text and files.is_ancestor_of(menu):
			menu.hide()
			menu.id_pressed.emit(menu.get_item_id(index))
			await frames()
			return
	await super(menu, text)


func rename(path: String, new_name: String) -> void:
	files.navigate_to_path(path)
	await choose(await file_menu(), "Rename...")
	var lines := file_tree().find_children("*", "LineEdit", true, false)
	await type(
		lines.filter(func(line: LineEdit) -> bool: return line.is_visible_in_tree())[0], new_name
	)
	await idle()
