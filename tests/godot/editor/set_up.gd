@tool
extends "driver.gd"
## From Knight.glb to a saved scene, and what happens to it afterwards.

const Character := preload("res://addons/motion_match/editor/set_up/character.gd")

var level: Node3D


func run() -> void:
	level = Node3D.new()
	level.name = "Level"
	EditorInterface.add_root_node(level)
	var knight: Node3D = load("res://Knight.glb").instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE)
	knight.position = Vector3(-1, 0, -2)
	level.add_child(knight)
	knight.owner = level
	EditorInterface.set_main_screen_editor("3D")
	knight.name = "Root Scene"
	report("title", Character.around(knight).title())
	knight.name = "Knight"
	await select(knight)
	report("before", outline())
	await shot("set_up_button")

	await click(motion.button)
	await click(control(motion.dialog, "Cancel"))
	report("cancelled", [outline(), DirAccess.dir_exists_absolute("res://motion")])

	await click(motion.button)
	await shot("set_up_baking")
	await until(func() -> bool: return motion.dialog.get_ok_button().visible, "the offer")
	await idle()
	await shot("set_up_offer")
	await click(control(motion.dialog, "Add Controller"))
	report("after", outline())
	await key(KEY_Z, true)
	report("undone", outline())
	await key(KEY_Z, true, true)
	report("redone", outline())
	EditorInterface.save_scene_as("res://level.tscn", false)
	await idle()
	await baked()
	report("warnings", warnings())
	await shot("set_up_done")


func outline() -> Array:
	var nodes := level.find_children("*").filter(
		func(node: Node) -> bool: return node.owner == level
	)
	return nodes.map(
		func(node: Node) -> Array: return [level.get_path_to(node), node.get("position")]
	)


func warnings() -> Array:
	return Array(level.find_child("MotionMatcherNode").get_problems())
