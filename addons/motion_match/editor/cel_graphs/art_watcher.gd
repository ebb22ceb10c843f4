@tool
extends Node
## Keeps graphs with their art: it reloads art that is saved again, and follows art that is moved.

const Python := preload("../jobs/python.gd")
const CelDock := preload("cel_dock.gd")

var _dock: CelDock
var _files := Python.files()
var _editing: RefCounted = ClassDB.instantiate("MotionMatchCelEditing")
## By a graph's path: the files that it uses; and the stamps of its art, as it was last seen.
var _used := {}
var _seen := {}
var _moves := {}


func _init(dock: CelDock = null) -> void:
	_dock = dock


func _ready() -> void:
	var timer := Timer.new()
	timer.autostart = true
	timer.timeout.connect(look)
	add_child(timer)
	var system := EditorInterface.get_resource_filesystem()
	system.filesystem_changed.connect(func() -> void: _used.clear())
	system.resources_reimported.connect(_on_reimported)
	EditorInterface.get_file_system_dock().files_moved.connect(_on_moved)
	EditorInterface.get_file_system_dock().folder_moved.connect(_on_moved)


## At the art of the edited scene's graphs, and of the dock's.
func look() -> void:
	var arts := {_dock.document.path: []} if _dock.document else {}
	var root := EditorInterface.get_edited_scene_root()
	for node: Node in root.find_children("*", "CelGraphNode", true, false) if root else []:
		if node.graph and node.graph.resource_path:
			arts.get_or_add(node.graph.resource_path, []).append_array(_editing.own_art(node))
	for graph: String in {} if _moves else arts:
		var stamps := _stamps(graph, arts[graph])
		var before: Dictionary = _seen.get_or_add(graph, {})
		var changed := stamps.keys().filter(
			func(art: Variant) -> bool: return before.get(art, stamps[art]) != stamps[art]
		)
		before.merge(stamps, true)
		if changed:
			_reload(graph, changed.all(_is_aseprite))


func _stamps(graph: String, arts: Array) -> Dictionary:
	if not _used.has(graph):
		_used[graph] = (
			Array(ResourceLoader.get_dependencies(graph)) if FileAccess.file_exists(graph) else []
		)
	var stamps := {"count": _used[graph].size()}
	for art: Variant in _used[graph] + arts:
		if art is SpriteFrames:
			stamps[art.get_instance_id()] = hash(art.get("animations"))
		else:
			var path: String = art if art is String else art.resource_path
			stamps[path] = _files.stamp(ProjectSettings.globalize_path(path))
	return stamps


## A running game can take up only what it reads itself, and not what Godot imports.
func _is_aseprite(art: Variant) -> bool:
	return str(art).get_extension().to_lower() in ["aseprite", "ase"]


func _reload(graph: String, in_the_game: bool) -> void:
	if ResourceLoader.has_cached(graph):
		ResourceLoader.get_cached_ref(graph).reload_art()
	if in_the_game:
		_dock.live.reload_art(graph)
	if _dock.document and _dock.document.path == graph:
		_dock.refresh()


func _on_reimported(paths: PackedStringArray) -> void:
	for graph: String in _seen:
		if Array(paths).any(func(path: String) -> bool: return path in _seen[graph]):
			_reload(graph, false)


func _on_moved(from: String, to: String) -> void:
	if _moves.is_empty():
		_follow_moves.call_deferred()
		_deselect_for_now()
	_moves[from] = to


## The move may reload the scene, and Godot 4.6 then reads the node that was selected, freed or not.
func _deselect_for_now() -> void:
	var selection := EditorInterface.get_selection()
	var selected: Array = selection.get_selected_nodes()
	if selected.is_empty():
		return
	selection.clear()
	EditorInterface.inspect_object(null)
	await get_tree().process_frame
	for node: Variant in selected:
		if is_instance_valid(node) and node.is_inside_tree():
			selection.add_node(node)


func _follow_moves() -> void:
	var moves := _moves
	_moves = {}
	_used.clear()
	for from: String in moves:
		_dock.documents.move(from, moves[from])
	for graph in _graphs_under("res://"):
		var document := _dock.documents.open(graph)
		document.follow_disk()
		var mended: Dictionary = _editing.after_moves(document.data, graph, moves)
		var failure := "" if mended == document.data else document.replace(mended)
		if failure:
			EditorInterface.get_editor_toaster().push_toast(failure, EditorToaster.SEVERITY_ERROR)
		var loaded := ResourceLoader.get_cached_ref(graph)
		if loaded and not document.problem and not document.is_edited():
			loaded.source_path = graph
			loaded.text = document.text()


func _graphs_under(folder: String) -> Array[String]:
	var found: Array[String] = []
	if FileAccess.file_exists(folder.path_join(".gdignore")):
		return found
	for file in DirAccess.get_files_at(folder):
		if file.to_lower().ends_with(".cels.json"):
			found.append(folder.path_join(file))
	var access := DirAccess.open(folder)
	for inner in DirAccess.get_directories_at(folder):
		if not inner.begins_with(".") and not access.is_link(inner):
			found.append_array(_graphs_under(folder.path_join(inner)))
	return found
