@tool
extends EditorPlugin
## The Set Up Cel Graph buttons, and the dock, which opens for a CelGraphNode or a .cels.json file.

const Python := preload("../jobs/python.gd")
const CelDock := preload("cel_dock.gd")
const Look := preload("../widgets/look.gd")
const ArtWatcher := preload("art_watcher.gd")
const SetUp := preload("set_up/dialog.gd")
const FileButtons := preload("set_up/file_buttons.gd")
const TOOLBARS := [CONTAINER_CANVAS_EDITOR_MENU, CONTAINER_SPATIAL_EDITOR_MENU]

var dock: CelDock
var watcher: ArtWatcher
var dialog: SetUp
var buttons: Array[Button] = []
var _menu: FileButtons.Menu
var _inspector: FileButtons.Inspector


func _enter_tree() -> void:
	if DisplayServer.get_name() == "headless" or not Python.is_running():
		return
	dock = CelDock.new()
	add_dock(dock)
	dock.close()
	add_debugger_plugin(dock.live)
	watcher = ArtWatcher.new(dock)
	add_child(watcher)
	dialog = SetUp.new()
	EditorInterface.get_base_control().add_child(dialog)
	for toolbar: int in TOOLBARS:
		buttons.append(Look.button(dialog.title, "CelGraphNode", SetUp.TOOLTIP, _set_up))
		add_control_to_container(toolbar, buttons[-1])
	_menu = FileButtons.Menu.new(dialog)
	add_context_menu_plugin(EditorContextMenuPlugin.CONTEXT_SLOT_FILESYSTEM, _menu)
	_inspector = FileButtons.Inspector.new(dialog)
	add_inspector_plugin(_inspector)
	EditorInterface.get_selection().selection_changed.connect(_follow_selection)
	_follow_selection()
	EditorInterface.get_inspector().edited_object_changed.connect(_follow_inspector)
	EditorInterface.get_inspector().property_edited.connect(_on_property_edited)


func _exit_tree() -> void:
	if not dock:
		return
	EditorInterface.get_inspector().edited_object_changed.disconnect(_follow_inspector)
	EditorInterface.get_inspector().property_edited.disconnect(_on_property_edited)
	EditorInterface.get_selection().selection_changed.disconnect(_follow_selection)
	remove_context_menu_plugin(_menu)
	remove_inspector_plugin(_inspector)
	for index in buttons.size():
		remove_control_from_container(TOOLBARS[index], buttons[index])
		buttons[index].queue_free()
	dialog.queue_free()
	remove_debugger_plugin(dock.live)
	remove_dock(dock)
	dock.queue_free()


func open_documents() -> Node:
	return dock.documents if dock else null


## Null unless just one is selected, and nothing drives it yet.
func _selected_sprite() -> Node:
	var selected := EditorInterface.get_selection().get_selected_nodes()
	var node: Node = selected[0] if selected.size() == 1 else null
	if not (node is Sprite2D or node is AnimatedSprite2D or node is SpriteBase3D):
		return null
	var drivers := ["CelGraphNode", "CelLayer"]
	var drives := func(child: Node) -> bool: return drivers.any(child.is_class)
	return null if node.get_children().any(drives) else node


func _follow_selection() -> void:
	for button in buttons:
		button.visible = _selected_sprite() != null


func _set_up() -> void:
	dialog.start_on_sprite(_selected_sprite())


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
