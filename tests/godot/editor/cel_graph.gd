@tool
extends "driver.gd"
## Edits the platformer's graph, and watches the game play it.

const GRAPH := "res://platformer/characters.cels.json"

var dock: Node
var canvas: GraphEdit


func run() -> void:
	dock = cels.dock
	canvas = dock.canvas
	EditorInterface.open_scene_from_path("res://platformer/platformer.tscn")
	EditorInterface.set_main_screen_editor("2D")
	await idle()
	var nodes := EditorInterface.get_edited_scene_root().find_children("*", "CelGraphNode")
	await select(nodes.filter(func(node: Node) -> bool: return node.graph_name == "fox")[0])
	await frames(5)
	report("lit at first", lit())
	await shot("cel_graph")
	control(dock.preview.form, "weapon").item_selected.emit(1)
	await until(func() -> bool: return "hammer" in lit(), "the preview")
	report("previewed", dock.preview.node.get_cel())
	control(dock.preview.form, "weapon").item_selected.emit(0)
	await edit()
	await watch_the_game()
	await deselect()
	EditorInterface.close_scene()


func edit() -> void:
	var original := read(GRAPH)
	var root: GraphNode = canvas.boxes["graphs.fox.root"]
	await choose(control(root, "Add a Port").get_popup(), "Add Branch")
	root = canvas.boxes["graphs.fox.root"]
	await frames()
	var port := root.position + root.get_output_port_position(2) * canvas.zoom
	await drag(canvas, port, port + Vector2(-40, 90))
	await choose(canvas.menu, "Anim")
	await click(canvas.boxes["graphs.fox.root.nodes[2]"], Vector2(70, 12))
	await click(control(dock.form, "Tag"))
	var tags: ItemList = dock.picker.offered
	await click(tags, tags.get_item_rect(1).get_center())
	await type(control(dock.form, "Name"), "spear")
	await shot("cel_graph_editing")
	report("unsaved", read(GRAPH) == original)
	await click(control(dock, "Save"))
	report("edited graph", read(GRAPH))
	await frames()
	root = canvas.boxes["graphs.fox.root"]
	var sword: GraphNode = canvas.boxes["graphs.fox.root.nodes[0]"]
	var wire := root.position + root.get_output_port_position(0) * canvas.zoom
	wire = wire.lerp(sword.position + sword.get_input_port_position(0) * canvas.zoom, 0.5)
	await click(canvas, wire, MOUSE_BUTTON_RIGHT)
	root = canvas.boxes["graphs.fox.root"]
	var spear: GraphNode = canvas.boxes["graphs.fox.root.nodes[2]"]
	port = root.position + root.get_output_port_position(0) * canvas.zoom
	await drag(canvas, port, spear.position + spear.get_input_port_position(0) * canvas.zoom)
	var fox: Dictionary = dock.document.data.graphs.fox
	report("rewired", [fox.root.nodes[0], fox.defs.has("sword")])
	for step in 6:
		await key(KEY_Z, true)
	await click(control(dock, "Save"))
	report("graph undone", read(GRAPH) == original)


func watch_the_game() -> void:
	EditorInterface.play_current_scene()
	await frames()
	dock.make_visible()
	await until(func() -> bool: return not dock.live.answer.get("trace", []).is_empty(), "the game")
	dock.side.current_tab = 0
	dock.preview.node.set_driver("weapon", 1)
	await frames(5)
	report("live", [dock.source.text, lit()])
	await shot("cel_graph_live")
	EditorInterface.stop_playing_scene()
	await until(func() -> bool: return dock.live.answer.is_empty(), "the end of the game")


func lit() -> Array:
	var boxes: Array = canvas.boxes.values().filter(
		func(box: GraphNode) -> bool: return box.has_theme_stylebox_override("titlebar")
	)
	return boxes.map(func(box: GraphNode) -> String: return box.title)
