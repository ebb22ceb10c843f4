@tool
extends RefCounted
## The profile that the dock shows, with its animation set and schema, which may be written in it or
## be files of their own.

const Json := preload("../widgets/json.gd")
const Document := preload("../widgets/document.gd")
const Documents := preload("../widgets/documents.gd")

var document: Document
var database: String
## Of the last good bake: see motion_match.project.editor.report.
var report := {}
var _documents: Documents


func _init(documents: Documents, path: String, database_path: String) -> void:
	_documents = documents
	document = documents.open(path)
	database = database_path


## The file that holds "animations" or "schema".
func holder(field: String) -> Document:
	var reference: String = Json.at(document.data, [field], "")
	if reference.get_extension().is_empty():  # A built-in schema's name is no path.
		return document
	reference = reference.replace("\\", "/")
	if reference.is_relative_path():
		reference = document.path.get_base_dir().path_join(reference).simplify_path()
	return _documents.open(reference)


func problem() -> String:
	for each: Document in [document, holder("animations"), holder("schema")]:
		if each.problem:
			return each.problem
	return ""


## A copy of "animations" or "schema", as an object.
func part(field: String) -> Dictionary:
	if holder(field) != document:
		return holder(field).data.duplicate(true)
	var value: Variant = document.data.get(field)
	if value is Dictionary:
		return value.duplicate(true)
	return {"extends": value if value is String else "locomotion"} if field == "schema" else {}


func edit(field: String, action: String, value: Dictionary) -> void:
	var own := holder(field) != document
	holder(field).edit(action, value if own else document.data.merged({field: value}, true))
