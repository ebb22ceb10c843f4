@tool
class_name MotionMatchPlaceholderLoader
extends ResourceFormatLoader
## Stands in for the add-on's loaders while it cannot start, so that scenes still open and saving
## one keeps its references. Godot adds any loader that has a class name.

const TYPES: Dictionary[String, String] = {
	".mmdb": "MotionDatabase",
	".cels.json": "CelGraphResource",
	".aseprite": "CelArt",
	".ase": "CelArt",
}


func _get_recognized_extensions() -> PackedStringArray:
	return ["mmdb", "json", "aseprite", "ase"]


func _recognize_path(path: String, _type: StringName) -> bool:
	return not _get_resource_type(path).is_empty()


func _handles_type(type: StringName) -> bool:
	return type in TYPES.values() and not ClassDB.class_exists(type)


func _get_resource_type(path: String) -> String:
	if FileAccess.file_exists(path + ".import"):
		return ""
	for suffix: String in TYPES:
		if path.to_lower().ends_with(suffix) and not ClassDB.class_exists(TYPES[suffix]):
			return TYPES[suffix]
	return ""


func _load(_path: String, _original_path: String, _use_threads: bool, _cache_mode: int) -> Variant:
	# Godot would drop a MissingResource from a node whose own class is missing.
	return Resource.new()
