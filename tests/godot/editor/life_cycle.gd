@tool
extends "driver.gd"
## Opens, reloads and closes the scene that set_up.gd saved, and turns the plugin off and on.

const PROFILE := "res://motion/knight/knight.json"


func run() -> void:
	EditorInterface.open_scene_from_path("res://level.tscn")
	await show_matcher()
	await deselect()
	EditorInterface.reload_scene_from_path("res://level.tscn")
	await idle()
	await show_matcher()
	await choose(motion.dock.clips.add_menu.get_popup(), "Tag...")
	await type(motion.dock.clips.prompt.line, "kept")
	EditorInterface.set_plugin_enabled("motion_match", false)
	await idle()
	find_plugins()
	report("disabled", [motion == null, '"kept"' in read(PROFILE)])
	EditorInterface.set_plugin_enabled("motion_match", true)
	await frames()
	find_plugins()
	await show_matcher()
	report("baked when enabled", "kept" in matcher().database.get_tags())
	await deselect()
	EditorInterface.close_scene()
	await idle()


func matcher() -> Node:
	return EditorInterface.get_edited_scene_root().find_child("MotionMatcherNode")


func show_matcher() -> void:
	await select(matcher())
	motion.dock.make_visible()
	await baked()
