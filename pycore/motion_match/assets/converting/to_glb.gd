extends SceneTree
## Writes scenes as GLB, as the editor would import them. `jobs.json` lists the files.
##
## A file appears only when it is whole, so the caller can tell which one stopped a run.

const NAMED_SKIN_BINDS := 16
const IMPORT_FPS := 30.0


func _init() -> void:
	var request: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://jobs.json"))
	for job: Dictionary in request["jobs"]:
		printerr("Converting ", job["target"])
		var scene := _read(job["source"], request["textures"])
		if scene != null:
			_write(scene, job["target"])
			scene.free()
	quit()


func _read(source: String, textures: bool) -> Node:
	if source.begins_with("res://"):
		var imported := load(source) as PackedScene
		return imported.instantiate() if imported != null else null
	var document := FBXDocument.new()
	var state := FBXState.new()
	state.handle_binary_image_mode = (
		GLTFState.HANDLE_BINARY_IMAGE_MODE_EMBED_AS_UNCOMPRESSED
		if textures
		else GLTFState.HANDLE_BINARY_IMAGE_MODE_DISCARD_TEXTURES
	)
	if document.append_from_file(source, state, NAMED_SKIN_BINDS, source.get_base_dir()) != OK:
		return null
	var scene := document.generate_scene(state, IMPORT_FPS, true, false)
	# The exporter takes the pose for the rest, and an FBX is posed as it happened to be saved.
	for skeleton: Skeleton3D in scene.find_children("*", "Skeleton3D", true, false):
		skeleton.reset_bone_poses()
	return scene


func _write(scene: Node, target: String) -> void:
	scene.name = "Scene"
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	if document.append_from_scene(scene, state) != OK:
		return
	_keep_bones(state)
	var draft := target + ".draft.glb"
	if document.write_to_filesystem(state, draft) == OK:
		DirAccess.rename_absolute(draft, target)


## The exporter renames a bone that shares a node's name, and marks as joints only the bones
## that a mesh uses. This restores the names, and gives each skeleton a skin of all its bones.
func _keep_bones(state: GLTFState) -> void:
	var nodes := state.get_nodes()
	var skins := state.get_skins()
	for skeleton in state.get_skeletons():
		for joint in skeleton.joints:
			nodes[joint].resource_name = nodes[joint].original_name
		var skin := GLTFSkin.new()
		skin.joints_original = skeleton.joints
		skin.joints = skeleton.joints
		var binds: Array[Transform3D] = []
		binds.resize(skin.joints.size())
		skin.set_inverse_binds(binds)
		skin.godot_skin = Skin.new()  # Without one, writing a file with two skins crashes.
		skins.append(skin)
	state.set_skins(skins)
