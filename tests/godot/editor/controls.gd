@tool
extends "driver.gd"
## The dock's other controls, on a profile whose animation set and schema are files of their own.

const SET := "res://parts/set.json"
const SCHEMA := "res://parts/schema.json"


func run() -> void:
	DirAccess.make_dir_absolute("res://parts")
	write(SET, '{"files": "../hero.glb", "clips": ["Misspelt"]}')
	write(SCHEMA, '{"extends": "locomotion", "weights": {"character_velocity": 2}}')
	write("res://parts/hero.json", '{"animations": "set.json", "schema": "schema.json"}')
	var dock: Node = motion.dock
	dock.make_visible()
	dock.show_profile("res://parts/hero.json")
	await baked()

	await untick_the_first_clip()
	await click(control(dock, "Save"))
	report("without the misspelt clip", read(SET))
	await baked()

	await untick_the_first_clip()
	var preview: Control = dock.clips.player.preview
	var camera: Camera3D = preview.find_children("*", "Camera3D", true, false)[0]
	var before := camera.position
	await drag(preview, Vector2(20, 20), Vector2(90, 20))
	report("orbited", camera.position.distance_to(before))

	await shot("dock_left_out")
	dock.tabs.current_tab = 1
	await click(control(dock.schema, "Make Editable"))
	await click(control(dock.schema, "Remove the Channel"))
	write(SET, '{"files": "../Knight.glb"}')
	await click(control(dock, "Save"))
	await click(control(dock.documents.question, "Overwrite"))
	report("own files", [read(SET), read(SCHEMA)])
	motion.baker.cancel()
	dock.tabs.current_tab = 0


func untick_the_first_clip() -> void:
	var tree: Tree = motion.dock.clips.list.tree
	await frames()
	var row := tree.get_root().get_child(0).get_child(0)
	await click(tree, tree.get_item_area_rect(row, 2).get_center())
