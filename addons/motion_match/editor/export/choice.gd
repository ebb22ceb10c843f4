@tool
## Which files an export preset chooses. Godot works that out only after asking the plugins.


## For a file that no scene depends on.
static func has(preset: EditorExportPreset, path: String) -> bool:
	if _matches(preset.get_exclude_filter(), path):
		return false
	if _matches(preset.get_include_filter(), path):
		return true
	match preset.get_export_filter():
		EditorExportPreset.EXPORT_SELECTED_SCENES:
			return false
		EditorExportPreset.EXPORT_SELECTED_RESOURCES:
			return preset.has_export_file(path)
		EditorExportPreset.EXCLUDE_SELECTED_RESOURCES:
			return not preset.has_export_file(path)
	return true


static func _matches(filter: String, path: String) -> bool:
	for pattern in filter.split(",", false):
		pattern = pattern.strip_edges()
		if path.matchn(pattern) or path.trim_prefix("res://").matchn(pattern):
			return true
	return false
