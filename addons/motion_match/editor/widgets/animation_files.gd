@tool
extends EditorFileDialog
## Asks for files that hold more animations.


func _init() -> void:
	file_mode = FILE_MODE_OPEN_FILES
	title = "Add Animation Files"
	add_filter("*.glb, *.gltf, *.fbx, *.bvh, *.dae, *.blend, *.res, *.tres", "Animations")
