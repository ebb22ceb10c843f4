@tool
extends EditorPlugin
## Adds every `*_plugin.gd` in the folders beside this file, each as its base class asks.

var _parts: Array[Object] = []


func _enter_tree() -> void:
	var folder: String = get_script().resource_path.get_base_dir()
	for inner in DirAccess.get_directories_at(folder):
		for file in DirAccess.get_files_at(folder.path_join(inner)):
			if file.ends_with("_plugin.gd"):
				_add(load(folder.path_join(inner).path_join(file)).new())


func _exit_tree() -> void:
	_parts.reverse()
	for part in _parts:
		if part is EditorDebuggerPlugin:
			remove_debugger_plugin(part)
		elif part is EditorExportPlugin:
			remove_export_plugin(part)
		elif part is EditorInspectorPlugin:
			remove_inspector_plugin(part)
		elif part is Node:
			part.queue_free()
	_parts.clear()


func _add(part: Object) -> void:
	_parts.append(part)
	if part is EditorDebuggerPlugin:
		add_debugger_plugin(part)
	elif part is EditorExportPlugin:
		add_export_plugin(part)
	elif part is EditorInspectorPlugin:
		add_inspector_plugin(part)
	elif part is Node:
		add_child(part)


# Godot calls the next four only on the plugin that plugin.cfg names.


func _get_unsaved_status(for_scene: String) -> String:
	var names := PackedStringArray()
	for documents in _open_documents() if for_scene.is_empty() else []:
		names.append_array(documents.unsaved())
	return "Save changes to these files?\n" + "\n".join(names) if names else ""


func _save_external_data() -> void:
	for documents in _open_documents():
		documents.save()


func _disable_plugin() -> void:
	_save_external_data()


func _build() -> bool:
	_save_external_data()
	for part in _parts:
		if part.has_method("prepare_to_run"):
			part.prepare_to_run()
	return true


func _open_documents() -> Array[Node]:
	var found: Array[Node] = []
	for part in _parts:
		if part.has_method("open_documents") and part.open_documents():
			found.append(part.open_documents())
	return found
