@tool
extends "driver.gd"
## Sets the mannequin up, and shows the docks.


func run() -> void:
	var level := Node3D.new()
	level.name = "Level"
	EditorInterface.add_root_node(level)
	var hero: Node3D = load("res://hero.glb").instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE)
	level.add_child(hero)
	hero.owner = level
	EditorInterface.set_main_screen_editor("3D")
	await select(hero)
	await click(motion.button)
	await until(func() -> bool: return motion.dialog.get_ok_button().visible, "the offer")
	await idle()
	await shot("set_up")
	await click(control(motion.dialog, "Add Controller"))
	EditorInterface.save_scene_as("res://level.tscn", false)
	await select(level.find_child("MotionMatcherNode"))
	motion.dock.make_visible()
	await baked()
	await get_tree().create_timer(4).timeout
	await shot("dock")
	EditorInterface.open_scene_from_path("res://platformer/platformer.tscn")
	EditorInterface.set_main_screen_editor("2D")
	await idle()
	var nodes := EditorInterface.get_edited_scene_root().find_children("*", "CelGraphNode")
	await select(nodes.filter(func(node: Node) -> bool: return node.graph_name == "fox")[0])
	await shot("cel_graph")
	EditorInterface.close_scene()
