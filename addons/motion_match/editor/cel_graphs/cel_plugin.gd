@tool
extends EditorPlugin
## Opens the Cel Graph dock when a CelGraphNode or a .cels.json file is chosen.

const Python := preload("../jobs/python.gd")
const CelDock := preload("cel_dock.gd")

var dock: CelDock


func _enter_tree() -> void:
	if DisplayServer.get_name() == "headless" or not Python.is_running():
		return
	dock = CelDock.new()
	add_dock(dock)
	dock.close()
	add_debugger_plugin(dock.live)
	EditorInterface.get_inspector().edited_object_changed.connect(_follow_inspector)
	EditorInterface.get_inspector().property_edited.connect(_on_property_edited)


func _exit_tree() -> void:
	if not dock:
		return
	EditorInterface.get_inspector().edited_object_changed.disconnect(_follow_inspector)
	EditorInterface.get_inspector().property_edited.disconnect(_on_property_edited)
	remove_debugger_plugin(dock.live)
	remove_dock(dock)
	dock.queue_free()


func open_documents() -> Node:
	return dock.documents if dock else null


func _on_property_edited(property: String) -> void:
	if property in ["graph", "graph_name"]:
		_follow_inspector()


func _follow_inspector() -> void:
	var edited := EditorInterface.get_inspector().get_edited_object()
	var user: Node = edited if edited and edited.is_class("CelGraphNode") else null
	var graph: Object = user.graph if user else edited
	if graph and graph.is_class("CelGraphResource") and graph.resource_path.ends_with(".cels.json"):
		dock.make_visible()
		dock.show_file(graph.resource_path, user)
