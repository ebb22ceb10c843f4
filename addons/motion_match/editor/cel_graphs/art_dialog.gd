@tool
extends EditorFileDialog
## Asks for a file that a graph can take its art from.

const ATLASES := ["aseprite", "ase", "json", "xml", "tres"]
const SHEETS := ["png", "webp", "jpg", "jpeg", "bmp", "tga"]


func _init(with_sheets := true) -> void:
	title = "Choose the Art"
	file_mode = FILE_MODE_OPEN_FILE
	var kinds := ATLASES + (SHEETS if with_sheets else [])
	add_filter(", ".join(kinds.map(func(kind: String) -> String: return "*." + kind)), "Art")
