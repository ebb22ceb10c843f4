@tool
extends EditorPlugin
## The set-up button, the background bakes and the Motion Match dock.

const Python := preload("../jobs/python.gd")
const Baker := preload("../jobs/baker.gd")
const Look := preload("../widgets/look.gd")
const Character := preload("../set_up/character.gd")
const SetUpDialog := preload("../set_up/set_up_dialog.gd")
const MotionDock := preload("motion_dock.gd")
const SET_UP := "Set Up Motion Matching"

var baker: Baker
var dialog: SetUpDialog
var button: Button
var dock: MotionDock


func _enter_tree() -> void:
	# An import or an export from the command line must bake nothing.
	if DisplayServer.get_name() == "headless" or not Python.is_running():
		return
	baker = Baker.new()
	add_child(baker)
	dock = MotionDock.new(baker)
	add_dock(dock)
	dialog = SetUpDialog.new()
	EditorInterface.get_base_control().add_child(dialog)
	var tooltip := "Bake this character's animations, and add a MotionMatcherNode that plays them."
	button = Look.button(SET_UP, "MotionMatcherNode", tooltip, _set_up)
	add_control_to_container(CONTAINER_SPATIAL_EDITOR_MENU, button)
	add_tool_menu_item(SET_UP, _set_up)
	EditorInterface.get_selection().selection_changed.connect(_follow_selection)
	EditorInterface.get_inspector().edited_object_changed.connect(_follow_inspector)
	EditorInterface.get_inspector().property_edited.connect(_follow_inspector.unbind(1))
	dialog.character_added.connect(_show_character)
	get_parent().scene_changed.connect(baker.note_scene.unbind(1))
	get_parent().scene_saved.connect(baker.note_scene.unbind(1))
	_follow_selection()


func _exit_tree() -> void:
	if not baker:
		return
	EditorInterface.get_selection().selection_changed.disconnect(_follow_selection)
	EditorInterface.get_inspector().edited_object_changed.disconnect(_follow_inspector)
	EditorInterface.get_inspector().property_edited.disconnect(_follow_inspector.unbind(1))
	remove_dock(dock)
	dock.queue_free()
	remove_tool_menu_item(SET_UP)
	remove_control_from_container(CONTAINER_SPATIAL_EDITOR_MENU, button)
	button.queue_free()
	dialog.queue_free()


func open_documents() -> Node:
	return dock.documents if dock else null


func prepare_to_run() -> void:
	if baker:
		baker.finish()


func _follow_inspector() -> void:
	var edited := EditorInterface.get_inspector().get_edited_object()
	var database: Variant = edited.get("database") if edited is Node else edited
	if database is Resource and database.resource_path.ends_with(".mmdb"):
		dock.show_database(database.resource_path)
		if database == edited:
			dock.make_visible()


func _show_character(matcher: Node) -> void:
	dock.show_database(matcher.database.resource_path)
	dock.make_visible()


func _selected_character() -> Character:
	var selected := EditorInterface.get_selection().get_selected_nodes()
	return Character.around(selected[0]) if selected.size() == 1 else null


func _follow_selection() -> void:
	var character := _selected_character()
	button.visible = character and not character.matcher()


func _set_up() -> void:
	dialog.start(_selected_character())
