@tool
extends "driver.gd"
## Sets up characters that are put together in other ways.

const MODEL := "res://mixamo/Character.glb"


func run() -> void:
	while EditorInterface.get_edited_scene_root():
		await deselect()
		EditorInterface.close_scene()
	await with_libraries()
	await beside_its_player()
	await as_the_root()
	await with_nothing_to_play()
	await with_picked_files()
	await made_of_pieces()


## A body with a script of the user's, and a library for each clip, as Mixamo's files are used.
func with_libraries() -> void:
	var body := CharacterBody3D.new()
	body.name = "Player"
	write("res://mine.gd", "extends CharacterBody3D\n")
	body.set_script(load("res://mine.gd"))
	EditorInterface.add_root_node(body)
	var model := add(body, load(MODEL).instantiate(1))
	model.scale *= 2
	add(model, mixamo_player())
	await set_up(body)
	report("offer for a scripted body", motion.dialog.ok_button_text)
	await click(control(motion.dialog, "Not Now"))
	await keep("libraries")


## The player is outside the model, and reaches it by a path that must stay true.
func beside_its_player() -> void:
	var root := Node3D.new()
	root.name = "Yard"
	EditorInterface.add_root_node(root)
	var model := add(root, load(MODEL).instantiate(1))
	var player := add(root, mixamo_player())
	player.root_node = player.get_path_to(model)
	await set_up(model)
	await click(control(motion.dialog, "Add Controller"))
	var borrowed: Node = root.find_child("MotionMatcherNode").animation_player
	report("beside its player", [player.has_node(player.root_node), borrowed == player])
	await keep("beside")


## An inherited scene, whose import has a bone map.
func as_the_root() -> void:
	EditorInterface.open_scene_from_path("res://hero.glb", true)
	await idle()
	await set_up(EditorInterface.get_edited_scene_root().find_child("GeneralSkeleton").get_parent())
	await click(control(motion.dialog, "Add Controller"))
	await keep("inherited")


func with_nothing_to_play() -> void:
	var root := Node3D.new()
	root.name = "Statue"
	EditorInterface.add_root_node(root)
	await set_up(add(root, load(MODEL).instantiate(1)))
	report("refusal", motion.dialog.find_children("*", "Label", true, false).map(text_of))
	await click(control(motion.dialog, "Close"))
	var matcher := add(root, ClassDB.instantiate("MotionMatcherNode"))
	var found := [matcher.get_problems()]
	matcher.database = load("res://motion/knight/knight.mmdb")
	report("misfits", found + [matcher.get_problems()])
	await deselect()
	EditorInterface.close_scene()


func with_picked_files() -> void:
	var root := Node3D.new()
	EditorInterface.add_root_node(root)
	var model := add(root, load(MODEL).instantiate(1))
	model.name = "Picked"
	await set_up(model)
	await shot("set_up_files")
	await click(control(motion.dialog, "Add Animation Files..."))
	motion.dialog.chooser.hide()
	motion.dialog.chooser.files_selected.emit(["res://mixamo/Idle.glb", "res://mixamo/Walk.glb"])
	await until(func() -> bool: return motion.dialog.cancel_button_text != "Cancel", "the set-up")
	await click(control(motion.dialog, "Add Controller"))
	await keep("picked")


## It has no Skeleton3D. Its legs are too long to be believed, which a button in the dock settles.
func made_of_pieces() -> void:
	var root := Node3D.new()
	EditorInterface.add_root_node(root)
	var model := add(root, load("res://kenney_platformer.glb").instantiate(1))
	model.scale *= 20
	await set_up(model)
	await click(control(motion.dialog, "Not Now"))
	await baked()
	var matcher := root.find_child("MotionMatcherNode")
	var doubted: Array = Array(matcher.get_problems())
	motion.dock.tabs.current_tab = 4
	await idle()
	await shot("dock_doubts")
	await click(control(motion.dock.doubts, "Keep its size"))
	await baked()
	report("pieces", [doubted, matcher.get_problems(), matcher.database.get_clip_names()])
	motion.dock.tabs.current_tab = 0
	await keep("pieces")


func mixamo_player() -> AnimationPlayer:
	var player := AnimationPlayer.new()
	for clip: String in ["Idle", "Walk"]:
		var file: Node = load("res://mixamo/%s.glb" % clip).instantiate()
		var library: AnimationLibrary = file.get_node("AnimationPlayer").get_animation_library("")
		player.add_animation_library(clip, library.duplicate(true))
		file.free()
	return player


func text_of(label: Label) -> String:
	return label.text


func add(parent: Node, node: Node) -> Node:
	parent.add_child(node, true)
	node.owner = EditorInterface.get_edited_scene_root()
	return node


func set_up(node: Node) -> void:
	EditorInterface.set_main_screen_editor("3D")
	await select(node)
	await click(motion.button)
	await until(func() -> bool: return motion.dialog.cancel_button_text != "Cancel", "the set-up")
	await idle()


func keep(scene: String) -> void:
	EditorInterface.save_scene_as("res://%s.tscn" % scene, false)
	await idle()
	await baked()
	await deselect()
	EditorInterface.close_scene()
	await idle()
