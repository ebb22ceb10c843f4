extends RefCounted
## The characters in res://characters. Each is a database, NAME.mmdb, and its model, NAME.glb.
##
## Those in `guests` were baked from somebody's own profile. Their models are read as the demo runs,
## and their traits are in NAME.json.

const FOLDER := "res://characters"
const GUESTS := "guests"
const FIRST := "mannequin"

## Speeds are in metres a second, `scale` is as in the profile, and `bulk` is how much more room
## than the mannequin a character needs, around it and in the picture.
const USUAL_TRAITS := {"walk_speed": 1.4, "run_speed": 4.0, "scale": 1.0, "bulk": 1.0}
const TRAITS := {
	"knight": {"walk_speed": 0.9, "bulk": 1.5},
	"knight_hands": {"walk_speed": 0.9, "bulk": 1.5},
	"barbarian": {"walk_speed": 1.0, "scale": 1.15, "bulk": 1.7},
}
## KayKit's models hold all their weapons at once. These are put away.
const SPARE_PROPS: Array[String] = ["*_Offhand", "2H_*", "Badge_*", "Rectangle_*", "Spike_*", "Mug"]


static func baked() -> PackedStringArray:
	var names := PackedStringArray()
	for character in _databases_in(""):
		if ResourceLoader.exists(_path(character, "glb")):
			names.insert(0 if character == FIRST else names.size(), character)
	return names + _databases_in(GUESTS)


static func traits(character: String) -> Dictionary:
	var own: Variant = TRAITS.get(character)
	if FileAccess.file_exists(_path(character, "json")):
		own = JSON.parse_string(FileAccess.get_file_as_string(_path(character, "json")))
	return USUAL_TRAITS.merged(own if own is Dictionary else {}, true)


static func model(character: String) -> Node3D:
	var path := _path(character, "glb")
	if not FileAccess.file_exists(path) and not ResourceLoader.exists(path):
		return _stick_figure(database(character).create_skeleton())
	var scene: Node3D = load(path).instantiate() if ResourceLoader.exists(path) else _read(path)
	scene.scale *= traits(character).scale
	for pattern in SPARE_PROPS:
		for prop: Node3D in scene.find_children(pattern, "MeshInstance3D"):
			prop.hide()
	return scene


static func scene(character: String) -> PackedScene:
	var figure := model(character)
	var packed := PackedScene.new()
	packed.pack(figure)
	figure.free()
	return packed


static func database(character: String) -> Resource:
	# A guest may have been baked again since it was last loaded.
	var fresh := character.begins_with(GUESTS + "/")
	var cache := ResourceLoader.CACHE_MODE_IGNORE if fresh else ResourceLoader.CACHE_MODE_REUSE
	return ResourceLoader.load(_path(character, "mmdb"), "", cache)


static func _path(character: String, extension: String) -> String:
	return "%s/%s.%s" % [FOLDER, character, extension]


static func _databases_in(folder: String) -> PackedStringArray:
	var names := PackedStringArray()
	if DirAccess.dir_exists_absolute(FOLDER.path_join(folder)):
		for file in DirAccess.get_files_at(FOLDER.path_join(folder)):
			if file.get_extension() == "mmdb":
				names.append(folder.path_join(file.get_basename()))
	return names


static func _read(path: String) -> Node3D:
	# Not every export template has these classes.
	var document: Object = ClassDB.instantiate("GLTFDocument")
	var state: Object = ClassDB.instantiate("GLTFState")
	state.handle_binary_image_mode = state.HANDLE_BINARY_IMAGE_MODE_EMBED_AS_UNCOMPRESSED
	document.append_from_buffer(FileAccess.get_file_as_bytes(path), "", state)
	return document.generate_scene(state)


## For motion capture that came with no model: a capsule from each joint to the next.
static func _stick_figure(skeleton: Skeleton3D) -> Node3D:
	var material := StandardMaterial3D.new()
	material.albedo_color = Color(0.95, 0.62, 0.25)
	for bone in skeleton.get_bone_count():
		var parent := skeleton.get_bone_parent(bone)
		var offset := skeleton.get_bone_rest(bone).origin
		# A root's child is far from it, and the line between them is no limb.
		if parent < 0 or offset.length() < 0.01 or offset.length() > 0.7:
			continue
		var capsule := CapsuleMesh.new()
		capsule.radius = clampf(offset.length() * 0.2, 0.008, 0.04)
		capsule.height = offset.length() + 2 * capsule.radius
		capsule.radial_segments = 12
		capsule.rings = 3
		capsule.material = material
		var limb := MeshInstance3D.new()
		limb.mesh = capsule
		limb.transform = Transform3D(Quaternion(Vector3.UP, offset.normalized()), offset / 2)
		var joint := BoneAttachment3D.new()
		joint.bone_name = skeleton.get_bone_name(parent)
		joint.add_child(limb)
		skeleton.add_child(joint)
	var figure := Node3D.new()
	figure.add_child(skeleton)
	return figure
