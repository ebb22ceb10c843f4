@tool
extends Node
## Lists the add-on's settings in Project Settings. One that is left at its default is not saved.


func _enter_tree() -> void:
	_list("motion_match/matchers/threads", 1, "1,32,1,or_greater")
	_list("motion_match/matchers/search_budget", 0, "0,1000,1,or_greater")
	_list("motion_match/cels/export_hidden_layers", false)


func _list(path: String, default: Variant, limits := "") -> void:
	if not ProjectSettings.has_setting(path):
		ProjectSettings.set_setting(path, default)
	ProjectSettings.set_initial_value(path, default)
	ProjectSettings.set_as_basic(path, true)
	var hint := PROPERTY_HINT_RANGE if limits else PROPERTY_HINT_NONE
	ProjectSettings.add_property_info(
		{"name": path, "type": typeof(default), "hint": hint, "hint_string": limits}
	)
